package main

import (
	"fmt"
	"runtime"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/internal/costly"
	"github.com/intervalok/intervalok/schedule"
	"github.com/intervalok/intervalok/spec"
	"github.com/intervalok/intervalok/window"
)

// timeOnce returns what one call takes, in nanoseconds and allocated bytes.
func timeOnce(f func()) (ns, bytes float64) {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	start := time.Now()
	f()
	ns = float64(time.Since(start))
	runtime.ReadMemStats(&after)
	return ns, float64(after.TotalAlloc - before.TotalAlloc)
}

// costlyRow times each operation on a spec once, and returns the slowest.
func costlyRow(s spec.Spec) (cells string, slowest, most float64) {
	from := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	var built *spec.Schedule
	var refused error
	for _, op := range []func(){
		func() { built, refused = s.Build() },
		func() { built.Next(from) },
		func() { built.Prev(from) },
		func() { // after a year of downtime
			_, _ = schedule.Plan{Series: built, Blackout: built.Except()}.Step(schedule.State{Slot: from.AddDate(-1, 0, 0)}, from)
		},
		func() { built.Describe() },
		func() { built.Warnings() },
		func() { built.Notes() },
	} {
		if refused != nil {
			cells += " refused |"
			continue
		}
		ns, bytes := timeOnce(op)
		cells, slowest, most = cells+" "+duration(ns)+" |", max(slowest, ns), max(most, bytes)
	}
	return cells, slowest, most
}

func costlyTable() {
	fmt.Println("| Spec | `Build` | `Next` | `Prev` | `Step` | `Describe` | `Warnings` | `Notes` | Most allocated |\n|---|---|---|---|---|---|---|---|---|")
	for _, c := range costly.Known() {
		cells, _, bytes := costlyRow(c.Spec)
		fmt.Printf("| %s |%s %.0f MB |\n", c.Name, cells, bytes/1e6)
	}
	const seeds = 100
	var worst string
	var slowest, most float64
	for seed := range uint64(seeds) {
		cells, ns, bytes := costlyRow(costly.Random(seed))
		most = max(most, bytes)
		if ns > slowest {
			worst, slowest = cells, ns
		}
	}
	fmt.Printf("| The slowest of %d generated specs |%s %.0f MB, of them all |\n", seeds, worst, most/1e6)

	even := window.Lasting(cron.MustParse("TZ=UTC */2 * * * * *"), time.Second)
	inner := window.During(cron.MustParse("TZ=UTC * * * * * *"), even)
	from := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	direct, _ := timeOnce(func() { window.Except(inner, even).UntilNext(from) })
	nested, _ := timeOnce(func() { window.Except(intervalok.Offset(inner, 0), even).UntilNext(from) })
	fmt.Printf("\nA filter that excludes all of another gives up after %s, and after %s with an `Offset` between them.\n", duration(direct), duration(nested))
}
