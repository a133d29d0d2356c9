package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/intervalok/intervalok/spec"
)

// The tests in this file take River's place, so that they can run months in a moment.

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func at(expr string) spec.Spec { return spec.Spec{At: []string{expr}} }

// A simulation is a store on a clock of its own, which starts on 1 January 2027.
type simulation struct {
	*planWorker
	t        *testing.T
	clock    time.Time
	attempts []string
	during   func(attempt string) error // what an attempt does
}

func simulate(t *testing.T) *simulation {
	s, err := open(t.Context(), settings{database: filepath.Join(t.TempDir(), "plans.db"), workers: 1, limit: time.Hour})
	check(t, err)
	t.Cleanup(func() { s.db.Close() })
	_, err = s.db.Exec(`PRAGMA synchronous = off`)
	check(t, err)
	sim := &simulation{t: t, clock: time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC), during: func(string) error { return nil }}
	s.now = func() time.Time { return sim.clock }
	sim.planWorker = &planWorker{store: s, bill: func(_ context.Context, _ string, slot time.Time, n int) error {
		attempt := fmt.Sprint(slot.Format("Jan 2 15h #"), n, sim.clock.Format(" on Jan 2 15h"))
		sim.attempts = append(sim.attempts, attempt)
		return sim.during(attempt)
	}}
	return sim
}

func (sim *simulation) signUp(customer string, form spec.Spec) error {
	return sim.create(sim.t.Context(), customer, form, sim.clock)
}

func (sim *simulation) jobID() (id int64) {
	check(sim.t, sim.db.QueryRow(`SELECT job_id FROM plans WHERE customer = 'acme'`).Scan(&id))
	return id
}

// until follows acme's plan up to a time in 2027.
func (sim *simulation) until(text string) {
	sim.t.Helper()
	end, err := time.Parse("2006 Jan 2 15h", "2027 "+text)
	check(sim.t, err)
	for sim.clock.Before(end) {
		wait, err := sim.advance(sim.t.Context(), "acme", sim.jobID())
		check(sim.t, err)
		sim.clock = sim.clock.Add(min(wait, end.Sub(sim.clock)))
	}
}

func (sim *simulation) expect(want ...string) {
	sim.t.Helper()
	if !slices.Equal(sim.attempts, want) {
		sim.t.Errorf("the attempts were\n%s", strings.Join(sim.attempts, "\n"))
	}
}

func failing(prefix string) func(string) error {
	return func(attempt string) error {
		if strings.HasPrefix(attempt, prefix) {
			return errors.New("the card was declined")
		}
		return nil
	}
}

func TestFourMonthsOfBilling(t *testing.T) {
	sim, ctx := simulate(t), t.Context()
	closed := []spec.Window{{Days: "0 0 * * SAT,SUN"}, {Dates: []string{"2027-01-01"}}}
	check(t, sim.signUp("acme", spec.Spec{At: []string{"0 9 1 * *"}, Zone: "America/New_York", Except: closed, Roll: "forward", Nth: 3}))
	if _, slots, err := sim.status(ctx, "acme"); err != nil || len(slots) != 5 || slots[4].Format("Jan 2 15:04") != "May 5 13:00" {
		t.Errorf("the next five slots are %v: %v", slots, err)
	}
	sim.during = failing("Feb 3")
	sim.until("Feb 20 00h")
	if state, _, err := sim.status(ctx, "acme"); err != nil || state.GaveUp != 1 || state.Succeeded.Month() != time.January {
		t.Errorf("after February's failures: %+v, %v", state, err)
	}
	check(t, sim.runNow(ctx, "acme"))
	sim.until("Mar 1 00h")
	check(t, sim.pause(ctx, "acme"))
	sim.until("Mar 20 00h")
	check(t, sim.resume(ctx, "acme"))
	sim.until("May 1 00h")
	sim.expect("Jan 6 14h #1 on Jan 6 14h", "Feb 3 14h #1 on Feb 3 14h", "Feb 3 14h #2 on Feb 3 15h", "Feb 3 14h #3 on Feb 4 15h", "Feb 3 14h #4 on Feb 7 15h",
		"Feb 20 00h #1 on Feb 20 00h", "Apr 5 13h #1 on Apr 5 13h")
}

