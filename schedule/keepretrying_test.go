package schedule_test

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/retry"
	"github.com/intervalok/intervalok/schedule"
)

func TestKeepRetryingProcessesABacklogInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		plan := schedule.Plan{Series: hourly, CatchUp: schedule.CatchUpAll, Retry: policy("1m"), KeepRetrying: true}
		saved := runFor(t, 90*minute, plan, new(journal).job(nil))
		time.Sleep(280 * minute)
		var j journal
		runFor(t, 30*minute, plan, func(_ context.Context, slot time.Time) error {
			j.note(slot, time.Now())
			if len(j) <= 5 {
				return errBoom
			}
			return nil
		}, schedule.WithState(saved))
		j = j[4:]
		j.expect(t, "02:00@06:14:00", "02:00@06:15:00", "03:00@06:15:00", "04:00@06:15:00", "05:00@06:15:00", "06:00@06:15:00")
	})
}

func TestKeepRetryingHoldsBackLaterSlots(t *testing.T) {
	minutely := cron.MustParse("* * * * *")
	for _, tt := range []struct {
		plan   schedule.Plan
		result error
		length time.Duration
		calls  int
	}{
		{schedule.Plan{Series: cron.MustParse("TZ=UTC 1 0 * * *"), Retry: policy("1m,5m,2h,1d,3d")}, errBoom, 100 * hour, 6},
		{schedule.Plan{Series: minutely, Retry: policy("none base=5m cap=1h")}, errBoom, 2 * hour, 5},
		{schedule.Plan{Series: minutely}, retry.After(errBoom, 30*minute), 31*minute - 1, 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			tt.plan.KeepRetrying = true
			var j journal
			if saved := runFor(t, tt.length, tt.plan, j.job(tt.result)); len(j) != tt.calls || saved.Retry.Attempt != tt.calls {
				t.Errorf("%v: got %v", tt.plan.Retry, j)
			}
		})
	}
}

func TestTheCatchUpRuleAppliesWhenTheRetriesEnd(t *testing.T) {
	for rule, want := range map[schedule.CatchUp]string{
		schedule.CatchUpLatest: "run 02:00 #1, missed 1", schedule.CatchUpNone: "wait 59m50s for 03:00 #1, missed 2", schedule.CatchUpAll: "run 01:00 #1, missed 0",
	} {
		plan, end := schedule.Plan{Series: hourly, Retry: policy("2h10s"), CatchUp: rule, KeepRetrying: true}, t0.Add(2*hour+10*time.Second)
		s, _ := plan.Record(must(plan.Step(schedule.State{Slot: t0.Add(-1)}, t0)).State, errBoom, t0)
		retried := must(plan.Step(stored(t, s), end))
		s, _ = plan.Record(retried.State, nil, end)
		if got := fmt.Sprint(summary(retried), "; ", summary(must(plan.Step(s, end)))); got != "run 00:00 #2, missed 0; "+want {
			t.Errorf("%v: %s", rule, got)
		}
	}
}

func TestLatenessEndsNoSlotThatKeepsRetrying(t *testing.T) {
	plan := schedule.Plan{Series: hourly, MaxLateness: minute, KeepRetrying: true}
	if got := summary(must(plan.Step(schedule.State{Slot: t0, Running: true}, t0.Add(5*hour)))); got != "run 00:00 #1, missed 0" {
		t.Error(got)
	}
}

func TestABackoffInTheSeriesOverrulesKeepRetrying(t *testing.T) {
	bi := policy("1m").New()
	bi.NextAt(t0)
	plan := schedule.Plan{Series: intervalok.Earliest(hourly, bi), KeepRetrying: true}
	if _, e := plan.Record(schedule.State{Slot: t0, Running: true}, errBoom, t0); e.Kind != schedule.Retrying || !e.RetryAt.Equal(t0.Add(minute)) {
		t.Error(e)
	}
}
