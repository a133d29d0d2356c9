// Package sqlstore is a schedule.Store on database/sql, for you to copy. The SQL is the same
// for SQLite and PostgreSQL.
//
// A store is for one process. Two runners on one table would both run every job. To share
// the work between processes, see the program in ../customers.
package sqlstore

import (
	"context"
	"database/sql"
	"errors"

	"github.com/intervalok/intervalok/schedule"
)

// A Store keeps each job's state in a row of the table job_states.
type Store struct{ db *sql.DB }

// New creates the table if it is missing. Many jobs may save at once, so limit db's
// connections with SetMaxOpenConns. For SQLite, which has one writer at a time, make that 1.
func New(ctx context.Context, db *sql.DB) (Store, error) {
	_, err := db.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS job_states (name TEXT PRIMARY KEY, state TEXT NOT NULL)`)
	return Store{db}, err
}

// Load returns the zero State if there is no row.
func (s Store) Load(ctx context.Context, name string) (state schedule.State, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT state FROM job_states WHERE name = $1`, name).Scan(&state)
	if errors.Is(err, sql.ErrNoRows) {
		return state, nil
	}
	return state, err
}

// Save adds the row, or replaces it.
func (s Store) Save(ctx context.Context, name string, state schedule.State) error {
	_, err := s.db.ExecContext(ctx, `INSERT INTO job_states VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET state = excluded.state`, name, state)
	return err
}

// Delete removes the row, if there is one.
func (s Store) Delete(ctx context.Context, name string) error {
	_, err := s.db.ExecContext(ctx, `DELETE FROM job_states WHERE name = $1`, name)
	return err
}
