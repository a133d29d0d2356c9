package schedule

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/internal/follow"
	"github.com/intervalok/intervalok/internal/seek"
	"github.com/intervalok/intervalok/internal/sleep"
	"github.com/intervalok/intervalok/internal/span"
	"github.com/intervalok/intervalok/retry"
)

type runner struct {
	decision
	state     State
	savedNext time.Time
	save      func(State) error
	notify    func(Event)
	clock     retry.Clock
	drain     time.Duration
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

// WithDrain gives an attempt that is running when Run's context ends d more, on the
// system's clock, before its own context ends. If it returns in that time, its outcome is
// saved and reported as any other, so the save func must work after Run's context has ended.
// No attempt starts after that, and Run still returns the context's error.
func WithDrain(d time.Duration) Option { return func(r *runner) { r.drain = d } }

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
// To let the attempt finish instead, use [WithDrain].
func (p Plan) Run(ctx context.Context, job func(ctx context.Context, slot time.Time) error, opts ...Option) error {
	r := new(runner)
	r.plan, r.unstarted = p, new(State)
	for _, opt := range opts {
		opt(r)
	}
	if r.clock == nil {
		r.clock = sleep.System{}
	}
	if err := p.Validate(); err != nil {
		return err
	}
	if r.drain < 0 {
		return fmt.Errorf("schedule: WithDrain(%v): must not be negative", r.drain)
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
	l := follow.Lull{Now: r.now, Until: r.now.Add(r.step.Wait), Next: r.state.Next, Costly: r.costly}
	if l.Next.Equal(r.state.Slot) { // the series has no next slot
		l.Next = l.Until
	}
	w := follow.Rest(ctx, r.clock, r.plan.Series, r.Backoffs, l)
	now := w.Now
	r.state.lookAgain(r.plan.Series, w.Looked, now)
	return now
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
