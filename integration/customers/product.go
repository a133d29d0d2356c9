package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/schedule"
	"github.com/intervalok/intervalok/spec"
)

// These are what the product's pages call. For an unknown customer the error is sql.ErrNoRows.

var (
	errPaused  = errors.New("the plan is paused: resume it first")
	errRunning = errors.New("the job is running already")
)

// create adds a schedule, whose slots are owed from when the customer signed up. So a rule
// that starts at that time bills the first month.
func (s *store) create(ctx context.Context, customer string, form spec.Spec, signedUp time.Time) error {
	return s.transact(ctx, customer, func(tx *sql.Tx) error {
		plan, err := planFor(form)
		if err != nil {
			return err
		}
		// A Skip to before OwedFrom skips nothing, and gives a state that has the start in it.
		plan.OwedFrom = signedUp
		state := plan.Skip(schedule.State{}, signedUp.Add(-time.Second))
		inserted, err := s.river.InsertTx(ctx, tx, planArgs{customer}, nil)
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO plans (customer, job_id, spec, state) VALUES ($1, $2, $3, $4)`,
			customer, inserted.Job.ID, form, state)
		return err
	})
}

// edit replaces a schedule, even one that can no longer be read. A slot that is waiting
// for a retry keeps it.
func (s *store) edit(ctx context.Context, customer string, form spec.Spec) error {
	return s.transact(ctx, customer, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `UPDATE plans SET spec = $1 WHERE customer = $2`, form, customer); err != nil {
			return err
		}
		return s.changeAndWake(ctx, tx, customer, func(r *row) error {
			// The new slots count from now, and not from when a worker gets to the row. If the
			// slot that the plan was waiting for has come, the worker settles that first.
			if now := s.now(); r.state.Next.After(now) || r.state.Next.Equal(r.state.Slot) {
				r.awaitAfter(now)
			}
			return nil
		})
	})
}

// remove deletes a customer, even one whose row can no longer be read. It refuses during an
// attempt, which would overlap those of a new customer of the same name.
func (s *store) remove(ctx context.Context, customer string) error {
	return s.transact(ctx, customer, func(tx *sql.Tx) error {
		var wake wakeArgs
		var stored sql.NullString
		if err := tx.QueryRowContext(ctx, `DELETE FROM plans WHERE customer = $1 RETURNING job_id, state`, customer).Scan(&wake.JobID, &stored); err != nil {
			return err
		}
		var state schedule.State
		if state.Scan(stored.String) == nil && state.Running {
			return errRunning
		}
		_, err := s.river.InsertTx(ctx, tx, wake, nil) // the job then finds no row of its own, and ends
		return err
	})
}

// pause starts no more attempts. One that is under way finishes.
func (s *store) pause(ctx context.Context, customer string) error {
	return s.operate(ctx, customer, func(r *row) error {
		r.paused = true
		return nil
	})
}

// resume drops the slots that have passed without a run. A slot that was waiting for a
// retry gets it. On a plan that isn't paused, resume does nothing.
func (s *store) resume(ctx context.Context, customer string) error {
	return s.operate(ctx, customer, func(r *row) error {
		if r.paused {
			r.paused = false
			r.awaitAfter(s.now())
		}
		return nil
	})
}

// runNow runs the slot that is owed or waiting for a retry or, if there is none, an extra one.
func (s *store) runNow(ctx context.Context, customer string) error {
	return s.operate(ctx, customer, func(r *row) error {
		switch {
		case r.paused:
			return errPaused
		case r.state.Running:
			return errRunning
		}
		r.state = r.plan.Trigger(r.state, s.now())
		return nil
	})
}

// status returns the state, with its last success and its failures since, and the next five
// slots. For a row that the workers can't read, it returns the reason, and so it does if the
// search for a slot gives up.
func (s *store) status(ctx context.Context, customer string) (_ schedule.State, slots []time.Time, _ error) {
	r, err := scan(s.db.QueryRowContext(ctx, `SELECT job_id, spec, state, paused FROM plans WHERE customer = $1`, customer))
	if err != nil {
		return schedule.State{}, nil, fmt.Errorf("customer %q: %w", customer, err)
	}
	for slot := s.now(); len(slots) < 5; slots = append(slots, slot) {
		slot, err = intervalok.Find(r.plan.Series, slot)
		if errors.Is(err, intervalok.ErrNoNext) {
			break
		}
		if err != nil {
			return r.state, slots, fmt.Errorf("customer %q has no further slot up to %s: %w", customer, slot.Format(time.RFC3339), err)
		}
	}
	return r.state, slots, nil
}

// awaitAfter makes the first slot after now the next one that is owed. Unlike Skip alone,
// it leaves an unfinished slot its attempts.
func (r *row) awaitAfter(now time.Time) {
	skipped := r.plan.Skip(r.state, now)
	r.state.Next, r.state.Searching = skipped.Next, skipped.Searching
	if skipped.Next.Equal(skipped.Slot) { // there is no next slot
		r.state.Next = r.state.Slot
	}
}

func (s *store) operate(ctx context.Context, customer string, edit func(*row) error) error {
	return s.transact(ctx, customer, func(tx *sql.Tx) error { return s.changeAndWake(ctx, tx, customer, edit) })
}

// changeAndWake changes a row, and has a worker look at it soon.
func (s *store) changeAndWake(ctx context.Context, tx *sql.Tx, customer string, edit func(*row) error) error {
	var wake wakeArgs
	err := change(ctx, tx, customer, func(r *row) error {
		wake.JobID = r.jobID
		return edit(r)
	})
	if err != nil {
		return err
	}
	_, err = s.river.InsertTx(ctx, tx, wake, nil)
	return err
}