func TestABadSpecIsRefusedWithItsFields(t *testing.T) {
	sim, bad := simulate(t), spec.Spec{At: []string{"0 25 * * *"}, Zone: "Mars"}
	check(t, sim.signUp("acme", at("0 9 1 1 *")))
	for _, err := range []error{sim.signUp("other", bad), sim.edit(t.Context(), "acme", bad)} {
		if faults, _ := errors.AsType[spec.ErrorList](err); len(faults) != 2 || faults[0].Path != "zone" || faults[1].Path != "at[0]" {
			t.Errorf("got %v", err)
		}
	}
	sim.until("Jan 2 00h")
	sim.expect("Jan 1 09h #1 on Jan 1 09h")
}

func TestResumingErasesNoRetry(t *testing.T) {
	for _, paused := range []bool{false, true} {
		sim, ctx := simulate(t), t.Context()
		check(t, sim.signUp("acme", at("0 9 1 * *")))
		sim.during = failing("Jan")
		sim.until("Jan 1 12h")
		if paused {
			check(t, sim.pause(ctx, "acme"))
			if err := sim.runNow(ctx, "acme"); !errors.Is(err, errPaused) {
				t.Errorf("runNow in a pause: %v", err)
			}
		}
		check(t, sim.resume(ctx, "acme"))
		sim.until("Jan 3 00h")
		sim.expect("Jan 1 09h #1 on Jan 1 09h", "Jan 1 09h #2 on Jan 1 10h", "Jan 1 09h #3 on Jan 2 10h")
	}
}

func TestAnEditCountsFromItsOwnTime(t *testing.T) {
	sim := simulate(t)
	check(t, sim.signUp("acme", at("0 0 1 12 *")))
	sim.until("Jan 5 08h")
	check(t, sim.edit(t.Context(), "acme", at("0 9 * * *")))
	sim.clock = sim.clock.Add(2 * time.Hour) // the workers are behind
	sim.until("Jan 6 10h")
	sim.expect("Jan 5 09h #1 on Jan 5 10h", "Jan 6 09h #1 on Jan 6 09h")
}

func TestChangesDuringAnAttemptAreKept(t *testing.T) {
	sim, ctx := simulate(t), t.Context()
	check(t, sim.signUp("acme", at("0 9 1 * *")))
	sim.during = func(attempt string) error {
		if err := sim.runNow(ctx, "acme"); !errors.Is(err, errRunning) {
			t.Errorf("runNow in an attempt: %v", err)
		}
		check(t, errors.Join(sim.pause(ctx, "acme"), sim.resume(ctx, "acme"), sim.edit(ctx, "acme", at("0 7 2 * *"))))
		if strings.HasPrefix(attempt, "Jan 1 09h #1") {
			panic("out of range")
		}
		return nil
	}
	sim.until("Feb 1 12h")
	sim.expect("Jan 1 09h #1 on Jan 1 09h", "Jan 1 09h #2 on Jan 1 10h", "Jan 2 07h #1 on Jan 2 07h")
}

func TestTheFirstMonthIsBilled(t *testing.T) {
	sim := simulate(t)
	signedUp := sim.clock.Add(9*time.Hour + 700*time.Millisecond)
	sim.clock = signedUp.Add(5 * time.Second)
	check(t, sim.create(t.Context(), "acme", at("DTSTART:20270101T090000Z RRULE:FREQ=MONTHLY"), signedUp))
	sim.until("Feb 2 00h")
	sim.expect("Jan 1 09h #1 on Jan 1 09h", "Feb 1 09h #1 on Feb 1 09h")
}

func TestOnlyTheRowsOwnJobFollowsItsPlan(t *testing.T) {
	sim, ctx := simulate(t), t.Context()
	check(t, sim.signUp("acme", at("0 9 1 * *")))
	old := &river.Job[planArgs]{JobRow: &rivertype.JobRow{ID: sim.jobID()}, Args: planArgs{"acme"}}
	check(t, errors.Join(sim.remove(ctx, "acme"), sim.signUp("acme", at("0 9 1 * *"))))
	sim.during = func(string) error {
		sim.during = failing("")
		if err := sim.Work(ctx, old); err != nil {
			t.Errorf("the old job goes on: %v", err)
		}
		if err := sim.remove(ctx, "acme"); !errors.Is(err, errRunning) {
			t.Errorf("remove in an attempt: %v", err)
		}
		return nil
	}
	sim.until("Jan 2 00h")
	sim.expect("Jan 1 09h #1 on Jan 1 09h")
	check(t, sim.remove(ctx, "acme"))
	for _, customer := range []string{"acme", "nobody"} {
		if err := sim.remove(ctx, customer); !errors.Is(err, sql.ErrNoRows) {
			t.Errorf("removing %s, who isn't there: %v", customer, err)
		}
	}
}
