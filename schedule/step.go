package schedule

import (
	"errors"
	"fmt"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/internal/attempt"
	"github.com/intervalok/intervalok/internal/follow"
	"github.com/intervalok/intervalok/internal/span"
	"github.com/intervalok/intervalok/window"
)

// A step settles the past before it looks ahead. It asks these questions in turn.
//
//  1. Is a slot unfinished, because it crashed or has a retry to come? Then go on
//     with it, unless the next slot has overtaken it (resume).
//  2. Which slots are owed? Those from the one that the plan was waiting for, up
//     to now. Drop the ones that the catch-up mode says to (dropPast, in owed.go).
//  3. Is one left to run? If not, find the next one, and wait for it (await, start).
//
// Take an hourly plan that ran at 01:00 and was then down until 04:20. Its state
// says that it was waiting for 02:00, so 02:00, 03:00 and 04:00 are owed. Under
// CatchUpLatest the step reports two as missed, runs 04:00, and stores 05:00 as
// the slot that it waits for next.
//
// Every search in a step may give up. None is ever taken to mean "no more slots".

// A Step is what to do now: run a slot, or wait.
type Step struct {
	// State replaces the state that was passed in. Store it before acting, also
	// when the action is to wait.
	State State

	Run     bool          // run Slot now, then call Record
	Wait    time.Duration // otherwise, ask again after this long
	Slot    time.Time     // the slot to run, or to wait for; but see State.Searching
	Attempt int           // the number of that attempt, from 1

	// Missed is how many slots this step dropped. It is a lower bound if they were
	// too costly to count within one query's budget.
	Missed int
	Events []Event // the missed slots, and a slot that this step gave up, for a log
}

// Step decides what to do at now. It reads no clock, does no I/O and draws no
// random number, so calling it early or often doesn't change when anything runs.
// Slots come in now's zone. It spends at most one query's budget.
//
// When the series has no slot left, the error is [intervalok.ErrNoNext], and the
// step still holds the state and the events.
func (p Plan) Step(s State, now time.Time) (Step, error) {
	var d decision
	d.plan, d.step.State = p, s
	err := d.decide(now)
	return d.step, err
}

// A decision is a Step in the making. Run keeps one on the heap, and so gets by
// with half the stack.
type decision struct {
	plan Plan
	lookout
	step Step

	dropped   int    // the slots that have been dropped and not yet reported; the last is the state's Slot
	unstarted *State // if it is set and the step says Run, it gets the state that it would have had otherwise
	costly    bool   // too much work to repeat at every look at the clock
}

// decide fills in a step that holds only the stored state.
func (d *decision) decide(now time.Time) error {
	d.now, d.dropped = now.Round(0), 0
	s := &d.step.State
	s.prepare(d.now)
	if err := d.plan.validate(); err != nil {
		return err
	}
	if s.Slot.IsZero() {
		if s.Running || s.Pending || s.failed() {
			return errors.New("schedule: the state has an attempt but no slot: it is damaged")
		}
		s.Slot = d.now
	}
	d.open(&d.plan, d.now)
	var err error
	if d.blackout == (window.Set{}) {
		err = d.settle()
	} else {
		err = d.settleOutsideBlackout()
	}
	d.costly = d.close()
	return err
}

func (d *decision) settle() error {
	if s := &d.step.State; s.Missed > 0 {
		d.reportMissed(s.Missed, s.LastMissed.In(d.now.Location()))
		s.Missed, s.LastMissed = 0, time.Time{}
	}
	if d.resume() {
		return nil
	}
	return d.takeUp()
}

func (d *decision) reportMissed(n int, last time.Time) {
	d.step.Missed = span.AddCounts(d.step.Missed, n)
	d.step.Events = append(d.step.Events, Event{Kind: Missed, Slot: last, Missed: n})
}

