package schedule_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/intervalok/intervalok/schedule"
)

// Run's context ends at 01:01, a minute into the attempt, and the drain at 01:06.
func TestDrain(t *testing.T) {
	for _, tt := range []struct {
		takes    time.Duration
		result   error
		attempts int
		want     string
	}{
		{3 * minute, nil, 1, "1h3m0s [succeeded] running=false"},
		{3 * minute, errBoom, 2, "1h3m0s [retrying] running=false"},
		{3 * minute, errBoom, 1, "1h3m0s [gave up] running=false"},
		{hour, nil, 1, "1h6m0s [] running=true"},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 61*minute)
			defer cancel()
			start, plan := time.Now(), schedule.Plan{Series: hourly, MaxAttempts: tt.attempts, MaxCrashes: 1, Retry: policy("1ns")}
			var saved schedule.State
			var kinds []schedule.EventKind
			err := plan.Run(ctx, func(ctx context.Context, _ time.Time) error {
				select {
				case <-time.After(tt.takes):
					return tt.result
				case <-ctx.Done():
					return ctx.Err()
				}
			}, schedule.WithDrain(5*minute), schedule.WithSave(func(s schedule.State) error { saved = s; return nil }),
				schedule.WithNotify(func(e schedule.Event) { kinds = append(kinds, e.Kind) }))
			got := fmt.Sprintf("%v %v running=%t", time.Since(start), kinds, saved.Running)
			if got != tt.want || !errors.Is(err, context.DeadlineExceeded) || saved.Pending != saved.Running {
				t.Errorf("got %s, %v, %+v", got, err, saved)
			}
		})
	}
}

func TestADrainProlongsNoWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var j journal
		runFor(t, 90*minute, schedule.Plan{Series: hourly}, j.job(nil), schedule.WithDrain(hour))
		j.expect(t, "01:00@01:00:00")
	})
}

func TestNoAttemptStartsInADrain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		plan := schedule.Plan{Series: hourly, MaxCrashes: 1}
		var saved schedule.State
		var j journal
		err := plan.Run(ctx, j.job(nil), schedule.WithDrain(hour), schedule.WithSave(func(s schedule.State) error {
			saved = s
			if s.Running {
				cancel()
			}
			return nil
		}))
		if !errors.Is(err, context.Canceled) || j != nil {
			t.Errorf("got %v after %v", err, j)
		}
		runFor(t, minute, plan, j.job(nil), schedule.WithState(saved))
		j.expect(t, "01:00@01:00:00")
	})
}

func TestANegativeDrainIsRefused(t *testing.T) {
	if err := (schedule.Plan{Series: hourly}).Run(t.Context(), nil, schedule.WithDrain(-1)); fmt.Sprint(err) != "schedule: WithDrain(-1ns): must not be negative" {
		t.Error(err)
	}
}

func TestAJobThatReturnsItsContextsCauseWasCutShort(t *testing.T) {
	for _, drain := range []time.Duration{0, minute} {
		for _, cause := range []error{nil, errBoom} {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithTimeoutCause(t.Context(), 61*minute, cause)
				defer cancel()
				var saved schedule.State
				err := schedule.Plan{Series: hourly}.Run(ctx, func(ctx context.Context, _ time.Time) error {
					<-ctx.Done()
					return context.Cause(ctx)
				}, schedule.WithDrain(drain), schedule.WithSave(func(s schedule.State) error { saved = s; return nil }))
				if !saved.Running || saved.Retry.Attempt != 0 || !errors.Is(err, context.DeadlineExceeded) {
					t.Errorf("with a drain of %v and the cause %v: %v, %+v", drain, cause, err, saved)
				}
			})
		}
	}
}
