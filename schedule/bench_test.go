package schedule_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/schedule"
)

func BenchmarkStep(b *testing.B) {
	plan := schedule.Plan{Series: hourly}
	s := must(plan.Step(schedule.State{}, t0)).State
	for b.Loop() {
		_, _ = plan.Step(s, t0.Add(minute))
	}
}

// Every job has a backlog, so this times the runner's own work, without any waiting.
func BenchmarkRunner(b *testing.B) {
	for _, jobs := range []int{10, 1000, 100_000} {
		b.Run(fmt.Sprint(jobs), func(b *testing.B) {
			var r schedule.Runner
			var runs atomic.Int64
			done := make(chan struct{})
			plan := schedule.Plan{Series: cron.MustParse("* * * * * *"), CatchUp: schedule.CatchUpAll, OwedFrom: t0}
			for i := range jobs {
				check(b, r.Set(fmt.Sprint(i), plan, func(context.Context, time.Time) error {
					if runs.Add(1) == int64(b.N) {
						close(done)
					}
					return nil
				}))
			}
			b.ResetTimer()
			stop := start(b, &r)
			<-done
			b.StopTimer()
			_ = stop() // the context's error
		})
	}
}
