package main

import (
	"database/sql"
	"errors"
	"time"

	_ "modernc.org/sqlite"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/schedule"
	"github.com/intervalok/intervalok/spec"
)

// A store is a table of customers' schedules, which any number of processes share.
type store struct{ *sql.DB }

// Whoever changes a row's state first takes a lease on it. If a worker dies, its
// lease runs out, and another finds the state still Running. Times are Unix nanoseconds.
const (
	table = `CREATE TABLE IF NOT EXISTS plans (id TEXT PRIMARY KEY, spec TEXT, state TEXT, paused BOOL DEFAULT 0, due INT DEFAULT 0, lease INT DEFAULT 0)`
	lease = 10 * time.Minute // longer than any job
)

var retries, _ = backoff.ParsePolicy("1h,1d,3d")

// A row is one customer's plan.
type row struct {
	id    string
	plan  schedule.Plan
	state schedule.State
	lease int64
}

// get runs a query that returns one row's id, spec, state and lease.
func (s store) get(query string, args ...any) (r row, err error) {
	var stored spec.Spec
	if err := s.QueryRow(query, args...).Scan(&r.id, &stored, &r.state, &r.lease); err != nil {
		return r, err
	}
	series, err := stored.Build()
	r.plan = schedule.Plan{Series: series, Retry: retries, MaxAttempts: 4, MaxCrashes: 3}
	return r, err
}

// claim takes the lease on a row that meets a condition, or returns sql.ErrNoRows.
func (s store) claim(now time.Time, condition string, arg any) (row, error) {
	return s.get(`UPDATE plans SET lease = ? WHERE id = (SELECT id FROM plans WHERE lease <= ? AND `+condition+` LIMIT 1)
		RETURNING id, spec, state, lease`, now.Add(lease).UnixNano(), now.UnixNano(), arg)
}

// save stores the state, if the lease is still ours. It keeps the lease for a Running state.
func (s store) save(r row, due time.Time) error {
	err := s.QueryRow(`UPDATE plans SET state = ?, due = ?, lease = lease * ? WHERE id = ? AND lease = ? RETURNING id`,
		r.state, due.UnixNano(), r.state.Running, r.id, r.lease).Scan(&r.id)
	if errors.Is(err, sql.ErrNoRows) {
		return errors.New("the lease ran out")
	}
	return err
}
