package main

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"github.com/riverqueue/river"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/schedule"
	"github.com/intervalok/intervalok/spec"
)

// A store is a table of customers' schedules, which any number of processes share.
// The SQL is the same for SQLite and PostgreSQL.
type store struct {
	db    *sql.DB
	river *river.Client[*sql.Tx]
	now   func() time.Time
}

const createTable = `CREATE TABLE IF NOT EXISTS plans (
	customer TEXT PRIMARY KEY,
	job_id   BIGINT NOT NULL, -- the River job that follows this plan
	spec     TEXT NOT NULL,
	state    TEXT,
	paused   BOOLEAN NOT NULL DEFAULT FALSE
)`

var retries, _ = backoff.ParsePolicy("1h,1d,3d")

// planFor returns the plan for a customer's spec. Each slot is a bill, so none is dropped.
// For a bad spec the error is a spec.ErrorList, with a path for each field at fault.
func planFor(form spec.Spec) (schedule.Plan, error) {
	series, err := form.Build()
	if err != nil {
		return schedule.Plan{}, err
	}
	return schedule.Plan{Series: series, Retry: retries, MaxAttempts: 4, MaxCrashes: 3, CatchUp: schedule.CatchUpAll}, nil
}

// A row is one customer's plan.
type row struct {
	jobID  int64
	plan   schedule.Plan
	state  schedule.State
	paused bool
}

// transact runs f in a transaction. Any error names the customer.
func (s *store) transact(ctx context.Context, customer string, f func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err == nil {
		defer tx.Rollback() //nolint:errcheck // After a commit it does nothing.
		err = f(tx)
	}
	if err == nil {
		err = tx.Commit()
	}
	if err != nil {
		return fmt.Errorf("customer %q: %w", customer, err)
	}
	return nil
}

// change has edit change a row, which is locked until tx ends. Every change to a state goes
// through here, so a worker and a page never overwrite each other's. No lock is held while a
// job runs.
func change(ctx context.Context, tx *sql.Tx, customer string, edit func(*row) error) error {
	// An UPDATE locks the row in both databases, and SQLite has no SELECT FOR UPDATE.
	r, err := scan(tx.QueryRowContext(ctx, `UPDATE plans SET paused = paused WHERE customer = $1 RETURNING job_id, spec, state, paused`, customer))
	if err != nil {
		return err
	}
	if err := edit(&r); err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `UPDATE plans SET state = $1, paused = $2 WHERE customer = $3`, r.state, r.paused, customer)
	return err
}

func scan(columns *sql.Row) (r row, err error) {
	var form spec.Spec
	if err := columns.Scan(&r.jobID, &form, &r.state, &r.paused); err != nil {
		return r, err
	}
	r.plan, err = planFor(form)
	return r, err
}
