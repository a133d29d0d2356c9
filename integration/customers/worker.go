package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"runtime/debug"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/retry"
	"github.com/intervalok/intervalok/schedule"
)

// Each plan has one River job, which its row names. Any other, as one that is left from a
// deleted row of the same customer, ends when it wakes. River gives a job to one worker
// at a time, so a plan's attempts don't overlap. The job takes one step and then
// snoozes, which puts it behind the jobs that are due already, so no plan starves another.
// The plan does the retrying. River retries the job only when its worker has died.

const (
	// longestSnooze is how late a worker may see a row that was changed by hand.
	longestSnooze = time.Hour
	// faultSnooze is how often a row that can't be read is tried, and logged, again.
	faultSnooze = time.Minute
)

// planArgs is the job that follows one plan.
type planArgs struct {
	Customer string `json:"customer"`
}

func (planArgs) Kind() string { return "plan" }

// InsertOpts keeps River from discarding the job. A snooze uses up none of its attempts, but
// each dead worker does, and the plan has a limit of its own on those.
func (planArgs) InsertOpts() river.InsertOpts { return river.InsertOpts{MaxAttempts: math.MaxInt16} }

// A billFunc does one slot's work. It may be called again for a slot after a crash, so it
// should use the customer and the slot as an idempotency key.
type billFunc func(ctx context.Context, customer string, slot time.Time, attempt int) error

type planWorker struct {
	river.WorkerDefaults[planArgs]
	*store
	bill billFunc
}

// NextRetry has a dead worker's job go on as soon as River has rescued it.
func (*planWorker) NextRetry(*river.Job[planArgs]) time.Time { return time.Now() }

func (w *planWorker) Work(ctx context.Context, job *river.Job[planArgs]) error {
	wait, err := w.advance(ctx, job.Args.Customer, job.ID)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return nil // its row was deleted
	case err != nil:
		slog.Error("the plan is stuck", "error", err)
		wait = faultSnooze
	}
	return river.JobSnooze(min(wait, longestSnooze))
}

// advance takes one step of a customer's plan, and returns how long it is until the next.
func (w *planWorker) advance(ctx context.Context, customer string, jobID int64) (wait time.Duration, err error) {
	var plan schedule.Plan
	var step schedule.Step
	err = w.update(ctx, customer, jobID, func(r *row) (err error) {
		if r.paused {
			step.Wait = intervalok.Never
			return nil
		}
		step, err = r.plan.Step(r.state, w.now())
		if errors.Is(err, intervalok.ErrNoNext) {
			step.Wait, err = intervalok.Never, nil
		}
		plan, r.state = r.plan, step.State
		return err
	})
	if err != nil {
		return 0, err
	}
	report(customer, step.Events...)
	if !step.Run {
		return step.Wait, nil
	}
	return 0, w.record(ctx, customer, jobID, plan, step, w.attempt(ctx, customer, step))
}

// attempt turns a panic into a failure, which the plan retries after its usual delay.
func (w *planWorker) attempt(ctx context.Context, customer string, step schedule.Step) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	return w.bill(ctx, customer, step.Slot, step.Attempt)
}

// recordTime is how long a worker tries to store an outcome. If it can't, the attempt looks
// like a crash, and is repeated.
const recordTime = 5 * time.Second

// record stores an attempt's result, even if ctx has ended. It reads the state again, as
// the plan may have been edited or paused in the meantime.
func (w *planWorker) record(ctx context.Context, customer string, jobID int64, plan schedule.Plan, step schedule.Step, result error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTime)
	defer cancel()
	var event schedule.Event
	err := retry.Do(ctx, func(ctx context.Context) error {
		return w.update(ctx, customer, jobID, func(r *row) error {
			if !r.state.Running || !r.state.Slot.Equal(step.Slot) || r.state.Crashes != step.State.Crashes {
				return retry.Permanent(errors.New("another worker has taken the attempt over"))
			}
			r.state, event = plan.Record(r.state, result, w.now())
			return nil
		})
	}, retry.WithRetryIf(func(err error) bool { return !errors.Is(err, sql.ErrNoRows) }))
	if err == nil {
		report(customer, event)
	}
	return err
}

// update changes the row that names a job. If there is none, the error is sql.ErrNoRows.
func (w *planWorker) update(ctx context.Context, customer string, jobID int64, edit func(*row) error) error {
	return w.transact(ctx, customer, func(tx *sql.Tx) error {
		return change(ctx, tx, customer, func(r *row) error {
			if r.jobID != jobID {
				return sql.ErrNoRows
			}
			return edit(r)
		})
	})
}

// report logs events. A product would also tell someone of a slot that gave up or was missed.
func report(customer string, events ...schedule.Event) {
	for _, e := range events {
		slog.Info("plan", "customer", customer, "event", e)
	}
}

// wakeArgs is a job that ends the snooze of a plan's job. It is inserted along with each
// change to a row, so no change goes unseen.
type wakeArgs struct {
	JobID int64 `json:"job_id"`
}

func (wakeArgs) Kind() string { return "wake" }

// wake can't end a snooze that hasn't begun. A running job may have read its row before
// the change, so wake waits for it.
func wake(ctx context.Context, job *river.Job[wakeArgs]) error {
	woken, err := river.ClientFromContext[*sql.Tx](ctx).JobRetry(ctx, job.Args.JobID)
	if errors.Is(err, rivertype.ErrNotFound) {
		return nil // it has ended, and River has cleared it away
	}
	if err == nil && woken.State == rivertype.JobStateRunning {
		return river.JobSnooze(time.Second)
	}
	return err
}
