package sqlstore_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/integration/internal/postgres"
	"github.com/intervalok/intervalok/integration/sqlstore"
	"github.com/intervalok/intervalok/schedule"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func onBothDatabases(t *testing.T, test func(*testing.T, *sql.DB, sqlstore.Store)) {
	for driver, create := range map[string]func(*testing.T) string{
		"sqlite": func(t *testing.T) string { return filepath.Join(t.TempDir(), "jobs.db") }, "pgx": postgres.Fresh,
	} {
		t.Run(driver, func(t *testing.T) {
			db, err := sql.Open(driver, create(t))
			check(t, err)
			defer db.Close()
			db.SetMaxOpenConns(map[string]int{"sqlite": 1, "pgx": 8}[driver])
			store, err := sqlstore.New(t.Context(), db)
			check(t, err)
			test(t, db, store)
		})
	}
}

func TestTheStoreKeepsItsContract(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db *sql.DB, store sqlstore.Store) {
		ctx, name := t.Context(), "o'brien; --"
		expect := func(name string, want schedule.State) {
			t.Helper()
			if got, err := store.Load(ctx, name); got != want || err != nil {
				t.Errorf("%s: got %+v, %v", name, got, err)
			}
		}
		want := schedule.State{Slot: time.Date(2027, 1, 1, 0, 0, 0, 1, time.UTC), Paused: true}
		check(t, errors.Join(store.Save(ctx, name, schedule.State{GaveUp: 1}), store.Save(ctx, name, want), store.Save(ctx, "other", want)))
		expect(name, want)
		expect("Other", schedule.State{})
		check(t, errors.Join(store.Delete(ctx, name), store.Delete(ctx, name)))
		expect(name, schedule.State{})
		_, err := db.Exec(`UPDATE job_states SET state = '{"slot":'`)
		check(t, err)
		if _, err := store.Load(ctx, "other"); err == nil {
			t.Error("a damaged state was loaded")
		}
	})
}

func TestARunnerGoesOnFromTheTable(t *testing.T) {
	const jobs = 30
	onBothDatabases(t, func(t *testing.T, _ *sql.DB, store sqlstore.Store) {
		first := time.Now().Add(-5 * time.Hour)
		slots := []time.Time{first, first.Add(time.Hour)}
		for _, slot := range slots { // the runner is stopped after each
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			var started sync.WaitGroup
			started.Add(jobs)
			go func() { started.Wait(); cancel() }()
			r := schedule.Runner{Store: store, Drain: time.Minute}
			for i := range jobs {
				check(t, r.Set(fmt.Sprint(i), schedule.Plan{Series: intervalok.At(slots...), OwedFrom: first, CatchUp: schedule.CatchUpAll}, func(_ context.Context, got time.Time) error {
					if !got.Equal(slot) {
						t.Errorf("job %d ran for %v, not %v", i, got, slot)
					}
					started.Done()
					<-ctx.Done()
					return nil
				}))
			}
			if err := r.Run(ctx); !errors.Is(err, context.Canceled) {
				t.Fatal(err)
			}
		}
	})
}
