package main

import (
	"fmt"
	"runtime"
	"sync"

	"github.com/intervalok/intervalok/cron"
)

func liveHeap() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc)
}

// scaleTable asks every schedule of a large fleet for its next occurrence.
func scaleTable() {
	zones := []string{"UTC", "America/New_York", "Europe/Berlin", "Asia/Kolkata", "Australia/Sydney", "America/Santiago", "Africa/Cairo"}
	refs := settings[0].references()
	sweep := func(fleet []*cron.Schedule) {
		for i, s := range fleet {
			if s.Next(refs[i%len(refs)]).IsZero() {
				panic("no occurrence")
			}
		}
	}
	fmt.Println("| Schedules | Bytes each | `Next` on one core | On two cores | Speed-up |\n|---|---|---|---|---|")
	for _, n := range []int{100_000, 1_000_000} {
		fleet := make([]*cron.Schedule, n)
		before := liveHeap()
		for i := range fleet {
			fleet[i] = cron.MustParse("CRON_TZ=" + zones[i%len(zones)] + " " + expressions[i%len(expressions)].text)
		}
		bytes := (liveHeap() - before) / float64(n)
		r := race(
			contender{"one", n, func() { sweep(fleet) }},
			contender{"two", n, func() {
				var wg sync.WaitGroup
				wg.Go(func() { sweep(fleet[:n/2]) })
				wg.Go(func() { sweep(fleet[n/2:]) })
				wg.Wait()
			}})
		fmt.Printf("| %d | %.0f | %s | %s | %s |\n", n, bytes, duration(r[0].ns), duration(r[1].ns), times(r[0].ns/r[1].ns))
	}
}
