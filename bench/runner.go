package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/intervalok/intervalok/schedule"
)

// Each trial of a scheduler has a process of its own, so that its processor time and memory are
// its own. "bench trial KIND LIBRARY JOBS" runs one, and prints its figure.

var trials = map[string]func(library string, jobs int) float64{
	"cpu": cpuPerRun, "memory": waitingMemory, "lateness": medianLateness, "edit": addAndRemove, "dir": runsWithADir,
}

func runTrial(args []string) { fmt.Println(trials[args[0]](args[1], must(strconv.Atoi(args[2])))) }

func trial(kind, library string, jobs int) float64 {
	cmd := exec.Command(must(os.Executable()), "trial", kind, library, strconv.Itoa(jobs))
	cmd.Stderr = os.Stderr
	return must(strconv.ParseFloat(strings.TrimSpace(string(must(cmd.Output()))), 64))
}

func runnerTable() {
	fmt.Printf("| | Jobs | %s | The best peer's, over ours |\n|---|---|---|---|---|---|---|\n", strings.Join(runnerNames, " | "))
	megabytes := func(bytes float64) string { return fmt.Sprintf("%.3g MB", bytes/1e6) }
	for _, row := range []struct {
		kind, title string
		unit        func(float64) string
	}{
		{"cpu", "Processor time for each run", duration}, {"memory", "Memory while they wait", megabytes},
		{"lateness", "Median lateness, all due at once", duration}, {"edit", "Adding and removing a job", duration},
	} {
		for _, jobs := range []int{10, 1000, 100_000} {
			figures, cells := make([]float64, len(runnerNames)), ""
			var all sync.WaitGroup
			for i, library := range runnerNames {
				all.Go(func() { figures[i] = trial(row.kind, library, jobs) })
				if row.kind != "cpu" || jobs > 1000 { // those that are nearly idle may share the machine
					all.Wait()
				}
			}
			all.Wait()
			for _, figure := range figures {
				cells += row.unit(figure) + " | "
			}
			fmt.Printf("| %s | %d | %s%s |\n", row.title, jobs, cells, times(slices.Min(figures[1:])/figures[0]))
		}
	}
	for _, jobs := range []int{1, 100} {
		fmt.Printf("\nWith a Dir and %d jobs that are always due: %.0f runs a second\n", jobs, trial("dir", "intervalok", jobs))
	}
}

// startJobs runs some jobs, and waits until the scheduler has settled.
func startJobs(r jobRunner, jobs int, expr func(i int) string, job func()) {
	for i := range jobs {
		r.add("job"+strconv.Itoa(i), expr(i), job)
	}
	r.start()
	r.add("last", yearly(0), job)() // a peer takes this only when it has started
	time.Sleep(time.Second)
}

func yearly(i int) string { return fmt.Sprintf("%d %d 0 29 2 *", i%60, i/60%60) }

// cpuPerRun spreads the jobs over the seconds of a minute.
func cpuPerRun(library string, jobs int) float64 {
	var runs atomic.Int64
	startJobs(newJobRunner(library, nil), jobs, func(i int) string { return fmt.Sprint(i*7%60, " * * * * *") }, func() { runs.Add(1) })
	runtime.GC()
	time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(1900 * time.Millisecond)))
	before, runsBefore := processorTime(), runs.Load()
	time.Sleep(30 * time.Second)
	return float64(processorTime()-before) / float64(runs.Load()-runsBefore)
}

func waitingMemory(library string, jobs int) float64 {
	inUse := func() float64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&m)
		return float64(m.HeapAlloc + m.StackInuse)
	}
	before, r := inUse(), newJobRunner(library, nil)
	startJobs(r, jobs, yearly, func() {})
	defer runtime.KeepAlive(r)
	return inUse() - before
}

func medianLateness(library string, jobs int) float64 {
	const rounds = 3
	seconds := 1
	if jobs > 1000 {
		seconds = 5
	}
	period, late := time.Duration(seconds)*time.Second, make([]time.Duration, rounds*jobs)
	var counting atomic.Bool
	var begun, done atomic.Int64
	startJobs(newJobRunner(library, nil), jobs, func(int) string { return fmt.Sprintf("*/%d * * * * *", seconds) }, func() {
		now := time.Now()
		if !counting.Load() {
			return
		}
		if n := int(begun.Add(1)); n <= len(late) {
			late[n-1] = now.Sub(now.Truncate(period))
			done.Add(1)
		}
	})
	time.Sleep(time.Until(time.Now().Truncate(period).Add(period + period*9/10)))
	counting.Store(true)
	for int(done.Load()) < len(late) {
		time.Sleep(period)
	}
	slices.Sort(late)
	return float64(late[len(late)/2])
}

// addAndRemove counts processor time, if that is more than the time that the calls take,
// so that work which a scheduler leaves to another goroutine is paid for.
func addAndRemove(library string, jobs int) float64 {
	r := newJobRunner(library, nil)
	startJobs(r, jobs, yearly, func() {})
	n, start, before := 0, time.Now(), processorTime()
	for ; time.Since(start) < time.Second; n++ {
		r.add("extra"+strconv.Itoa(n), yearly(n), func() {})()
	}
	return float64(max(time.Since(start), processorTime()-before)) / float64(n)
}

func runsWithADir(library string, jobs int) float64 {
	path := must(os.MkdirTemp("", "states"))
	defer os.RemoveAll(path)
	dir := must(schedule.OpenDir(path))
	var runs atomic.Int64
	startJobs(newJobRunner(library, dir), jobs, func(int) string { return "@every 1us" }, func() { runs.Add(1) })
	before := runs.Load()
	time.Sleep(3 * time.Second)
	return float64(runs.Load()-before) / 3
}
