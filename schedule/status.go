package schedule

import (
	"errors"
	"slices"
	"time"

	"github.com/intervalok/intervalok"
)

// A Status says how a job in a [Runner] is doing.
type Status struct {
	// State is the zero State until Run has loaded it.
	State State
	// Due is the time of the next attempt. It is zero while the job runs or is paused, and if its series has ended.
	Due time.Time
	// Err is the error of the last attempt or of the store, or [intervalok.ErrNoNext]. It is nil after a success.
	Err error
}

// A snapshot is what a Status is made from, outside the runner's lock.
type snapshot struct {
	Status
	plan             Plan
	running, ended   bool
	stale, triggered bool // stale means that no step has worked out Due since the last change
}

func (e *entry) snapshot() snapshot {
	s := snapshot{Status: Status{e.state.unpack(), e.due, e.err}, plan: e.plan, ended: e.ended}
	if e.storeErr != nil {
		s.Err = errors.Join(e.storeErr, e.err)
	}
	s.State.Paused = e.paused()
	s.running = e.attempting || e.holder != nil && s.State.Running
	s.stale = e.changed || e.holder != nil || e.storeErr != nil || e.due.IsZero() && !e.ended
	s.triggered = slices.ContainsFunc(e.requests, func(r request) bool { return r.kind == trigger })
	return s
}

func (s *snapshot) status(now time.Time) Status {
	switch {
	case s.running || s.State.Paused:
		s.Due = time.Time{}
		return s.Status
	case s.stale:
		state := s.State
		if s.triggered {
			state = s.plan.Trigger(state, now)
		}
		step, err := s.plan.Step(state, now)
		s.Due, s.ended = now.Round(0).Add(step.Wait), err != nil
	}
	switch {
	case s.ended && s.Err == nil:
		s.Due, s.Err = time.Time{}, intervalok.ErrNoNext
	case s.ended:
		s.Due, s.Err = time.Time{}, errors.Join(s.Err, intervalok.ErrNoNext)
	}
	return s.Status
}
