package schedule

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/intervalok/intervalok/internal/sleep"
)

// ErrNoJob reports that no job of a [Runner] has some name.
var ErrNoJob = errors.New("no job has that name")

// A Runner runs many named jobs in one process. The zero value is ready to use. Set its
// fields before the first call of a method, and don't copy it after that.
//
// A job in a Runner has every guarantee that [Plan.Run] gives, and these too:
//
//   - Any method may be called at any time: before Run, during it, from a job or from Notify.
//     None but Run waits for a job or for the store. What a call changes is saved soon, and
//     before Run returns. What is changed while no Run is going on is saved by the next.
//   - One name never has two attempts at once, even across Set, or Remove and then Set.
//   - A panic is a failure of that attempt, and its error has the stack. So is [runtime.Goexit].
//   - One job holds up no other, except by using a worker. That is so however slow its series,
//     its saves or the Notify for it may be.
//   - An error from the store holds back only that job. It is reported as [StoreFailed], and the
//     call is tried again with backoff. No attempt starts unsaved, no outcome is dropped, and a
//     state that can't be read is never overwritten.
//
// A job that is waiting has no goroutine and no timer of its own.
type Runner struct {
	// Store keeps the states across restarts. With nil they are only in memory.
	Store Store
	// Workers is the most attempts at once. 0 means no limit. When workers are short,
	// the job that has been due longest goes first.
	Workers int
	// Drain is how long a running attempt has to finish once Run's context has ended; see [WithDrain].
	Drain time.Duration
	// Notify gets each event. Those of one job come in order and one at a time, but those of
	// different jobs may come at once. With nil, all but successes go to slog's default
	// logger, with the job's name.
	Notify func(name string, e Event)

	mu               sync.Mutex
	jobs             map[string]*entry
	attempts, chores queue       // see dispatcher.go
	dispatcher       *dispatcher // nil unless Run is going on
	clock            sleep.Clock // nil for the system's
}

// Set adds a job, or replaces its plan and its function. The job keeps its state, so that is an
// edit, and an attempt that is running is left to finish. Set returns the error of [Plan.Validate].
//
// The runner asks the series again after each attempt and each Set, and doesn't watch it in
// between. So call Set again if something other than the job has changed the series.
func (r *Runner) Set(name string, p Plan, job func(ctx context.Context, slot time.Time) error) error {
	if err := p.validate(); err != nil {
		return fmt.Errorf("%w, in job %q", err, name)
	}
	if job == nil {
		return fmt.Errorf("schedule: job %q is nil: must be a function", name)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	e := r.find(name)
	if e == nil {
		if r.jobs == nil {
			r.jobs = map[string]*entry{}
		}
		e = &entry{name: name}
		r.jobs[name] = e
	}
	if e.job == nil && r.dispatcher != nil {
		e.ask(takeOver, r.now())
		e.setBack = r.dispatcher.setBack
	}
	e.plan, e.job = p, job
	r.changed(e)
	return nil
}

// Remove ends a job, and forgets its state, in the store too. An attempt that is running is left
// to finish. A job that just isn't Set after a restart keeps its stored state.
func (r *Runner) Remove(name string) error {
	return r.change(name, func(e *entry) error {
		e.forget()
		return nil
	})
}

// Trigger has a job run now, as [Plan.Trigger] describes. So it adds no run while an attempt is
// going on. On a paused job it is an error. If the job's state hasn't been loaded yet and turns
// out to be paused, the trigger is dropped.
func (r *Runner) Trigger(name string) error {
	return r.change(name, func(e *entry) error {
		if e.paused() {
			return fmt.Errorf("schedule: job %q is paused: resume it first", name)
		}
		e.ask(trigger, r.now())
		return nil
	})
}

// Pause starts no more attempts of a job until Resume. One that is running is left to finish.
// The pause is stored, so it lasts through a restart and a Set.
func (r *Runner) Pause(name string) error { return r.setPaused(name, pause) }

// Resume ends a pause. A retry that was waiting goes on if the plan allows, and the slots that
// have passed are reported as missed. Under [CatchUpAll] they run. On a job that isn't paused,
// Resume does nothing.
func (r *Runner) Resume(name string) error { return r.setPaused(name, resume) }

func (r *Runner) setPaused(name string, kind requestKind) error {
	return r.change(name, func(e *entry) error {
		e.ask(kind, r.now())
		e.lastSwitch = kind
		return nil
	})
}

func (r *Runner) change(name string, edit func(*entry) error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	e := r.find(name)
	if e == nil || e.job == nil {
		return fmt.Errorf("schedule: job %q: %w", name, ErrNoJob)
	}
	if err := edit(e); err != nil {
		return err
	}
	r.changed(e)
	return nil
}

// changed has a worker see to an entry soon. It needs the lock.
func (r *Runner) changed(e *entry) {
	e.changed = true
	switch {
	case e.job == nil && r.Store == nil && !e.unplanned && e.holder == nil && !e.attempting && len(e.requests) == 0:
		e.leaveQueue()
		delete(r.jobs, e.name)
	case e.holder != nil || r.chores.holds(e): // perhaps it is waiting to try the store again
	case r.dispatcher == nil:
		r.chores.put(e, longAgo)
	default:
		now := r.dispatcher.look()
		r.addChore(e, now)
		r.dispatcher.dispatch(now)
	}
}

// addChore queues an entry for a turn at once. Those of one millisecond share a batch.
func (r *Runner) addChore(e *entry, now time.Time) {
	at := momentOf(now)
	r.chores.put(e, at-(at%1e6+1e6)%1e6)
}

func (r *Runner) now() time.Time {
	if r.clock == nil {
		return time.Now()
	}
	return r.clock.Now()
}

// Status returns how a job is doing, and whether there is one of that name.
func (r *Runner) Status(name string) (Status, bool) {
	r.mu.Lock()
	e := r.find(name)
	if e == nil || e.job == nil {
		r.mu.Unlock()
		return Status{}, false
	}
	seen := e.snapshot()
	r.mu.Unlock()
	return seen.status(r.now()), true
}

// All yields each job's name and status, in the order of the names. The loop may call any method.
func (r *Runner) All() iter.Seq2[string, Status] {
	return func(yield func(string, Status) bool) {
		r.mu.Lock()
		names := slices.AppendSeq(make([]string, 0, len(r.jobs)), maps.Keys(r.jobs))
		r.mu.Unlock()
		slices.Sort(names)
		for _, name := range names {
			if status, ok := r.Status(name); ok && !yield(name, status) {
				return
			}
		}
	}
}

// Run runs the jobs until ctx has ended, and so have their attempts. It returns ctx's error, joined
// with that of any state that it couldn't save. The context that the store gets outlives ctx by
// the drain and ten seconds. A second Run at the same time is an error.
func (r *Runner) Run(ctx context.Context) error {
	switch {
	case r.Workers < 0:
		return fmt.Errorf("schedule: Workers %d: must be positive, or 0 for no limit", r.Workers)
	case r.Drain < 0:
		return fmt.Errorf("schedule: Drain %v: must not be negative", r.Drain)
	}
	return newDispatcher(r).run(ctx)
}
