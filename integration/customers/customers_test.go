package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/intervalok/intervalok/spec"
)

func TestMain(m *testing.M) {
	if os.Getenv("CUSTOMERS_WORKER") != "" {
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

type worker struct {
	cmd *exec.Cmd
	in  io.Writer
	out *bufio.Scanner
}

func startWorker(t *testing.T, path string) *worker {
	cmd := exec.Command(os.Args[0], path)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CUSTOMERS_WORKER=1"), os.Stderr
	in, errIn := cmd.StdinPipe()
	out, errOut := cmd.StdoutPipe()
	check(t, errors.Join(errIn, errOut, cmd.Start()))
	t.Cleanup(func() { in.Close(); _ = cmd.Wait() })
	return &worker{cmd, in, bufio.NewScanner(out)}
}

// tick has the worker do what is due, and reports whether it is still alive. answer
// says how each attempt goes: "ok", "fail" or "crash".
func (w *worker) tick(now time.Time, answer func(attempt string) string) bool {
	fmt.Fprintln(w.in, now.Format(time.RFC3339))
	for w.out.Scan() {
		if w.out.Text() == "idle" {
			return true
		}
		result := answer(w.out.Text())
		if result == "crash" {
			_ = w.cmd.Process.Kill()
			return false
		}
		fmt.Fprintln(w.in, result)
	}
	return false
}

func TestFourMonthsWithTwoWorkersAndACrash(t *testing.T) {
	path := filepath.Join(t.TempDir(), "plans.db")
	s, err := open(path)
	check(t, err)
	defer s.Close()
	start := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

	var fields []string
	faults, _ := errors.AsType[spec.ErrorList](s.create("bad", spec.Spec{At: []string{"0 25 * * *"}, Zone: "Mars"}, start))
	for _, fault := range faults {
		fields = append(fields, fault.Path)
	}
	if !slices.Equal(fields, []string{"zone", "at[0]"}) {
		t.Errorf("the fields at fault are %v", fields)
	}
	closed := []spec.Window{{Days: "0 0 * * SAT,SUN"}, {Dates: []string{"2027-01-01"}}}
	check(t, s.create("billing", spec.Spec{At: []string{"0 9 1 * *"}, Zone: "America/New_York", Except: closed, Roll: "forward", Nth: 3}, start))
	check(t, s.create("report", spec.Spec{At: []string{"0 8 15 * *"}, Zone: "Europe/Berlin"}, start))
	check(t, s.create("trial", spec.Spec{At: []string{"DTSTART:20270110T120000Z"}}, start))
	const dailies = 10 // enough for the workers to compete
	for i := range dailies {
		check(t, s.create(fmt.Sprint("daily", i), spec.Spec{At: []string{"0 2 * * *"}, Zone: "Europe/Berlin"}, start))
	}
	if _, runs, err := s.status("billing", start); err != nil || len(runs) != 5 || runs[0].Day() != 6 || runs[4].Format("Jan 2 15:04") != "May 5 13:00" {
		t.Errorf("the next five runs are %v: %v", runs, err)
	}

	var mu sync.Mutex
	var log []string
	daily, crashed := map[string]int{}, false
	workers := []*worker{startWorker(t, path), startWorker(t, path)}
	for now := start; now.Month() < time.May; now = now.Add(time.Hour) {
		switch now.Format("Jan 2 15") {
		case "Feb 1 00":
			check(t, s.setPaused("report", true))
		case "Feb 20 00":
			if state, _, err := s.status("billing", now); err != nil || state.GaveUp != 1 || state.Succeeded.Month() != time.January {
				t.Errorf("after February's failures: %+v, %v", state, err)
			}
			check(t, s.runNow("billing", now))
		case "Mar 20 00":
			check(t, s.resume("report", now))
		}
		var both sync.WaitGroup
		alive := make([]bool, len(workers))
		for i, w := range workers {
			both.Go(func() {
				alive[i] = w.tick(now, func(attempt string) string {
					mu.Lock()
					defer mu.Unlock()
					if strings.HasPrefix(attempt, "daily") {
						daily[attempt]++
						return "ok"
					}
					log = append(log, now.Format("Jan 2 15h: ")+attempt)
					switch {
					case strings.HasPrefix(attempt, "billing 2027-02-03"):
						return "fail"
					case strings.HasPrefix(attempt, "billing 2027-03") && !crashed:
						crashed = true
						return "crash"
					}
					return "ok"
				})
			})
		}
		both.Wait()
		if i := slices.Index(alive, false); i >= 0 {
			workers[i] = startWorker(t, path)
		}
	}

	want := `Jan 6 14h: billing 2027-01-06T14:00:00Z 1
Jan 10 12h: trial 2027-01-10T12:00:00Z 1
Jan 15 07h: report 2027-01-15T07:00:00Z 1
Feb 3 14h: billing 2027-02-03T14:00:00Z 1
Feb 3 15h: billing 2027-02-03T14:00:00Z 2
Feb 4 15h: billing 2027-02-03T14:00:00Z 3
Feb 7 15h: billing 2027-02-03T14:00:00Z 4
Feb 20 00h: billing 2027-02-20T00:00:00Z 1
Mar 3 14h: billing 2027-03-03T14:00:00Z 1
Mar 3 15h: billing 2027-03-03T14:00:00Z 1
Apr 5 13h: billing 2027-04-05T13:00:00Z 1
Apr 15 06h: report 2027-04-15T06:00:00Z 1`
	if got := strings.Join(log, "\n"); got != want {
		t.Errorf("the attempts were\n%s", got)
	}
	for attempt, n := range daily {
		if n != 1 {
			t.Errorf("%s ran %d times", attempt, n)
		}
	}
	if len(daily) != dailies*120 {
		t.Errorf("%d daily runs in 120 days", len(daily))
	}
	if state, _, err := s.status("billing", start); err != nil || state.GaveUp != 0 || state.Succeeded.Month() != time.April {
		t.Errorf("in the end: %+v, %v", state, err)
	}
}