// settleOutsideBlackout takes back the slots that settle drops or gives up inside a
// blackout. There the plan is as good as down, and settles its account when that ends.
func (d *decision) settleOutsideBlackout() error {
	step, stored := &d.step, d.step.State
	err := d.settle()
	if len(step.Events) == 0 {
		return err
	}
	end, free := d.freeFrom(d.now)
	if free {
		return err
	}
	step.State, step.Missed, step.Events = stored, 0, nil
	step.Run, step.Wait = false, span.Between(d.now, end)
	return nil
}

// resume goes on with a slot that hasn't ended, and reports whether it did.
func (d *decision) resume() bool {
	s := &d.step.State
	s.Triggered = s.Triggered || s.Pending && !s.Running
	if s.Running && !s.Pending && d.plan.MaxCrashes > 0 {
		s.Pending, s.Crashes = true, attempt.After(s.Crashes) // Pending keeps it from being counted twice
	}
	due, cause := d.now, error(nil)
	switch {
	case !s.Running && !s.Pending && !s.failed():
		return false
	case d.plan.MaxCrashes > 0 && s.Crashes >= d.plan.MaxCrashes:
		d.giveUp(attempt.After(s.Retry.Attempt), ErrCrashed)
		return false
	case (s.Running || s.Pending) && !d.plan.tooLateToRepeat(s, d.now):
		// The attempt is due at once.
	case !s.failed():
		d.drop(1, s.Slot)
		s.endSlot()
		return false
	default:
		due, cause = s.retryAt(), d.plan.noRetry(&d.lookout, s)
	}
	if cause != nil {
		d.giveUp(s.Retry.Attempt, cause)
		return false
	}
	if !s.owes(d.now) {
		d.await(s, d.Scheduled, s.settled(d.now))
	}
	d.start(s.Slot, due)
	return true
}

// tooLateToRepeat reports whether MaxLateness drops an attempt that was left unfinished.
func (p *Plan) tooLateToRepeat(s *State, now time.Time) bool {
	return p.MaxLateness > 0 && now.Sub(s.Slot) > p.MaxLateness && !p.KeepRetrying && !s.Triggered
}

func (d *decision) giveUp(attempts int, cause error) {
	d.step.Events = append(d.step.Events, d.step.State.giveUp(attempts, nil, cause, d.now))
}

// takeUp drops the slots that won't run, and starts or awaits the next.
func (d *decision) takeUp() error {
	s := &d.step.State
	settled := s.settled(d.now)
	due := d.dropPast(settled)
	if d.dropped > 0 {
		d.reportMissed(d.dropped, s.Slot)
	}
	if !due && !d.await(s, d.Slots, span.Later(settled, d.now)) {
		return fmt.Errorf("schedule: no next slot after %s: %w", s.Slot.Format(time.RFC3339), intervalok.ErrNoNext)
	}
	if s.Searching {
		d.step.Slot, d.step.Attempt, d.step.Wait = s.Next, 1, max(span.Between(d.now, s.Next), follow.Pause)
		return nil
	}
	d.start(s.Next, s.Next)
	if d.step.Run {
		// The attempt will move or end a backoff's retries, so none of them is owed.
		s.Slot = s.Next
		after := s.Slot
		if d.plan.CatchUp != CatchUpAll {
			after = d.now // nothing lies in between, unless the latest slot was out of reach
		}
		d.await(s, d.Scheduled, after)
	}
	return nil
}

// start has the step run slot if the attempt is due and no blackout holds it
// back, and otherwise wait for that.
func (d *decision) start(slot, due time.Time) {
	step := &d.step
	step.Slot, step.Attempt = slot, attempt.After(step.State.Retry.Attempt)
	at, _ := d.freeFrom(span.Later(due, d.now))
	step.Wait = span.Between(d.now, at)
	if step.Wait == 0 {
		if d.unstarted != nil {
			*d.unstarted = step.State
		}
		step.Run, step.State.Running, step.State.Pending = true, true, false
	}
}
