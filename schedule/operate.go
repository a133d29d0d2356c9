package schedule

import (
	"time"

	"github.com/intervalok/intervalok/internal/span"
)

// Trigger returns the state in which the job runs now. Store it, and call [Plan.Step]
// as usual. To run once at the start and then on schedule, pass it to [WithState].
//
// The run is a slot of its own, whose time is now. It is retried like any other and waits
// out a blackout, but MaxLateness doesn't drop it. It takes the place of the slots that are
// owed, and of one that is waiting for a retry. The next step reports those as missed. The
// scheduled slots after it are unchanged.
//
// Under [CatchUpAll] it replaces nothing. If a slot is waiting for a retry, or is owed and
// within MaxLateness, that slot runs at once and no other is added.
//
// On a state that is Running, Trigger adds no run. If that attempt has crashed, its repeat is
// the run that was asked for, however late.
func (p Plan) Trigger(s State, now time.Time) State {
	if s.Running {
		s.Triggered = s.Triggered || p.tooLateToRepeat(&s, now)
		return s
	}
	now = now.Round(0)
	s.prepare(now)
	if p.CatchUp == CatchUpAll && (s.Pending || s.failed()) {
		s.Pending = true
		return s
	}
	slot := s.unusedSlot(now)
	if p.Series != nil && !s.Slot.IsZero() {
		d := decision{plan: p, step: Step{State: s}}
		d.open(&p, now)
		defer d.close()
		d.makeWay(slot)
		if s = d.step.State; s.Pending {
			return s
		}
	}
	s = p.skip(s, slot)
	s.Pending = true
	return s
}

// unusedSlot returns the time for a slot that is added at now. A slot's time is its key,
// so it is never used twice, even if the clock stands still or goes back.
func (s *State) unusedSlot(now time.Time) time.Time {
	if tried := s.Succeeded.Equal(s.Slot) || s.failed() || s.GaveUp > 0; s.Slot.After(now) || s.Slot.Equal(now) && tried {
		return s.Slot.Add(1)
	}
	return now
}

// makeWay drops what a triggered slot replaces, and notes that in the state. Under CatchUpAll,
// it makes the first owed slot Pending instead, if there is one.
func (d *decision) makeWay(slot time.Time) {
	s := &d.step.State
	if s.failed() {
		d.drop(1, s.Slot)
	}
	s.endSlot() // an earlier trigger that hasn't run is served by this one
	due := d.dropPast(s.settled(d.now)) && !s.Searching
	if due && d.plan.CatchUp != CatchUpAll && !s.Next.Equal(slot) {
		d.drop(1, s.Next)
	}
	if d.dropped > 0 {
		s.Missed, s.LastMissed = span.AddCounts(max(s.Missed, 0), d.dropped), s.Slot
	}
	if due && d.plan.CatchUp == CatchUpAll {
		s.Slot, s.Pending = s.Next, true
		d.await(s, d.Scheduled, s.Slot)
	}
}

// Skip returns the state in which nothing up to now is owed, and none of it is
// reported. That includes a pending retry, and an attempt that is marked as
// Running. To pause a plan, stop calling [Plan.Step]. To resume it, call Skip
// first, or don't and let it catch up.
func (p Plan) Skip(s State, now time.Time) State {
	s.Missed, s.LastMissed = 0, time.Time{}
	return p.skip(s, now)
}

func (p *Plan) skip(s State, now time.Time) State {
	now = now.Round(0)
	s.prepare(now)
	s.endSlot()
	s.Slot = span.Later(s.Slot, now)
	s.Next, s.Searching = time.Time{}, false
	if p.Series != nil {
		var l lookout
		l.open(p, now)
		defer l.close()
		l.await(&s, l.Slots, s.Slot)
	}
	return s
}
