package main

import (
	"context"
	"database/sql"
	"log"
	"strings"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"
	_ "modernc.org/sqlite"
)

// settings are those of one process. All that share a database must have the same limit.
type settings struct {
	database string        // a postgres:// URL, or a SQLite file
	workers  int           // how many attempts the process makes at once
	limit    time.Duration // when an attempt's context ends
	bill     billFunc
}

// open returns a store whose River client is yet to be started. It makes the tables if they
// are missing, so let the first process get that far before you start the others.
func open(ctx context.Context, set settings) (*store, error) {
	db, driver, err := connect(set.database)
	if err != nil {
		return nil, err
	}
	s := &store{db: db, now: time.Now}
	if err = migrate(ctx, db, driver); err == nil {
		s.river, err = river.NewClient(driver, s.config(set))
	}
	if err != nil {
		db.Close()
		return nil, err
	}
	return s, nil
}

func connect(database string) (*sql.DB, riverdriver.Driver[*sql.Tx], error) {
	if strings.HasPrefix(database, "postgres://") || strings.HasPrefix(database, "postgresql://") {
		db, err := sql.Open("pgx", database)
		return db, riverdatabasesql.New(db), err
	}
	// SQLite has one writer at a time, so each transaction waits for its turn before it reads.
	db, err := sql.Open("sqlite", database+"?_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=journal_mode(wal)")
	if err != nil {
		return nil, nil, err
	}
	db.SetMaxOpenConns(1)
	return db, riversqlite.New(db), nil
}

func migrate(ctx context.Context, db *sql.DB, driver riverdriver.Driver[*sql.Tx]) error {
	migrator, err := rivermigrate.New(driver, nil)
	if err != nil {
		return err
	}
	if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, createTable)
	return err
}

// config keeps attempts from overlapping. River can't tell a dead worker from a slow one, and
// gives a job to another worker after a fixed time. So an attempt must be over by then. Its
// context ends at the limit, and if it ignores that for too long, its process exits.
func (s *store) config(set settings) *river.Config {
	grace := recordTime + set.limit/10
	workers := river.NewWorkers()
	river.AddWorker(workers, &planWorker{store: s, bill: set.bill})
	river.AddWorker(workers, river.WorkFunc(wake))
	return &river.Config{
		Workers:           workers,
		Queues:            map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: set.workers}},
		FetchPollInterval: 200 * time.Millisecond,

		JobTimeout:        set.limit,
		JobStuckThreshold: grace,
		JobStuckHandler: func(_ context.Context, job river.JobStuckHandlerParams) (_ river.JobStuckHandlerResult) {
			log.Fatalf("River job %d has ignored the end of its context; exiting before another worker takes it", job.ID)
			return
		},
		RescueStuckJobsAfter: set.limit + 2*grace,
	}
}
