package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/intervalok/intervalok/integration/internal/postgres"
	"github.com/intervalok/intervalok/spec"
)

// The tests in this file start workers as real processes, and wait in real time.

// TestMain lets the test binary stand in for a worker. It prints each attempt, and the
// customer's name says what the attempt does.
func TestMain(m *testing.M) {
	database := os.Getenv("CUSTOMERS_TEST_DATABASE")
	if database == "" {
		log.SetOutput(io.Discard)
		os.Exit(m.Run())
	}
	err := serve(settings{database: database, workers: 1, limit: 2 * time.Second, bill: func(ctx context.Context, customer string, slot time.Time, n int) error {
		log.Printf("began %s %d #%d in %d", customer, slot.Unix(), n, os.Getpid())
		switch customer {
		case "slow":
			<-ctx.Done()
			return ctx.Err()
		case "deaf":
			time.Sleep(time.Hour)
		case "victim":
			time.Sleep(time.Second)
		}
		return nil
	}}, "", spec.Spec{})
	if err != nil {
		log.Fatal(err)
	}
}

// A fleet is some workers on one database, and their log.
type fleet struct {
	*store
	t        *testing.T
	database string
	workers  map[int]*exec.Cmd // by process ID

	mu    sync.Mutex
	lines []string
}

func onBothDatabases(t *testing.T, test func(*testing.T, *fleet)) {
	t.Parallel()
	for name, create := range map[string]func(*testing.T) string{
		"SQLite": func(t *testing.T) string { return filepath.Join(t.TempDir(), "plans.db") }, "PostgreSQL": postgres.Fresh,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := &fleet{t: t, database: create(t), workers: map[int]*exec.Cmd{}}
			var err error
			f.store, err = open(t.Context(), settings{database: f.database, workers: 1, limit: time.Hour})
			check(t, err)
			t.Cleanup(func() { f.db.Close() })
			test(t, f)
		})
	}
}

func (f *fleet) startWorker() {
	cmd := exec.CommandContext(f.t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), "CUSTOMERS_TEST_DATABASE="+f.database)
	out, err := cmd.StderrPipe()
	check(f.t, errors.Join(err, cmd.Start()))
	f.workers[cmd.Process.Pid] = cmd
	f.t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it
	go func() {
		for lines := bufio.NewScanner(out); lines.Scan(); {
			f.mu.Lock()
			f.lines = append(f.lines, lines.Text())
			f.mu.Unlock()
		}
	}()
}

// logged returns what follows some text, in each line of the log that has it.
func (f *fleet) logged(text string) (rests []string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, line := range f.lines {
		if _, rest, ok := strings.Cut(line, text); ok {
			rests = append(rests, rest)
		}
	}
	return rests
}

// await waits until n lines have some text.
func (f *fleet) await(n int, text string) []string {
	f.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); len(f.logged(text)) < n; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.t.Fatalf("fewer than %d lines have %q:\n%s", n, text, strings.Join(f.logged(""), "\n"))
		}
	}
	return f.logged(text)
}

func (f *fleet) add(customer, expr string) {
	check(f.t, f.create(f.t.Context(), customer, at(expr), time.Now()))
}

// farOff has no slot that could come during a test, whatever day that runs on.
const farOff = "0 0 0 1 1 * 9000"

func (f *fleet) addDueNow(customer string) {
	f.add(customer, farOff)
	check(f.t, f.runNow(f.t.Context(), customer))
}

func TestNoRowHoldsUpTheOthers(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, f *fleet) {
		for _, customer := range []string{"martian", "damaged", "greedy"} {
			f.add(customer, "@every 1ms")
		}
		for _, damage := range []string{`spec = '{"at":["@daily"],"zone":"Mars"}' WHERE customer = 'martian'`, `state = '{"slot":' WHERE customer = 'damaged'`} {
			_, err := f.db.Exec(`UPDATE plans SET ` + damage)
			check(t, err)
		}
		f.add("acme", farOff)
		f.startWorker()
		f.await(1, `customer \"martian\": spec: zone`)
		f.await(1, `customer \"damaged\": `)
		if _, _, err := f.status(t.Context(), "martian"); !strings.Contains(fmt.Sprint(err), "Mars") {
			t.Errorf("the status is %v", err)
		}

		// Both of these have snoozed by now, and an edit wakes them.
		f.await(3, "began greedy")
		for _, customer := range []string{"acme", "martian"} {
			check(t, f.edit(t.Context(), customer, at("* * * * * *")))
			f.await(2, "began "+customer)
		}
	})
}

func TestAnAttemptIsOverBeforeRiverGivesItsJobAway(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, f *fleet) {
		f.addDueNow("slow")
		f.startWorker()
		f.startWorker()
		f.await(1, "customer=slow event.kind=retrying")
		f.addDueNow("deaf")
		f.await(1, "exiting before another worker takes it")
		if slow, deaf := f.logged("began slow"), f.logged("began deaf"); len(slow) != 1 || len(deaf) != 1 {
			t.Errorf("the attempts were %q and %q", slow, deaf)
		}
	})
}

// This takes up to a minute, most of it for River to rescue the killed worker's job.
func TestThreeWorkersOfWhichOneIsKilled(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, f *fleet) {
		const customers = 4
		for i := range customers {
			f.add(fmt.Sprint("c", i), "*/2 * * * * *")
		}
		f.addDueNow("victim")
		for range 3 {
			f.startWorker()
		}
		var slot int64
		var pid int
		_, err := fmt.Sscanf(f.await(1, "began victim ")[0], "%d #1 in %d", &slot, &pid)
		check(t, errors.Join(err, f.workers[pid].Process.Kill()))
		f.await(1, "customer=victim event.kind=succeeded")
		if attempts := f.logged(fmt.Sprint("began victim ", slot, " #1")); len(attempts) != 2 {
			t.Errorf("the killed attempt ran as %q", attempts)
		}
		for i := range customers {
			var last int64
			for j, attempt := range f.await(3, fmt.Sprintf("began c%d ", i)) {
				_, err := fmt.Sscan(attempt, &slot)
				check(t, err)
				if j > 0 && slot != last+2 {
					t.Errorf("c%d ran slot %d after %d", i, slot, last)
				}
				last = slot
			}
		}
	})
}

func TestACustomerWhoIsDeletedAndCreatedAgainHasOneJob(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, f *fleet) {
		f.add("acme", "* * * * * *")
		check(t, f.remove(t.Context(), "acme"))
		f.add("acme", "* * * * * *")
		f.startWorker()
		f.await(3, "began acme")
		var jobs int
		check(t, f.db.QueryRow(`SELECT count(*) FROM river_job WHERE kind = 'plan' AND state <> 'completed'`).Scan(&jobs))
		if jobs != 1 {
			t.Errorf("%d jobs follow the plan", jobs)
		}
	})
}
