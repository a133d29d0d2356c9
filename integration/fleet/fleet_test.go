package main

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/intervalok/intervalok/integration/internal/postgres"
)

// TestMain lets the test binary stand in for a worker, as a real process.
func TestMain(m *testing.M) {
	if os.Getenv("FLEET_TEST_MAIN") != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func worker(t *testing.T, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	cmd := exec.CommandContext(ctx, os.Args[0], args...)
	cmd.Env = append(os.Environ(), "FLEET_TEST_MAIN=1")
	t.Cleanup(func() { cancel(); _ = cmd.Wait() }) // it is killed, or has ended already
	return cmd
}

// TestOnSQLite also shows the catch-up: the slot that runs is last New Year's.
func TestOnSQLite(t *testing.T) {
	cmd := worker(t, "-database", filepath.Join(t.TempDir(), "fleet.db"), "-cron", "@yearly", "-retry", "none base=50ms")
	logs, err := cmd.StderrPipe()
	check(t, err)
	check(t, cmd.Start())
	lines := bufio.NewScanner(logs)
	for _, want := range []string{"attempt 1: failed", "attempt 2: failed", "attempt 3: done"} {
		lines.Scan()
		if !strings.HasSuffix(lines.Text(), want) {
			t.Fatalf("got %q, want %q", lines.Text(), want)
		}
	}
}

// await polls until a query has a row, and returns its text.
func await(t *testing.T, db *pgx.Conn, query string) (text string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		err := db.QueryRow(t.Context(), query).Scan(&text)
		if err == nil {
			return text
		}
		if time.Now().After(deadline) {
			t.Fatalf("%s: %v", query, err)
		}
	}
}

// TestThreeWorkersOnPostgreSQL takes about 40 seconds, most of them for the
// killed leader's term to run out.
func TestThreeWorkersOnPostgreSQL(t *testing.T) {
	address := postgres.Fresh(t)
	db, err := pgx.Connect(t.Context(), address)
	check(t, err)
	const slot = `(args->>'slot')::timestamptz`
	leaderOtherThan := func(id string) (leader, since string) {
		row := await(t, db, `SELECT leader_id || '|' || elected_at FROM river_leader WHERE leader_id <> '`+id+`'`)
		leader, since, _ = strings.Cut(row, "|")
		return leader, "'" + since + "'::timestamptz"
	}
	workers := map[string]*exec.Cmd{}
	for _, id := range []string{"a", "b", "c"} {
		workers[id] = worker(t, "-database", address, "-id", id, "-cron", "TZ=UTC */5 * * * * *", "-retry", "none base=500ms multiplier=3")
		check(t, workers[id].Start())
		leaderOtherThan("") // the first worker has made the tables
	}
	await(t, db, `SELECT '' FROM river_job WHERE state = 'completed'`)

	// A crash loses slots. The next leader inserts one, and goes on from there.
	first, _ := leaderOtherThan("")
	check(t, workers[first].Process.Kill())
	second, since := leaderOtherThan(first)
	caughtUp := await(t, db, `SELECT args->>'slot' FROM river_job WHERE created_at >= `+since+` ORDER BY id`)
	await(t, db, `SELECT '' FROM river_job WHERE `+slot+` = '`+caughtUp+`'::timestamptz + interval '5s'`)

	// A clean stop mostly hands over within that slot, which the next leader then inserts too.
	check(t, workers[second].Process.Signal(syscall.SIGTERM))
	_, since = leaderOtherThan(second)
	await(t, db, `SELECT '' FROM river_job WHERE state = 'completed' AND `+slot+` > `+since)

	rows, err := db.Query(t.Context(), `SELECT `+slot+`, state = 'completed', (errors[1]->>'at')::timestamptz, (errors[2]->>'at')::timestamptz, scheduled_at
		FROM river_job ORDER BY 1`)
	check(t, err)
	jobs, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct {
		Slot          time.Time
		Completed     bool
		First, Second *time.Time // when the failed attempts began
		Third         time.Time  // when the last was due
	}])
	check(t, err)
	for i, job := range jobs {
		if i > 0 && job.Slot.Equal(jobs[i-1].Slot) || job.Slot.UnixNano()%5e9 != 0 {
			t.Errorf("slot %v is repeated, or not on the schedule", job.Slot)
		}
		if !job.Completed {
			continue
		}
		// River's own policy would wait 1 s and then 16 s.
		one, two := job.Second.Sub(*job.First), job.Third.Sub(*job.Second)
		if job.Slot.Sub(*job.First) > 100*time.Millisecond || one < 500*time.Millisecond || two < 1500*time.Millisecond || two > 4*time.Second {
			t.Errorf("slot %v began at %v, and was retried after %v and %v", job.Slot, job.First, one, two)
		}
	}
	t.Logf("%d slots from %v to %v", len(jobs), jobs[0].Slot, jobs[len(jobs)-1].Slot)
}
