package schedule_test

import (
	"testing"

	"github.com/intervalok/intervalok/schedule"
)

func BenchmarkStep(b *testing.B) {
	plan := schedule.Plan{Series: hourly}
	s := must(plan.Step(schedule.State{}, t0)).State
	for b.Loop() {
		_, _ = plan.Step(s, t0.Add(minute))
	}
}
