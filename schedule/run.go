package schedule

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/intervalok/intervalok/internal/sleep"
	"github.com/intervalok/intervalok/retry"
)

type runner struct {
	state  State
	save   func(State) error
	notify func(Event)
	clock  retry.Clock
}

// An Option changes how [Plan.Run] works.
type Option func(*runner)

// WithState continues from a stored state.
func WithState(s State) Option { return func(r *runner) { r.state = s } }

// WithSave has save store the state: when Run starts, before each attempt,
// after each outcome and when slots are dropped. An error stops Run.
func WithSave(save func(State) error) Option { return func(r *runner) { r.save = save } }

// WithNotify calls f with each event, on Run's goroutine. Without it, slots
// that gave up or were missed go to slog's default logger.
func WithNotify(f func(Event)) Option { return func(r *runner) { r.notify = f } }

// WithClock takes the time, and its zone, from c.
func WithClock(c retry.Clock) Option { return func(r *runner) { r.clock = c } }

// Run calls job for each slot, on the caller's goroutine, and never returns
// nil. It stops when ctx ends, when a save fails, or with intervalok.ErrNoNext
// when the series does. A slot that gives up doesn't stop it.
//
// It looks at the wall clock at least every 30 seconds, so the job runs within
// that time of a suspend or a step forward.
//
// Ending ctx costs no slot its last attempt: if the job then returns ctx's
// error, or one that would make the slot give up, the attempt isn't recorded
// and the saved state repeats it.
func (p Plan) Run(ctx context.Context, job func(ctx context.Context, slot time.Time) error, opts ...Option) error {
	var r runner
	for _, opt := range opts {
		opt(&r)
	}
	if err := p.check(); err != nil {
		return err
	}
	now := sleep.Now(r.clock)
	r.state.IdleSince = now
	for started := false; ctx.Err() == nil; started, now = true, sleep.Now(r.clock) {
		step, stepErr := p.Step(r.state, now)
		if !started || step.Run || len(step.Events) > 0 {
			if err := r.commit(step.State, step.Events...); err != nil {
				return err
			}
		}
		if stepErr != nil {
			return stepErr
		}
		if !step.Run {
			// Step again after each nap, as a live series may have changed.
			_ = sleep.For(ctx, r.clock, min(step.Wait, sleep.WallCheck)) // the loop sees ctx's error
			continue
		}
		result := job(ctx, step.Slot)
		state, event := p.Record(r.state, result, sleep.Now(r.clock))
		if ended := ctx.Err(); ended != nil && result != nil && !retry.IsPermanent(result) {
			if errors.Is(result, ended) {
				return result
			}
			if event.Kind == GaveUp {
				return fmt.Errorf("schedule: %w; the job returned: %w", ended, result)
			}
		}
		if err := r.commit(state, event); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// commit saves a state and reports the events behind it. They have happened,
// so it reports them even if the save fails.
func (r *runner) commit(s State, events ...Event) (err error) {
	r.state = s
	if r.save != nil {
		if err = r.save(s); err != nil {
			err = fmt.Errorf("schedule: saving the state: %w", err)
		}
	}
	for _, e := range events {
		if r.notify != nil {
			r.notify(e)
		} else if e.Kind == GaveUp || e.Kind == Missed {
			slog.Warn("schedule: " + e.String())
		}
	}
	return err
}
