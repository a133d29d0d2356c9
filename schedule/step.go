package schedule

import (
	"errors"
	"fmt"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/internal/attempt"
	"github.com/intervalok/intervalok/internal/facet"
	"github.com/intervalok/intervalok/internal/sleep"
	"github.com/intervalok/intervalok/internal/span"
)

// A Step is what to do now: run a slot, or wait.
type Step struct {
	// State replaces the state that was passed in. Store it before acting, also
	// when the action is to wait.
	State State

	Run     bool          // run Slot now, then call Record
	Wait    time.Duration // otherwise, ask again after this long
	Slot    time.Time     // the slot to run, or to wait for
	Attempt int           // the number of that attempt, from 1

	Missed int     // how many slots this step dropped
	Events []Event // those, and a slot whose retry was overtaken, for a log
}

// Step decides what to do at now. It reads no clock, does no I/O and draws no
// random number, so asking early or often moves nothing. Slots come in now's zone.
//
// When the series has no slot left, the error is intervalok.ErrNoNext, and the
// step still holds the state and the events.
func (p Plan) Step(s State, now time.Time) (Step, error) {
	d := decision{plan: p}
	err := d.decide(&s, now)
	return d.step, err
}

// A decision is a Step in the making. Run keeps one on the heap, and so gets by
// with half the stack.
type decision struct {
	plan Plan
	work facet.Work
	now  time.Time
	step Step
}

func (d *decision) decide(stored *State, now time.Time) error {
	d.step, d.now = Step{}, now.Round(0)
	s := &d.step.State
	*s = *stored
	s.prepare(d.now)
	if err := d.plan.Validate(); err != nil {
		return err
	}
	if s.Slot.IsZero() {
		if s.Running || s.Retry.Attempt > 0 {
			return errors.New("schedule: the state has an attempt but no slot: it is damaged")
		}
		s.Slot = d.now
	}
	var err error
	if d.work = facet.WorkOf(d.plan.Series); !d.resume() {
		err = d.takeUp()
	}
	if len(d.step.Events) > 0 && d.plan.Blackout.Contains(d.now) {
		d.postpone(stored)
		return nil
	}
	return err
}

// postpone takes back the slots that were dropped or given up. Inside a blackout
// the plan is as good as down, and settles its account when that ends.
func (d *decision) postpone(stored *State) {
	step := &d.step
	step.State, step.Missed, step.Events = *stored, 0, nil
	step.State.prepare(d.now)
	step.Wait = min(d.plan.Blackout.UntilOutside(d.now), span.Far)
}

// resume goes on with a slot that hasn't ended, and reports whether it did.
func (d *decision) resume() bool {
	s := &d.step.State
	due := d.now
	switch {
	case !s.Running && s.Retry.Attempt <= 0:
		return false
	case s.Running && (d.plan.MaxLateness == 0 || d.now.Sub(s.Slot) <= d.plan.MaxLateness):
		// A crash cut the attempt short.
	case s.Retry.Attempt <= 0:
		d.step.Missed++
		s.endSlot()
		return false
	default:
		if cause := d.plan.noRetry(d.work, s, d.now); cause != nil {
			d.step.Events = append(d.step.Events, gaveUp(s.Slot, s.Retry.Attempt, nil, cause, d.now))
			s.endSlot()
			return false
		}
		due = s.Retry.RetryAt()
	}
	if !s.owes(d.now) {
		s.await(d.work.Scheduled, s.settled(d.now))
	}
	d.start(s.Slot, due)
	return true
}

// takeUp drops the slots that won't run, and starts or awaits the next.
func (d *decision) takeUp() error {
	s := &d.step.State
	settled, due := s.settled(d.now), false
	switch {
	case !d.anyDue(d.work.Slots, settled):
		if s.owes(d.now) {
			d.drop(1, s.Next) // an edit took it away
		}
	case d.anyDue(d.work.Scheduled, settled):
		// That run serves as a backoff's retry too.
		due = d.catchUp(d.work.Scheduled, settled)
	default:
		due = d.catchUp(d.work.Slots, settled)
	}
	if d.step.Missed > 0 {
		d.step.Events = append(d.step.Events, Event{Kind: Missed, Slot: s.Slot, Missed: d.step.Missed})
	}
	if !due && !s.await(d.work.Slots, span.Later(settled, d.now)) {
		return fmt.Errorf("schedule: no next slot after %s: %w", s.Slot.Format(time.RFC3339), intervalok.ErrNoNext)
	}
	if d.start(s.Next, s.Next); d.step.Run {
		// The attempt will move or end a backoff's retries, so none of them is owed.
		s.Slot = s.Next
		s.await(d.work.Scheduled, s.Slot)
	}
	return nil
}

func (d *decision) anyDue(series intervalok.Series, after time.Time) bool {
	if !after.Before(d.now) {
		return false
	}
	first, ok := intervalok.Next(series, after)
	return ok && !first.After(d.now)
}

// catchUp applies the plan's rules to the occurrences of owed after settled. It
// reports whether one of them is left to run, which is then the state's Next.
func (d *decision) catchUp(owed intervalok.Series, settled time.Time) bool {
	through := d.dropThrough(owed, settled)
	if n := intervalok.Count(owed, settled, through); n > 0 {
		last, _ := intervalok.Latest(owed, through)
		d.drop(n, last)
	}
	s := &d.step.State
	return s.await(owed, through) && !s.Next.After(d.now)
}

func (d *decision) drop(n int, last time.Time) {
	d.step.Missed = span.AddCounts(d.step.Missed, n)
	d.step.State.Slot = last
}

// dropThrough applies the catch-up rule and the limit on lateness. Of the slots
// after settled, those up to the time that it returns are dropped.
func (d *decision) dropThrough(owed intervalok.Series, settled time.Time) time.Time {
	through := settled
	if d.plan.MaxLateness > 0 {
		through = span.Later(through, d.now.Add(-d.plan.MaxLateness).Add(-1))
	}
	if d.plan.CatchUp == CatchUpAll || !d.anyDue(owed, through) {
		return through
	}
	last, _ := intervalok.Latest(owed, d.now)
	if d.plan.CatchUp == CatchUpNone {
		// Nobody wakes on the dot. But if two slots are due, this is no late wake.
		grace := time.Second
		if first, _ := intervalok.Next(owed, through); first.Equal(last) {
			grace = sleep.WallCheck
		}
		if last.Before(d.step.State.IdleSince) || d.now.Sub(last) > grace || d.plan.Blackout.Contains(last) {
			return d.now
		}
	}
	return last.Add(-1)
}

// start has the step run slot if the attempt is due and no blackout holds it
// back, and otherwise wait for that.
func (d *decision) start(slot, due time.Time) {
	step := &d.step
	step.Slot, step.Attempt = slot, attempt.After(step.State.Retry.Attempt)
	due = span.Later(due, d.now)
	if step.Wait = min(span.Add(span.Between(d.now, due), d.plan.Blackout.UntilOutside(due)), span.Far); step.Wait == 0 {
		step.Run, step.State.Running = true, true
	}
}

// await sets Next to the first occurrence after a time, and reports whether there is one.
func (s *State) await(series intervalok.Series, after time.Time) (ok bool) {
	if s.Next, ok = intervalok.Next(series, after); !ok {
		s.Next = s.Slot
	}
	return ok
}
