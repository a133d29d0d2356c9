package schedule

import (
	"fmt"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/internal/sleep"
)

// A worker is a goroutine's copy of the entry that it has claimed. This file has what it does
// under the runner's lock, and turn.go what it does without.
type worker struct {
	executor
	d *dispatcher

	entry    *entry
	mode     atomic.Int32 // see undisturbed.go
	job      jobFunc
	ticked   time.Time     // the same as at, by the monotonic clock
	life     uint32        // the entry's, at the claim
	at       time.Time     // of the last look at the clock
	requests []request     // those that are still to be applied
	stepped  time.Duration // how far the clock had been set back by then

	// As in the entry.
	err                                           error
	removed, attempting, loaded, dirty, undeleted bool

	// What the turn came to.
	due      time.Time
	ended    bool
	storeErr error
	retryAt  time.Time // for the store; zero if it is too late

	permitted bool // the turn may start an attempt
	holds     bool // a permit, if there is a limit
	lend      *time.Timer
}

func newWorker(d *dispatcher) *worker {
	w := &worker{d: d}
	w.executor = executor{notify: w.report, clock: d.clock, drain: d.Drain, ctx: d.ctx, jobCtx: d.jobCtx}
	w.unstarted = new(State)
	if d.Store != nil {
		w.save = w.store
	}
	if w.clock == nil {
		w.clock = sleep.System{}
	}
	return w
}

func (w *worker) claim(e *entry, now time.Time) {
	e.leaveQueue()
	w.entry, w.life, w.step.State, w.savedNext = e, e.life, e.state.unpack(), e.state.next
	w.requests, w.err = append(w.requests[:0], e.requests...), e.err
	w.removed, w.attempting, w.loaded, w.dirty, w.undeleted = e.job == nil, e.attempting, e.loaded, e.unsaved, e.undeleted
	e.requests, e.holder, e.changed = nil, w, false
	w.mode.Store(inTurn)
	w.startTurn()
	w.observe(now)
}

func (w *worker) startTurn() {
	w.step.Run, w.permitted, w.due, w.ended, w.storeErr = false, false, time.Time{}, false, nil
}

// observe takes the time, the latest plan, and any step of the clock that the state doesn't know of.
func (w *worker) observe(now time.Time) {
	e := w.entry
	w.at, w.ticked, w.plan, w.job, w.stepped, w.slept = now, w.d.ticked, e.plan, e.job, 0, 0
	if !w.attempting { // or else that is left to the outcome
		w.stepped, e.setBack = w.d.setBack-e.setBack, w.d.setBack
	}
	if w.stepped > 0 && !w.step.State.Running {
		w.slept = w.d.beforeStep
	}
}

// serve takes the turn that has been claimed, and makes any attempts that follow. It is
// called without the lock, and returns with it.
func (w *worker) serve() {
	for {
		w.turn()
		if !w.keepEntry() {
			w.d.mu.Lock()
			if !w.release() {
				return
			}
			w.d.mu.Unlock()
		}
		if !w.deliver(w.callSafely()) {
			return
		}
	}
}

// publish copies the state back, unless the job has been removed since the claim.
func (w *worker) publish() {
	if e := w.entry; e.life == w.life {
		e.state, e.err, e.loaded, e.undeleted = pack(w.step.State), w.err, w.loaded, w.undeleted
	}
	if w.storeErr != nil {
		w.entry.storeErr = w.storeErr
	}
}

// letGo leaves the entry as the turn has made it.
func (w *worker) letGo() {
	e := w.entry
	w.publish()
	if e.life == w.life {
		e.unsaved, e.due, e.ended = w.dirty, w.due, w.ended
		if len(w.requests) > 0 {
			e.requests = append(slices.Clone(w.requests), e.requests...)
		}
	}
	e.holder, e.storeErr, e.attempting = nil, w.storeErr, e.attempting || w.step.Run
}

// release ends a turn and queues the entry. It reports whether an attempt is to start.
func (w *worker) release() bool {
	d, e := w.d, w.entry
	if w.step.Run && (!w.keepPermit() || e.life != w.life || e.paused()) {
		w.step.State, w.step.Run, w.dirty, e.changed = *w.unstarted, false, true, true
	}
	now := d.look()
	w.letGo()
	if w.step.Run {
		w.job, w.plan = e.job, e.plan
	} else {
		w.returnPermit()
	}
	switch {
	case w.storeErr != nil:
		e.storeFailures++
		if !w.retryAt.IsZero() {
			d.chores.put(e, momentOf(w.retryAt))
		}
	case e.changed || e.setBack != d.setBack && !e.attempting:
		d.addChore(e, now)
	case e.job == nil && !e.attempting:
		delete(d.jobs, e.name)
	case !w.due.IsZero():
		d.attempts.put(e, momentOf(w.due))
	}
	if w.storeErr == nil && (w.due.IsZero() || w.due.After(w.at)) { // or else a save is still to come
		e.storeFailures = 0
	}
	w.planned()
	if w.step.Run {
		d.dispatch(now)
	}
	return w.step.Run
}

// planned notes that one more job has got as far as its first step.
func (w *worker) planned() {
	if w.entry.unplanned {
		w.entry.unplanned = false
		w.d.unplanned--
	}
}

// callSafely makes a failure of a panic. After runtime.Goexit, a new goroutine takes over.
func (w *worker) callSafely() (result error) {
	returned := false
	defer func() {
		if returned {
			return
		}
		if p := recover(); p != nil {
			result = fmt.Errorf("schedule: the job panicked: %v\n%s", p, debug.Stack())
			return
		}
		go w.takeOverFrom(fmt.Errorf("schedule: the job called runtime.Goexit\n%s", debug.Stack()))
	}()
	result = w.call(w.job)
	returned = true
	return result
}

func (w *worker) takeOverFrom(result error) {
	if w.deliver(result) {
		w.serve()
	}
	w.d.work(w)
}

// deliver gives an attempt's result to the entry's next turn, and reports whether the worker has
// claimed that. It is called without the lock, and returns with it if it reports false.
func (w *worker) deliver(result error) bool {
	if w.keptEntry(result) {
		return true
	}
	w.d.mu.Lock()
	e, now := w.entry, w.d.look()
	r := request{kind: outcome, result: result}
	if e.life != w.life {
		r.orphan = &decision{plan: w.plan, step: w.step}
	}
	e.attempting = false
	w.returnPermit()
	if e.holder != nil {
		e.requests, e.changed = append(e.requests, r), true
		return false
	}
	w.claim(e, now)
	w.requests = append(w.requests, r)
	w.d.dispatch(now)
	w.d.mu.Unlock()
	return true
}

// storeFailed works out when to try the store again. Once the runner is stopping that is
// soon, or else never, and Run returns the error.
func (w *worker) storeFailed() {
	d, delay := w.d, backoff.Policy{}.Delay(int(w.entry.storeFailures)+1, 0)
	if d.stopping() {
		delay = min(delay, time.Second)
	}
	w.retryAt = d.look().Add(delay)
	nothingToSave := !w.loaded && !slices.ContainsFunc(w.requests, func(r request) bool { return r.kind != takeOver })
	switch {
	case d.stopping() && nothingToSave:
		w.retryAt = time.Time{}
	case d.storeCtx.Err() != nil, !d.stopBy.IsZero() && time.Until(d.stopBy) <= delay:
		w.retryAt = time.Time{}
		d.unsaved[w.entry.name] = fmt.Errorf("schedule: job %q: %w", w.entry.name, w.storeErr)
	}
}
