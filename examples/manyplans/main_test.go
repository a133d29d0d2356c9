package main

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/intervalok/intervalok/schedule"
)

func TestEverySlotRunsOnBoundedWorkers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute+900*time.Millisecond)
		defer cancel()
		var running atomic.Int32
		succeeded := 0
		drive(ctx, load(2000), func(context.Context, int, time.Time) error {
			defer running.Add(-1)
			if n := running.Add(1); n > workers {
				t.Errorf("%d jobs at once", n)
			}
			time.Sleep(100 * time.Millisecond)
			return nil
		}, func(e schedule.Event) {
			succeeded++
			if e.Kind != schedule.Succeeded {
				t.Error(e)
			}
		})
		if succeeded != 4000 {
			t.Errorf("%d runs", succeeded)
		}
	})
}

// BenchmarkMemory reports the live heap and stacks with every plan waiting.
func BenchmarkMemory(b *testing.B) {
	idle := func(context.Context, time.Time) error { return nil }
	for name, start := range map[string]func(context.Context, *sync.WaitGroup){
		"heap": func(ctx context.Context, wg *sync.WaitGroup) {
			q := load(plans)
			wg.Go(func() {
				drive(ctx, q, func(context.Context, int, time.Time) error { return nil }, func(schedule.Event) {})
			})
		},
		"goroutines": func(ctx context.Context, wg *sync.WaitGroup) {
			for _, e := range load(plans) {
				plan := e.plan()
				wg.Go(func() { _ = plan.Run(ctx, idle) })
			}
		},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				before := megabytes()
				ctx, cancel := context.WithCancel(b.Context())
				var wg sync.WaitGroup
				start(ctx, &wg)
				time.Sleep(3 * time.Second)
				b.ReportMetric(megabytes()-before, "MB")
				cancel()
				wg.Wait()
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

func megabytes() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc+m.StackInuse) / 1e6
}
