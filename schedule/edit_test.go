package schedule_test

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/jitter"
	"github.com/intervalok/intervalok/schedule"
	"github.com/intervalok/intervalok/window"
)

var catchUpRules = []schedule.CatchUp{schedule.CatchUpLatest, schedule.CatchUpNone, schedule.CatchUpAll}

// ran returns the stored state after the series' first slot from t0 has succeeded.
func ran(t *testing.T, series intervalok.Series) schedule.State {
	plan := schedule.Plan{Series: series}
	waiting := must(plan.Step(schedule.State{}, t0))
	s, _ := plan.Record(must(plan.Step(waiting.State, waiting.Slot)).State, nil, waiting.Slot)
	return stored(t, s)
}

func TestRestartAfterAnEdit(t *testing.T) {
	const day = 24 * hour
	monthly := cron.MustParse("0 9 1 * *")
	for _, tt := range []struct {
		before intervalok.Series
		after  string
		now    time.Duration
		want   string
	}{
		{monthly, "0 10 1 * *", 14 * day, "wait 418h0m0s for 10:00 #1, missed 0"},
		{monthly, "0 8 * * *", 14 * day, "wait 8h0m0s for 08:00 #1, missed 0"},
		{monthly, "0 10 1 * *", 31*day + 11*hour, "run 10:00 #1, missed 0"},
		{monthly, "0 8 * * *", 33 * day, "run 08:00 #1, missed 0"},
		{monthly, "0 10 1 * *", 31*day + 9*hour + 30*minute, "wait 30m0s for 10:00 #1, missed 1"},
		{monthly, "0 9 1 * *", 70 * day, "run 09:00 #1, missed 1"},
		{intervalok.At(t0.Add(hour)), "0 9 * * *", 14 * day, "wait 9h0m0s for 09:00 #1, missed 0"},
	} {
		plan := schedule.Plan{Series: cron.MustParse(tt.after)}
		step := must(plan.Step(ran(t, tt.before), t0.Add(tt.now)))
		if again := must(plan.Step(stored(t, step.State), t0.Add(tt.now))); summary(step) != tt.want || len(step.Events) != step.Missed || again.Missed != 0 {
			t.Errorf("%+v: got %s, %v, and then %s", tt, summary(step), step.Events, summary(again))
		}
	}
}

func TestANewSplayKeyDoublesNoRun(t *testing.T) {
	on := func(host int) intervalok.Series {
		return intervalok.Offset(cron.MustParse("0 2 * * *"), jitter.Splay(fmt.Sprint("pod-", host), hour))
	}
	for host := range 50 {
		if step := must(schedule.Plan{Series: on(host + 1)}.Step(ran(t, on(host)), t0.Add(12*hour))); step.Run || step.Missed != 0 {
			t.Fatalf("host %d: %s", host, summary(step))
		}
	}
}

func TestAnEditDoesNotEndAPendingRetry(t *testing.T) {
	plan := schedule.Plan{Series: cron.MustParse("0 0 * * *"), Retry: policy("none base=2h")}
	s, _ := plan.Record(must(plan.Step(schedule.State{Slot: t0.Add(-1)}, t0)).State, errBoom, t0)
	plan.Series = cron.MustParse("0 1 * * *")
	if got := summary(must(plan.Step(stored(t, s), t0.Add(2*hour)))); got != "run 00:00 #2, missed 0" {
		t.Error(got)
	}
}

// A liveSeries is one that a program replaces while a plan runs on it.
type liveSeries struct {
	atomic.Pointer[intervalok.Series]
}

func (l *liveSeries) set(s intervalok.Series)               { l.Store(&s) }
func (l *liveSeries) UntilNext(ref time.Time) time.Duration { return (*l.Load()).UntilNext(ref) }
func (l *liveSeries) SincePrev(ref time.Time) time.Duration { return (*l.Load()).SincePrev(ref) }

func TestALiveSeriesWakesRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, live := time.Now(), new(liveSeries)
		live.set(hourly)
		time.AfterFunc(10*minute+time.Second, func() {
			live.set(intervalok.Earliest(hourly, intervalok.At(start.Add(5*minute), start.Add(10*minute+5*time.Second), start.Add(20*minute))))
		})
		var j journal
		runFor(t, 61*minute, schedule.Plan{Series: live, CatchUp: schedule.CatchUpAll}, j.job(nil))
		j.expect(t, "00:10@00:10:30", "00:20@00:20:00", "01:00@01:00:00")
	})
}

func TestRunSavesTheSlotThatAnEditBroughtForward(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, live := time.Now(), new(liveSeries)
		live.set(hourly)
		time.AfterFunc(minute, func() { live.set(cron.MustParse("TZ=UTC 30 * * * *")) })
		if saved := runFor(t, 5*minute, schedule.Plan{Series: live}, new(journal).job(nil)); saved.Next.Sub(start) != 30*minute {
			t.Errorf("saved %+v", saved)
		}
	})
}

