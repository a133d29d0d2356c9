package schedule

import (
	"slices"
	"time"
)

// An entry is one name in a Runner, whose lock guards it.
type entry struct {
	name  string
	plan  Plan
	job   jobFunc // nil once it is removed
	state packedState

	requests   []request   // for the next turn, in order
	lastSwitch requestKind // the last pause or resume that was asked for, if any

	due           time.Time // of the next attempt
	err, storeErr error     // the last attempt's, and that of a store that is still failing
	storeFailures int32     // in a row

	place

	setBack time.Duration // how much of the dispatcher's the state knows of
	life    uint32        // the number of times that it has been removed

	holder *worker // the one that has claimed it, if any

	attempting bool // its job is running
	changed    bool // there is something for a turn to do, besides a slot
	unplanned  bool // it hasn't had a turn since Run began
	loaded     bool
	unsaved    bool
	undeleted  bool // the store may still have the state from before a Remove
	ended      bool // its series has
}

type requestKind uint8

const (
	takeOver requestKind = iota + 1 // the runner has started to follow the job
	trigger
	pause
	resume
	outcome // an attempt has ended
)

// A request is a change to a state. It waits for a turn, because the state may not be loaded yet,
// and because the change may call a series, which mustn't happen under the lock.
type request struct {
	kind   requestKind
	at     time.Time
	result error     // of an outcome
	orphan *decision // if the outcome's job has been removed, its plan and state
}

func (e *entry) ask(kind requestKind, now time.Time) {
	if n := len(e.requests); n == 0 || e.requests[n-1].kind != kind {
		e.requests = append(e.requests, request{kind: kind, at: now.Round(0)})
	}
}

func (e *entry) paused() bool {
	if e.lastSwitch != 0 {
		return e.lastSwitch == pause
	}
	return e.state.rest != nil && e.state.rest.Paused
}

// forget leaves nothing of a job but what a running attempt and the store still need.
func (e *entry) forget() {
	e.requests = slices.DeleteFunc(e.requests, func(r request) bool { return r.kind != outcome })
	for i, r := range e.requests {
		if r.orphan == nil {
			e.requests[i].orphan = &decision{plan: e.plan, step: Step{State: e.state.unpack()}}
		}
	}
	e.job, e.state, e.lastSwitch, e.err = nil, packedState{}, 0, nil
	e.loaded, e.unsaved, e.undeleted, e.ended = true, false, true, false
	e.life++
}

// A packedState is a State in a third of the room. That is most of what a waiting job takes.
type packedState struct {
	slot, idleSince, next, succeeded, looked time.Time

	running bool
	rest    *State // the other fields, unless they are all zero, as they are while a job is healthy
}

func pack(s State) packedState {
	p := packedState{s.Slot, s.IdleSince, s.Next, s.Succeeded, s.Looked, s.Running, nil}
	var zero time.Time
	s.Slot, s.IdleSince, s.Next, s.Succeeded, s.Looked, s.Running = zero, zero, zero, zero, zero, false
	if s != (State{}) {
		p.rest = new(s)
	}
	return p
}

func (p *packedState) unpack() (s State) {
	if p.rest != nil {
		s = *p.rest
	}
	s.Slot, s.IdleSince, s.Next, s.Succeeded, s.Looked, s.Running = p.slot, p.idleSince, p.next, p.succeeded, p.looked, p.running
	return s
}
