package integration

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-co-op/gocron/v2"
	robfig "github.com/robfig/cron/v3"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/schedule"
)

// These test what the README and docs/switching.md say of the runner beside robfig/cron and gocron.

// A host runs a job on the hour, for some time.
type host func(t *testing.T, d time.Duration, job func() error)

func underRobfig(_ *testing.T, d time.Duration, job func() error) {
	c := robfig.New()
	must(c.AddFunc("TZ=UTC @hourly", func() { _ = job() }))
	defer started(c)()
	time.Sleep(d)
}

func underGocron(t *testing.T, d time.Duration, job func() error) {
	s := must(gocron.NewScheduler())
	must(s.NewJob(gocron.CronJob("TZ=UTC @hourly", false), gocron.NewTask(job)))
	s.Start()
	time.Sleep(d)
	check(t, s.Shutdown())
}

func underARunner(store schedule.Store) host {
	return func(t *testing.T, d time.Duration, job func() error) {
		ctx, cancel := context.WithTimeout(t.Context(), d)
		defer cancel()
		r := schedule.Runner{Store: store, Notify: func(string, schedule.Event) {}}
		plan := schedule.Plan{Series: cron.MustParse("TZ=UTC @hourly"), Retry: must(backoff.ParsePolicy("5m"))}
		check(t, r.Set("job", plan, func(context.Context, time.Time) error { return job() }))
		_ = r.Run(ctx)
	}
}

func TestARestartAndAFailure(t *testing.T) {
	dir := must(schedule.OpenDir(t.TempDir()))
	defer dir.Close()
	for name, tt := range map[string]struct {
		run  host
		want string
	}{"robfig": {underRobfig, "[3600 10800]"}, "gocron": {underGocron, "[3600 10800]"}, "ours": {underARunner(dir), "[3600 3900 7800 10800]"}} {
		synctest.Test(t, func(t *testing.T) {
			l := &timeline{start: time.Now()}
			failsAtFirst := func() error {
				l.note()
				if time.Since(l.start) == time.Hour {
					return errBoom
				}
				return nil
			}
			tt.run(t, 110*time.Minute, failsAtFirst)
			time.Sleep(20 * time.Minute)
			tt.run(t, time.Hour, failsAtFirst)
			if got := fmt.Sprint(l.seconds); got != tt.want {
				t.Errorf("%s ran at %s", name, got)
			}
		})
	}
}

// askedAhead answers its first question as if the clock were two hours ahead.
type askedAhead struct {
	robfig.Schedule
	asked bool
}

func (s *askedAhead) Next(t time.Time) time.Time {
	if !s.asked {
		s.asked, t = true, t.Add(2*time.Hour)
	}
	return s.Schedule.Next(t)
}

// Neither clock can be set, so each library is left with what it had worked out before the step.
func TestAClockThatWasTwoHoursAhead(t *testing.T) {
	dir := must(schedule.OpenDir(t.TempDir()))
	defer dir.Close()
	synctest.Test(t, func(t *testing.T) {
		hourly := cron.MustParse("TZ=UTC @hourly")
		theirs, ours := &timeline{start: time.Now()}, &timeline{start: time.Now()}
		c := robfig.New()
		c.Schedule(&askedAhead{Schedule: hourly}, robfig.FuncJob(theirs.note))
		stop := started(c)
		before := must(schedule.Plan{Series: hourly}.Step(schedule.State{}, time.Now().Add(2*time.Hour)))
		check(t, dir.Save(t.Context(), "job", before.State))
		underARunner(dir)(t, 190*time.Minute, func() error { ours.note(); return nil })
		stop()
		if got := fmt.Sprint(theirs.seconds, ours.seconds); got != "[10800] [3600 7200 10800]" {
			t.Errorf("robfig and the runner ran at %s", got)
		}
	})
}

func TestAJobThatBehavesAsUnderRobfig(t *testing.T) {
	got := hosted(t, func(ctx context.Context, job func(context.Context)) {
		when, r := cron.MustParse("* * * * *"), schedule.Runner{Drain: time.Hour, Notify: func(string, schedule.Event) {}}
		plan := schedule.Plan{
			Series:      when,
			MaxAttempts: 1,                    // no retries
			CatchUp:     schedule.CatchUpNone, // skip the slots that pass while the job runs
		}
		check(t, r.Set("job", plan, func(ctx context.Context, _ time.Time) error { job(ctx); panic("oh") }))
		_ = r.Run(ctx)
	})
	if got != "[60 180 250]" {
		t.Errorf("ran at %s", got)
	}
}
