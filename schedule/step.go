package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/internal/sleep"
	"github.com/intervalok/intervalok/internal/span"
	"github.com/intervalok/intervalok/retry"
)

// A Step is what to do now: run a slot, or wait.
type Step struct {
	// State replaces the state that was passed in. Store it before acting.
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
	now = now.Round(0)
	step := Step{State: s.in(now.Location())}
	if err := p.check(); err != nil {
		return step, err
	}
	if s.Slot.IsZero() {
		if s.Running || s.Retry.Attempt > 0 {
			return step, errors.New("schedule: the state has an attempt but no slot: it is damaged")
		}
		step.State.Slot = now
	}
	if p.resume(&step, now) {
		return step, nil
	}

	through := p.dropThrough(step.State, now)
	if n := intervalok.Count(p.Series, step.State.Slot, through); n > 0 {
		step.State.Slot, _ = intervalok.Latest(p.Series, through)
		step.Missed += n
	}
	if step.Missed > 0 {
		step.Events = append(step.Events, Event{Kind: Missed, Slot: step.State.Slot, Missed: step.Missed})
	}
	next, ok := intervalok.Next(p.Series, step.State.Slot)
	if !ok {
		return step, fmt.Errorf("schedule: no next slot after %s: %w", step.State.Slot.Format(time.RFC3339), intervalok.ErrNoNext)
	}
	if next.After(now) {
		step.Slot, step.Attempt, step.Wait = next, 1, span.Between(now, next)
		return step, nil
	}
	step.State.Slot = next
	step.run()
	return step, nil
}

func (step *Step) run() {
	step.State.Running = true
	step.Run, step.Slot, step.Attempt = true, step.State.Slot, step.State.Retry.Attempt+1
}

// resume goes on with a slot that hasn't ended, and reports whether it did.
func (p Plan) resume(step *Step, now time.Time) bool {
	s := &step.State
	switch {
	case !s.Running && s.Retry.Attempt <= 0:
		return false
	case s.Running && (p.MaxLateness == 0 || now.Sub(s.Slot) <= p.MaxLateness):
		step.run() // a crash cut the attempt short
		return true
	case s.Retry.Attempt <= 0:
		step.Missed++
	default:
		cause := p.noRetry(s.Slot, s.Retry, now)
		if cause == nil && s.Retry.Due(now) {
			step.run()
			return true
		}
		if cause == nil {
			step.Slot, step.Attempt, step.Wait = s.Slot, s.Retry.Attempt+1, span.Between(now, s.Retry.RetryAt())
			return true
		}
		step.Events = append(step.Events, gaveUp(s.Slot, s.Retry.Attempt, nil, cause, now))
	}
	s.endSlot()
	return false
}

// dropThrough applies the catch-up rule and the limit on lateness. Of the slots
// after s.Slot, those up to the time that it returns are dropped.
func (p Plan) dropThrough(s State, now time.Time) time.Time {
	through := s.Slot
	if stale := now.Add(-p.MaxLateness).Add(-1); p.MaxLateness > 0 && stale.After(through) {
		through = stale
	}
	if p.CatchUp == CatchUpAll {
		return through
	}
	first, ok := intervalok.Next(p.Series, through)
	if !ok || first.After(now) {
		return through
	}
	latest, _ := intervalok.Latest(p.Series, now)
	if p.CatchUp == CatchUpNone {
		// Nobody wakes on the dot. But if two slots are due, this is no late wake.
		grace := time.Second
		if latest.Equal(first) {
			grace = sleep.WallCheck
		}
		if latest.Before(s.IdleSince) || now.Sub(latest) > grace {
			return now
		}
	}
	return latest.Add(-1)
}

// noRetry returns why a slot with those failures can't be retried, if it can't.
func (p Plan) noRetry(slot time.Time, failures backoff.State, now time.Time) error {
	if limit := cmp.Or(p.MaxAttempts, defaultMaxAttempts); limit != retry.Unlimited && failures.Attempt >= limit {
		return retry.ErrExhausted
	}
	if next, ok := intervalok.Next(p.Series, slot); ok && (!now.Before(next) || !failures.RetryAt().Before(next)) {
		return ErrNextSlot
	}
	return nil
}

// Record takes the state of a step that said Run, and the job's result at now.
// It returns the state to store, and what became of the attempt. It draws the
// delay of any retry.
func (p Plan) Record(s State, result error, now time.Time) (State, Event) {
	now = now.Round(0)
	s = s.in(now.Location())
	attempt := s.Retry.Attempt + 1
	failures := backoff.State{Attempt: attempt, Interval: s.Retry.Interval, FailedAt: now}
	s.IdleSince = now
	s.endSlot()
	if result == nil {
		return s, Event{Kind: Succeeded, Slot: s.Slot, Attempt: attempt}
	}
	if retry.IsPermanent(result) {
		return s, gaveUp(s.Slot, attempt, result, retry.ErrPermanent, now)
	}
	hint, _ := retry.Hint(result)
	failures.Interval = span.AtLeast(p.Retry.Delay(attempt, failures.Interval), hint)
	if cause := p.noRetry(s.Slot, failures, now); cause != nil {
		return s, gaveUp(s.Slot, attempt, result, cause, now)
	}
	s.Retry = failures
	return s, Event{Kind: Retrying, Slot: s.Slot, Attempt: attempt, RetryAt: failures.RetryAt(), Err: result}
}

func gaveUp(slot time.Time, attempts int, last, cause error, now time.Time) Event {
	err := &retry.Error{LastErr: last, Cause: cause, Attempts: attempts, Elapsed: max(now.Sub(slot), 0)}
	return Event{Kind: GaveUp, Slot: slot, Attempt: attempts, Err: err}
}
