package schedule

import (
	"time"

	"github.com/intervalok/intervalok/internal/follow"
	"github.com/intervalok/intervalok/internal/seek"
	"github.com/intervalok/intervalok/internal/sleep"
	"github.com/intervalok/intervalok/internal/span"
)

// Each decision first compares the clock with the state's last look at it. If it has been set
// back, a retry and a hint move back as far, so that they take as long as they were meant to.
// The slots stay where they are after a small step, and the plan sits it out. After a long one
// it goes by the new clock, with the marks that package follow explains.
//
// Take an hourly plan whose slot of 12:00 has failed, with a retry due at 12:10. At 12:05 the
// clock goes back to 09:05. The retry is now due at 09:10, and the plan waits for 10:00. The
// unfinished slot is still 12:00, stranded in the future. When it has ended, Slot moves back too.

// followClock brings the state up to the present.
func (d *decision) followClock() {
	s := &d.step.State
	expected := s.lastLook()
	if !expected.IsZero() {
		expected = expected.Add(d.slept)
		if back := span.Between(d.now, expected); back > sleep.Slack {
			d.setBack(expected, back)
		}
	}
	s.Looked = d.now
	if s.IdleSince.After(d.now) {
		s.IdleSince = time.Time{}
	}
	if !s.LastRun.IsZero() || !s.Reached.IsZero() {
		s.passMarks(span.Later(expected, s.Next), d.now)
	}
}

// lastLook returns Looked or, in a state that a release without it wrote, the latest time that
// it shows the clock at. A Slot alone shows nothing, as a user may have put it in the future.
func (s *State) lastLook() time.Time {
	if !s.Looked.IsZero() {
		return s.Looked
	}
	last := span.Later(s.Succeeded, s.Retry.FailedAt)
	if !s.Next.IsZero() {
		last = span.Later(last, s.IdleSince)
	}
	if s.Running {
		last = span.Later(last, s.Slot)
	}
	return last
}

// setBack deals with a clock that should have shown some time, and is behind it.
func (d *decision) setBack(from time.Time, back time.Duration) {
	s := &d.step.State
	for _, t := range [...]*time.Time{&s.Retry.FailedAt, &s.HeldUntil, &s.IdleSince, &s.Resumed} {
		if !t.IsZero() {
			*t = t.Add(-back)
		}
	}
	if back > follow.LongStep {
		s.SetBackFrom = from
	}
	switch {
	case s.Slot.After(span.Later(from, s.Reached)) && s.phase() == idle:
		// The user has put it there.
	case back > follow.LongStep && d.plan.CatchUp != CatchUpAll:
		d.goByNewClock(from)
	case s.Slot.After(d.now):
		s.Reached = span.Later(s.Reached, s.Slot)
	}
}

func (d *decision) goByNewClock(from time.Time) {
	s := &d.step.State
	marks := follow.Marks{LastRun: s.LastRun, Reached: s.Reached}
	marks.Leave(follow.Marks{LastRun: d.lastRun(), Reached: span.Later(s.settled(from), s.Slot)}, from, d.now)
	s.LastRun, s.Reached = marks.LastRun, marks.Reached
	after, series := d.now.Add(-d.slept), d.Slots
	switch {
	case !s.Slot.After(d.now) && (s.owes(d.now) || s.Next.IsZero()):
		return // what is owed, is owed by either clock
	case !s.Slot.After(d.now):
		after = span.Later(after, s.Slot)
	case s.phase() == idle:
		s.Slot = after
	}
	if s.phase() != idle {
		series = d.Scheduled
	}
	d.await(s, series, after)
}

// lastRun returns the last slot that has run. If that was a backoff's retry, it returns
// the occurrence of the schedule before it.
func (d *decision) lastRun() time.Time {
	s := &d.step.State
	switch {
	case s.Running || s.failed():
		return s.Slot
	case !d.LastFailure.IsZero():
		if last, ok, _ := d.latest(d.Scheduled, d.now, s.Slot); ok {
			return last
		}
	case s.GaveUp > 0:
		return s.Slot
	}
	return s.Succeeded
}

// stranded reports whether Slot was unfinished when the clock was set back, and the plan
// now waits for an earlier one.
func (s *State) stranded() bool {
	return !s.Reached.IsZero() && !s.Slot.After(s.Reached) && !s.Next.IsZero() && s.Next.Before(s.Slot)
}

// bringBack moves a stranded Slot, once it has ended, to where the plan now is.
func (s *State) bringBack(now time.Time) {
	if s.stranded() {
		s.Slot = s.settled(now)
	}
}

// passMarks settles what had been dealt with before the clock was set back, once it is there again.
func (s *State) passMarks(expected, now time.Time) {
	marks := follow.Marks{LastRun: s.LastRun, Reached: s.Reached}
	mark := marks.Pass(expected, now)
	ranThere := !marks.LastRun.Equal(s.LastRun)
	switch awaitsEarlier := !s.Next.After(mark); {
	case !mark.After(s.Slot):
	case s.phase() != idle: // Slot can't move yet, so the marks stay
		if awaitsEarlier {
			s.Next, s.Searching = mark.Add(1), true
		}
		return
	case awaitsEarlier:
		s.Slot, s.Next, s.Searching = mark, time.Time{}, false
	case ranThere:
		s.Slot = mark
	}
	s.LastRun, s.Reached = marks.LastRun, marks.Reached
}

// retryBeforeSlot starts or awaits the retry of a backoff in the series, if that comes while a
// step back is sat out. It reports whether it did. The slot's time is the first that is unused.
func (d *decision) retryBeforeSlot() bool {
	s := &d.step.State
	if d.FailedAt.IsZero() || !d.now.Before(s.Slot) || s.Slot.After(s.Reached) {
		return false
	}
	q := seek.Range(span.Later(s.IdleSince, d.FailedAt), s.Slot)
	if q.Past(q.From) {
		return false
	}
	a := d.ask(seek.RetriesOf(d.plan.Series), q)
	if !q.Holds(a) {
		return false
	}
	d.start(s.Slot.Add(1), a.At.In(d.now.Location()))
	if d.step.Run {
		s.Slot, s.Reached = d.step.Slot, span.Later(s.Reached, d.step.Slot)
	}
	d.await(s, d.Scheduled, s.Slot)
	return true
}
