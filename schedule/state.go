package schedule

import (
	"time"

	"github.com/intervalok/intervalok/backoff"
)

// A State is all that a plan remembers. Store it as JSON to survive restarts.
// The zero State starts at the next slot.
type State struct {
	// Slot is the last slot that was taken up or dropped or, before any, the
	// time of the start. No earlier slot will run.
	Slot time.Time `json:"slot,omitzero"`
	// Running is set from the start of an attempt until its outcome is recorded.
	Running bool `json:"running,omitzero"`
	// Retry holds Slot's failures, until the slot succeeds or gives up.
	Retry backoff.State `json:"retry,omitzero"`
	// IdleSince is when the last attempt ended, or Run began.
	IdleSince time.Time `json:"idle_since,omitzero"`
}

// in moves the times to a zone. JSON keeps only an offset, and a cron schedule
// with no zone of its own would go by that across a change of the clocks.
func (s State) in(loc *time.Location) State {
	for _, t := range []*time.Time{&s.Slot, &s.Retry.FailedAt, &s.IdleSince} {
		if !t.IsZero() {
			*t = t.Round(0).In(loc)
		}
	}
	return s
}

// endSlot forgets the attempts at Slot.
func (s *State) endSlot() { s.Running, s.Retry = false, backoff.State{} }
