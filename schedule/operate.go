package schedule

import (
	"time"

	"github.com/intervalok/intervalok/internal/span"
)

// Trigger returns the state in which the job runs once more, now. Store it, and
// call [Plan.Step] as usual. To run once at the start and then on schedule, pass
// it to [WithState].
//
// The run is a slot of its own, whose time is now. It is retried like any other,
// waits out a blackout, and takes the place of a pending retry or catch-up. The
// scheduled slots after it are unchanged. On a state that is Running, Trigger does
// nothing.
func (p Plan) Trigger(s State, now time.Time) State {
	if s.Running {
		return s
	}
	// A slot's time is its key, so it is never used twice, even if the clock stands still or goes back.
	if tried := s.Succeeded.Equal(s.Slot) || s.Retry.Attempt > 0 || s.GaveUp > 0; s.Slot.After(now) || s.Slot.Equal(now) && tried {
		now = s.Slot.In(now.Location()).Add(1)
	}
	s = p.Skip(s, now)
	s.Pending = true
	return s
}

// Skip returns the state in which nothing up to now is owed, and none of it is
// reported. That includes a pending retry, and an attempt that is marked as
// Running. To pause a plan, stop calling [Plan.Step]. To resume it, call Skip
// first, or don't and let it catch up.
func (p Plan) Skip(s State, now time.Time) State {
	now = now.Round(0)
	s.prepare(now)
	s.endSlot()
	s.Slot = span.Later(s.Slot, now)
	s.Next, s.Searching = time.Time{}, false
	if p.Series != nil {
		var l lookout
		l.open(&p, now)
		defer l.budget.Release()
		l.await(&s, l.Slots, s.Slot)
	}
	return s
}
