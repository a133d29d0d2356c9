package integration

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-co-op/gocron/v2"
	robfig "github.com/robfig/cron/v3"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/jitter"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var berlin = must(time.LoadLocation("Europe/Berlin"))

// expectRuns lets a host run through 2026 in fake time, and checks its runs on
// the two days when Berlin's clocks change.
func expectRuns(t *testing.T, want []string, host func(t *testing.T, job func()) (stop func())) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(time.Date(2026, 1, 1, 0, 0, 0, 0, berlin)))
		var mu sync.Mutex
		var runs []string
		total := 0
		stop := host(t, func() {
			mu.Lock()
			defer mu.Unlock()
			total++
			if now := time.Now().In(berlin); now.YearDay() == 88 || now.YearDay() == 298 {
				runs = append(runs, now.Format("Jan 2 15:04 MST"))
			}
		})
		time.Sleep(365 * 24 * time.Hour)
		stop()
		mu.Lock()
		defer mu.Unlock()
		if !slices.Equal(runs, want) || total != 365 {
			t.Errorf("%d runs, with %v on the two days; want 365, with %v", total, runs, want)
		}
	})
}

var onceOnBothDays = []string{"Mar 29 03:00 CEST", "Oct 25 02:30 CEST"}

func started(c *robfig.Cron) (stop func()) {
	c.Start()
	return func() { <-c.Stop().Done() }
}

func TestRobfigAloneSkipsAndDoubles(t *testing.T) {
	expectRuns(t, []string{"Oct 25 02:30 CEST", "Oct 25 02:30 CET"}, func(t *testing.T, job func()) func() {
		c := robfig.New()
		_, err := c.AddFunc("CRON_TZ=Europe/Berlin 30 2 * * *", job)
		check(t, err)
		return started(c)
	})
}

func TestRobfigWithOurParser(t *testing.T) {
	expectRuns(t, onceOnBothDays, func(t *testing.T, job func()) func() {
		c := robfig.New(robfig.WithParser(cron.NewParser()))
		_, err := c.AddFunc("CRON_TZ=Europe/Berlin 30 2 * * *", job)
		check(t, err)
		return started(c)
	})
}

func TestRobfigWithASeries(t *testing.T) {
	expectRuns(t, onceOnBothDays, func(_ *testing.T, job func()) func() {
		c, host := robfig.New(), "web-1"
		nightly := cron.MustParse("CRON_TZ=Europe/Berlin 30 2 * * *")
		spread := intervalok.Offset(nightly, jitter.Splay(host, time.Minute))
		c.Schedule(intervalok.AsSchedule(spread), robfig.FuncJob(job))
		return started(c)
	})
}

type ourCron struct{ *cron.Schedule }

func (c *ourCron) IsValid(expr string, loc *time.Location, now time.Time) (err error) {
	if c.Schedule, err = cron.Parse(expr, cron.WithLocation(loc)); err == nil && c.Next(now).IsZero() {
		return gocron.ErrCronJobInvalid
	}
	return err
}

func TestGocron(t *testing.T) {
	expectRuns(t, onceOnBothDays, func(t *testing.T, job func()) func() {
		s := must(gocron.NewScheduler(gocron.WithLocation(berlin)))
		_, err := s.NewJob(gocron.CronJob("30 2 * * *", false), gocron.NewTask(job),
			gocron.WithCronImplementation(new(ourCron)))
		check(t, err)
		s.Start()
		return func() { check(t, s.Shutdown()) }
	})
}

func TestGocronsLimits(t *testing.T) {
	for _, tt := range []struct {
		expr  string
		lasts time.Duration
		runs  int32 // the schedule has 4, 20 and 0
	}{{"30 * * * *", 4 * time.Hour, 3}, {"@every 500ms", 10*time.Second + time.Millisecond, 10}, {"0 0 30 2 *", time.Hour, 0}} {
		synctest.Test(t, func(t *testing.T) {
			time.Sleep(time.Until(time.Date(2026, 10, 25, 1, 0, 0, 0, berlin)))
			var runs atomic.Int32
			s := must(gocron.NewScheduler(gocron.WithLocation(berlin)))
			_, err := s.NewJob(gocron.CronJob(tt.expr, false), gocron.NewTask(func() { runs.Add(1) }), gocron.WithCronImplementation(new(ourCron)))
			s.Start()
			time.Sleep(tt.lasts)
			check(t, s.Shutdown())
			if errors.Is(err, gocron.ErrCronJobInvalid) != (tt.runs == 0) || runs.Load() != tt.runs {
				t.Errorf("%s: %d runs, %v", tt.expr, runs.Load(), err)
			}
		})
	}
}

// The README's comparison rests on these.
func TestWhereRobfigsSearchGoesWrong(t *testing.T) {
	for _, tt := range []struct{ expr, zone, ref, theirs, ours string }{
		{"0 12 * * SAT", "America/Santiago", "2023-09-02 13:00:00", "Sun 2023-09-03", "Sat 2023-09-09"},
		{"0 9 * * *", "Australia/Lord_Howe", "2023-09-30 09:00:00", "Mon 2023-10-02", "Sun 2023-10-01"},
		{"0 0 29 2 *", "UTC", "2096-03-01 00:00:00", "Mon 0001-01-01", "Fri 2104-02-29"},
	} {
		const layout = "Mon 2006-01-02"
		ref := must(time.ParseInLocation(time.DateTime, tt.ref, must(time.LoadLocation(tt.zone))))
		theirs, ours := must(robfig.ParseStandard(tt.expr)).Next(ref), cron.MustParse(tt.expr).Next(ref)
		if theirs.Format(layout) != tt.theirs || ours.Format(layout) != tt.ours {
			t.Errorf("%v: robfig gives %v, and we give %v", tt, theirs, ours)
		}
	}
}
