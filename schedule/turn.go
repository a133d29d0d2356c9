package schedule

import (
	"cmp"
	"fmt"
	"log/slog"
	"time"

	"github.com/intervalok/intervalok/internal/follow"
	"github.com/intervalok/intervalok/internal/span"
)

// turn does for a claimed entry what one round of Plan.Run's loop does. If it leaves a step
// that says Run, that has been saved, and the attempt is to start.
func (w *worker) turn() {
	w.noteStep()
	if w.fetch() {
		w.applyRequests()
		w.advance()
	}
	if w.storeErr != nil {
		w.d.mu.Lock()
		w.storeFailed()
		w.d.mu.Unlock()
		w.report(Event{Kind: StoreFailed, Slot: w.step.State.Slot, RetryAt: w.retryAt, Err: w.storeErr})
	}
}

// fetch deletes the state from before a Remove, or loads the first. It reports whether the store did so.
func (w *worker) fetch() bool {
	store, name := w.d.Store, w.entry.name
	switch {
	case store == nil:
	case w.undeleted:
		if err := store.Delete(w.d.storeCtx, name); err != nil {
			w.storeErr = fmt.Errorf("deleting the state: %w", err)
			return false
		}
		w.lookAfresh()
	case !w.loaded:
		s, err := store.Load(w.d.storeCtx, name)
		if err = cmp.Or(err, s.check()); err != nil {
			w.storeErr = fmt.Errorf("loading the state: %w", err)
			return false
		}
		w.lookAfresh()
		w.step.State, w.savedNext, w.slept = s, s.Next, 0
	}
	w.loaded, w.undeleted = true, false
	return true
}

// lookAfresh follows a call that may have taken a while.
func (w *worker) lookAfresh() {
	w.d.mu.Lock()
	w.observe(w.d.look())
	w.d.mu.Unlock()
	w.noteStep()
}

// noteStep tells the state of a clock that was set back, as a look of its own would have.
func (w *worker) noteStep() {
	if w.stepped > 0 && !w.step.State.Slot.IsZero() {
		w.woke(follow.Wake{Looked: w.at.Add(w.stepped - w.slept), Slept: w.slept, Now: w.at})
	}
}

func (w *worker) applyRequests() {
	s := &w.step.State
	for _, r := range w.requests {
		if r.at.After(w.at) {
			r.at = w.at // the clock has been set back
		}
		switch r.kind {
		case takeOver:
			w.correctBackoffs()
			if s.Slot.IsZero() && w.plan.OwedFrom.IsZero() {
				s.Slot = r.at // however long the store took to say that there is no state
			}
			s.takeOver(r.at)
		case trigger:
			if !s.Paused {
				*s = w.plan.Trigger(*s, w.at)
			}
		case pause:
			s.Paused = true
		case resume:
			if s.Paused {
				s.Paused, s.Resumed = false, r.at
			}
		case outcome:
			w.applyOutcome(r)
			continue
		}
		w.dirty = true
	}
	clear(w.requests)
	w.requests = w.requests[:0]
}

func (w *worker) applyOutcome(r request) {
	if r.orphan != nil {
		w.tell(r.orphan.record(r.result, w.at))
		return
	}
	_ = w.finish(r.result, w.at) // store has any error that matters to a runner
	if w.save != nil || w.d.Notify != nil {
		w.lookAfresh()
	}
}

// advance takes a step, if the job is free to, and saves what has changed.
func (w *worker) advance() {
	if w.removed || w.storeErr != nil {
		return
	}
	if w.attempting || w.step.State.Paused || w.d.stopping() {
		w.commitIf(w.dirty)
		return
	}
	w.ended = w.nextStep(w.at) != nil // there is no other error, as the plan and the state are sound
	switch {
	case w.ended:
	case !w.step.Run:
		w.due = w.at.Add(w.step.Wait)
	case !w.permitted && !w.askPermit():
		w.step.State, w.step.Run, w.due = *w.unstarted, false, w.dueSince()
	}
	w.commitIf(w.dirty || w.eventful() || w.awaitsAnother(), w.step.Events...)
	if w.step.Run && (w.storeErr != nil || !w.mayStart()) {
		w.step.State, w.step.Run, w.due = *w.unstarted, false, w.at
		w.commitIf(true)
	}
}

// dueSince returns since when the step's attempt has been due.
func (w *worker) dueSince() time.Time {
	due := span.Later(w.step.Slot, w.unstarted.HeldUntil)
	if w.unstarted.phase() == retrying {
		due = w.unstarted.retryAt()
	}
	if due.After(w.at) { // a slot from before the clock was set back
		return w.at
	}
	return due
}

func (w *worker) askPermit() bool {
	due := momentOf(w.dueSince())
	w.d.mu.Lock()
	defer w.d.mu.Unlock()
	w.planned()
	if !w.d.mayGoFirst(due, w.at) {
		return false
	}
	w.takePermit()
	return true
}

func (w *worker) commitIf(needed bool, events ...Event) {
	if needed {
		w.dirty = false
		_ = w.commit(events...) // store has the error
	}
}

// store saves a state, unless the store has failed in this turn already.
func (w *worker) store(s State) error {
	if w.storeErr == nil {
		w.show()
		if err := w.d.Store.Save(w.d.storeCtx, w.entry.name, s); err != nil {
			w.storeErr = fmt.Errorf("saving the state: %w", err)
		}
	}
	w.dirty = w.storeErr != nil
	return w.storeErr
}

// show lets Status see the state, before a call that may be slow or may ask for it.
func (w *worker) show() {
	w.d.mu.Lock()
	defer w.d.mu.Unlock()
	w.publish()
}

func (w *worker) report(e Event) {
	if e.Kind == Succeeded || e.Kind == Retrying || e.Kind == GaveUp {
		w.err = e.Err
	}
	w.tell(e)
}

func (w *worker) tell(e Event) {
	switch {
	case w.d.Notify != nil:
		w.show()
		w.d.Notify(w.entry.name, e)
	case e.Kind != Succeeded:
		slog.Warn("schedule: "+e.String(), "job", w.entry.name)
	}
}
