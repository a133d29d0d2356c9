package schedule

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/intervalok/intervalok/internal/attempt"
	"github.com/intervalok/intervalok/internal/span"
	"github.com/intervalok/intervalok/retry"
	"github.com/intervalok/intervalok/window"
)

// attempt runs the step's slot, unless saving took so long that a blackout or a drain has begun.
func (r *runner) attempt(ctx context.Context, job func(context.Context, time.Time) error) error {
	if r.drain > 0 && ctx.Err() != nil || r.plan.Blackout != (window.Set{}) && r.plan.Blackout.Contains(r.clock.Now()) {
		r.state = *r.unstarted
		return r.commit()
	}
	own := ctx
	if r.drain > 0 {
		var stop func()
		own, stop = outlasting(ctx, r.drain)
		defer stop()
	}
	r.Attempting()
	result := r.try(attempt.With(own, r.step.Attempt), job)
	state, event := r.plan.Record(r.state, result, r.clock.Now())
	// A failure isn't recorded if the end of its context may be to blame.
	if ended := own.Err(); ended != nil && result != nil && !retry.IsPermanent(result) && (errors.Is(result, ended) || event.Kind == GaveUp) {
		if !errors.Is(result, ctx.Err()) {
			result = fmt.Errorf("schedule: %w; the job returned: %w", ctx.Err(), result)
		}
		if retry.IsProgress(result) {
			result = &attempt.Ended{Err: result}
		}
		return r.cutShort(result)
	}
	r.state = state
	return r.commit(event)
}

// outlasting returns a context that has ctx's values, and ends d after it does.
func outlasting(ctx context.Context, d time.Duration) (_ context.Context, stop func()) {
	late, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	unwatch := context.AfterFunc(ctx, func() {
		select {
		case <-time.After(d):
			cancel(context.Cause(ctx))
		case <-late.Done():
		}
	})
	return late, func() {
		unwatch()
		cancel(nil)
	}
}

// cutShort returns why, after saving that the attempt was no crash, if those are counted.
func (r *runner) cutShort(why error) error {
	if r.plan.MaxCrashes == 0 {
		return why
	}
	r.state.Pending = true
	if err := r.commit(); err != nil {
		return errors.Join(why, err)
	}
	return why
}

// try makes one attempt at the state's slot.
func (r *runner) try(ctx context.Context, job func(context.Context, time.Time) error) error {
	timeout := r.plan.AttemptTimeout
	if timeout == 0 {
		return job(ctx, r.state.Slot)
	}
	timedOut := fmt.Errorf("schedule: the attempt took more than %s: %w", span.Exact(timeout), context.DeadlineExceeded)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, timedOut)
	defer cancel()
	err := job(ctx, r.state.Slot)
	if err == nil && errors.Is(context.Cause(ctx), timedOut) {
		return timedOut
	}
	return err
}
