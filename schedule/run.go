package schedule

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/internal/attempt"
	"github.com/intervalok/intervalok/internal/follow"
	"github.com/intervalok/intervalok/internal/seek"
	"github.com/intervalok/intervalok/internal/sleep"
	"github.com/intervalok/intervalok/internal/span"
	"github.com/intervalok/intervalok/retry"
	"github.com/intervalok/intervalok/window"
)

type runner struct {
	decision
	state     State
	savedNext time.Time
	save      func(State) error
	notify    func(Event)
	clock     retry.Clock
}

// An Option changes how [Plan.Run] works.
type Option func(*runner)

// WithState continues from a stored state.
func WithState(s State) Option { return func(r *runner) { r.state = s } }

// WithSave has save store the state: when Run starts, before each attempt,
// after each outcome, and when slots are dropped or the awaited one changes. An
// error stops Run.
func WithSave(save func(State) error) Option { return func(r *runner) { r.save = save } }

// WithNotify calls f with each event, on Run's goroutine. Without it, slots
// that gave up or were missed go to slog's default logger.
func WithNotify(f func(Event)) Option { return func(r *runner) { r.notify = f } }

// WithClock takes the time, and its zone, from c.
func WithClock(c retry.Clock) Option { return func(r *runner) { r.clock = c } }

// Run calls job for each slot, on the caller's goroutine, and never returns
// nil. It stops when ctx ends, when a save fails, or with [intervalok.ErrNoNext]
// when the series does. A slot that gives up doesn't stop it.
//
// It looks at the wall clock at least every 30 seconds, so the job runs within
// that time of a suspend, a step forward, or an occurrence that a live series
// has gained. [retry.Attempt] gives the job the number of its attempt.
//
// Ending ctx costs no slot its last attempt: if the job then returns ctx's
// error, or one that would make the slot give up, the attempt isn't recorded
// and the saved state repeats it. Under [Plan.MaxCrashes], Run saves once more to
// say that this was no crash, so the save func must work after ctx has ended.
func (p Plan) Run(ctx context.Context, job func(ctx context.Context, slot time.Time) error, opts ...Option) error {
	r := new(runner)
	r.plan = p
	for _, opt := range opts {
		opt(r)
	}
	if r.clock == nil {
		r.clock = sleep.System{}
	}
	if err := p.Validate(); err != nil {
		return err
	}
	now := r.clock.Now()
	r.state.IdleSince = now
	for first := true; ctx.Err() == nil; first = false {
		r.step = Step{State: r.state}
		step, stepErr := &r.step, r.decide(now)
		r.state = step.State
		if first || step.Run || len(step.Events) > 0 || !r.state.Next.Equal(r.savedNext) {
			if err := r.commit(step.Events...); err != nil {
				return err
			}
		}
		switch {
		case stepErr != nil:
			return stepErr
		case step.Run:
			if err := r.attempt(ctx, job); err != nil {
				return err
			}
			now = r.clock.Now()
		default:
			now = r.wait(ctx)
		}
	}
	return ctx.Err()
}

// wait sleeps until it is time for the next step, and returns that time.
func (r *runner) wait(ctx context.Context) time.Time {
	o := follow.Outlook{Now: r.now, Until: r.now.Add(r.step.Wait), Next: r.state.Next, Costly: r.costly}
	if o.Next.Equal(r.state.Slot) { // the series has no next slot
		o.Next = o.Until
	}
	looked, now := follow.Rest(ctx, r.clock, r.plan.Series, r.Watches, o)
	r.state.lookAgain(r.plan.Series, looked, now)
	return now
}

// attempt runs the step's slot, unless saving took so long that a blackout has begun.
func (r *runner) attempt(ctx context.Context, job func(context.Context, time.Time) error) error {
	if r.plan.Blackout != (window.Set{}) && r.plan.Blackout.Contains(r.clock.Now()) {
		r.state = r.unstarted
		return r.commit()
	}
	return r.record(ctx, r.try(attempt.With(ctx, r.step.Attempt), job))
}

// record saves and reports an attempt's result, unless ctx's end is to blame for it.
func (r *runner) record(ctx context.Context, result error) error {
	state, event := r.plan.Record(r.state, result, r.clock.Now())
	if ended := ctx.Err(); ended != nil && result != nil && !retry.IsPermanent(result) {
		if errors.Is(result, ended) {
			return r.cutShort(result)
		}
		if event.Kind == GaveUp {
			return r.cutShort(fmt.Errorf("schedule: %w; the job returned: %w", ended, result))
		}
	}
	r.state = state
	return r.commit(event)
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

// lookAgain brings Next forward if the series has gained an occurrence since the
// last look. The plan was waiting all that time, so the occurrence is owed.
func (s *State) lookAgain(series intervalok.Series, lastLook, now time.Time) {
	q := seek.Range(span.Later(s.Slot, lastLook), now)
	if !s.Next.Equal(s.Slot) {
		q = q.Through(seek.At(s.Next.Add(-1)))
	}
	if q.Past(q.From) {
		return
	}
	if a := seek.Find(seek.WorkOf(series).Slots, q); q.Holds(a) {
		s.Next, s.Searching = a.At.In(now.Location()), false
	}
}

// commit saves the state and reports the events behind it. They have happened,
// so it reports them even if the save fails.
func (r *runner) commit(events ...Event) (err error) {
	r.savedNext = r.state.Next
	if r.save != nil {
		if err = r.save(r.state); err != nil {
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