// passedOn is a user's own wrapper.
type passedOn struct{ intervalok.Series }

func (p passedOn) Rebuild(replace func(intervalok.Series) intervalok.Series) intervalok.Series {
	return passedOn{replace(p.Series)}
}

// wrappings are ways to pass a series on that leave its occurrences alone.
var wrappings = map[string]func(intervalok.Series) intervalok.Series{
	"plain":    func(s intervalok.Series) intervalok.Series { return s },
	"Earliest": func(s intervalok.Series) intervalok.Series { return intervalok.Earliest(intervalok.At(), s) },
	"Between":  func(s intervalok.Series) intervalok.Series { return intervalok.Between(s, time.Time{}, t0) },
	"Except": func(s intervalok.Series) intervalok.Series {
		return window.Except(s, window.Days(intervalok.At(t0), nil))
	},
	"RollBack": func(s intervalok.Series) intervalok.Series {
		return window.RollBack(s, window.Days(intervalok.At(t0), nil), nil)
	},
	"a user's": func(s intervalok.Series) intervalok.Series { return passedOn{s} },
	"Offset": func(s intervalok.Series) intervalok.Series {
		return intervalok.Offset(intervalok.Offset(s, hour), -hour)
	},
}

func TestABackoffInTheSeries(t *testing.T) {
	for _, tt := range []struct {
		name     string
		takes    time.Duration
		failures int
		want     []string
	}{
		{"an instant job", 0, 2, []string{"01:00@01:00:00", "01:01@01:01:00", "01:03@01:03:00"}},
		{"a short job", 10 * time.Second, 2, []string{"01:00@01:00:00", "01:01@01:01:10", "01:03@01:03:20"}},
		{"a job longer than the delay", 5 * minute, 2, []string{"01:00@01:00:00", "01:06@01:06:00", "01:13@01:13:00"}},
	} {
		for wrapping, wrap := range wrappings {
			for _, rule := range catchUpRules {
				for _, result := range []error{nil, errBoom} {
					synctest.Test(t, func(t *testing.T) {
						bi := policy("none base=1m").New()
						var j journal
						plan := schedule.Plan{Series: wrap(intervalok.Earliest(hourly, bi)), CatchUp: rule}
						runFor(t, 119*minute, plan, j.failing(bi, tt.takes, tt.failures, result), schedule.WithNotify(func(e schedule.Event) {
							if e.Kind == schedule.Missed {
								t.Error(e)
							}
						}))
						if !slices.Equal(j, tt.want) {
							t.Errorf("%s, %s, %v, returning %v: got %v", tt.name, wrapping, rule, result, j)
						}
					})
				}
			}
		}
	}
}

// failing returns a job that records its first failures in bi, and then resets it.
func (j *journal) failing(bi *backoff.BackoffInterval, takes time.Duration, failures int, result error) func(context.Context, time.Time) error {
	return func(_ context.Context, slot time.Time) error {
		j.note(slot, time.Now())
		time.Sleep(takes)
		if len(*j) > failures {
			bi.Reset()
			return nil
		}
		bi.Next()
		return result
	}
}

func TestASlotThatPassesDuringAFailedRunIsCaughtUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		bi := policy("none base=1m").New()
		var j journal
		runFor(t, 201*minute, schedule.Plan{Series: intervalok.Earliest(intervalok.Between(hourly, time.Time{}, time.Now().Add(3*hour)), bi, intervalok.At(t0))},
			j.failing(bi, 70*minute, 1, errBoom))
		j.expect(t, "01:00@01:00:00", "02:00@02:10:00")
	})
}

func TestABackoffsRetryIsOwedAcrossARestart(t *testing.T) {
	failed := backoff.State{Attempt: 1, Interval: 20 * minute, FailedAt: t0.Add(hour + minute)}
	plan := schedule.Plan{Series: intervalok.Earliest(hourly, failed)}
	waiting := must(plan.Step(ran(t, hourly), failed.FailedAt))
	if got := summary(waiting) + "; " + summary(must(plan.Step(stored(t, waiting.State), t0.Add(90*minute)))); got != "wait 20m0s for 01:21 #1, missed 0; run 01:21 #1, missed 0" {
		t.Error(got)
	}
}

func TestARetryIsOneSlotHoweverOftenItHasComeRound(t *testing.T) {
	for _, delay := range []time.Duration{0, 1, time.Millisecond, 7 * minute} {
		for _, rule := range catchUpRules {
			plan := schedule.Plan{Series: backoff.State{Attempt: 1, Interval: delay, FailedAt: t0}, CatchUp: rule}
			step := must(plan.Step(must(plan.Step(schedule.State{}, t0)).State, t0.Add(24*hour)))
			if tooLate := rule == schedule.CatchUpNone && delay == 7*minute; step.Run == tooLate || (step.Missed == 1) != tooLate || step.Missed > 1 {
				t.Errorf("a delay of %v under %v: %s", delay, rule, summary(step))
			}
		}
	}
}
