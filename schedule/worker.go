package schedule

import (
	"fmt"
	"runtime/debug"
	"slices"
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
	w.step.Run, w.permitted, w.due, w.ended, w.storeErr = false, false, time.Time{}, false, nil
	e.requests, e.claimed, e.changed = nil, true, false
	w.observe(now)
}

// observe takes the time, the latest plan, and any step of the clock that the state doesn't know of.
func (w *worker) observe(now time.Time) {
	e := w.entry
	w.at, w.plan, w.stepped, w.slept = now, e.plan, 0, 0
	if !w.attempting { // or else that is left to the outcome
		w.stepped, e.setBack = w.d.setBack-e.setBack, w.d.setBack
	}
	if w.stepped > 0 && !w.step.State.Running {
		w.slept = w.d.beforeStep
	}
}

// serve takes the turn that has been claimed, and makes any attempts that follow.
func (w *worker) serve() {
	for again := true; again; {
		w.d.mu.Unlock()
		w.turn()
		w.d.mu.Lock()
		job := w.release()
		if job == nil {
			return
		}
		w.d.mu.Unlock()
		result := w.callSafely(job)
		w.d.mu.Lock()
		again = w.deliver(result)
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

// release ends a turn, and returns the job if an attempt is to start.
func (w *worker) release() (job jobFunc) {
	d, e := w.d, w.entry
	if w.step.Run && (!w.keepPermit() || e.life != w.life || e.paused()) {
		w.step.State, w.step.Run, w.dirty, e.changed = *w.unstarted, false, true, true
	}
	now := d.look()
	w.publish()
	if e.life == w.life {
		e.unsaved, e.due, e.ended = w.dirty, w.due, w.ended
		if len(w.requests) > 0 {
			e.requests = append(slices.Clone(w.requests), e.requests...)
		}
	}
	e.claimed, e.storeErr = false, w.storeErr
	if w.step.Run {
		job, w.plan, e.attempting = e.job, e.plan, true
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
		d.chores.put(e, momentOf(now))
	case e.job == nil && !e.attempting:
		delete(d.jobs, e.name)
	case !w.due.IsZero():
		d.attempts.put(e, momentOf(w.due))
	}
	if w.storeErr == nil && (w.due.IsZero() || w.due.After(w.at)) { // or else a save is still to come
		e.storeFailures = 0
	}
	w.planned()
	if job != nil {
		d.dispatch(now)
	}
	return job
}

// planned notes that one more job has got as far as its first step.
func (w *worker) planned() {
	if w.entry.unplanned {
		w.entry.unplanned = false
		w.d.unplanned--
	}
}

// callSafely makes a failure of a panic. After runtime.Goexit, a new goroutine takes over.
func (w *worker) callSafely(job jobFunc) (result error) {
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
	result = w.call(job)
	returned = true
	return result
}

func (w *worker) takeOverFrom(result error) {
	w.d.mu.Lock()
	if w.deliver(result) {
		w.serve()
	}
	w.d.work(w)
}

// deliver gives an attempt's result to the entry's next turn, and reports whether the worker has claimed that.
func (w *worker) deliver(result error) bool {
	e, now := w.entry, w.d.look()
	r := request{kind: outcome, result: result}
	if e.life != w.life {
		r.orphan = &decision{plan: w.plan, step: w.step}
	}
	e.attempting = false
	w.returnPermit()
	if e.claimed {
		e.requests, e.changed = append(e.requests, r), true
		return false
	}
	w.claim(e, now)
	w.requests = append(w.requests, r)
	w.d.dispatch(now)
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
