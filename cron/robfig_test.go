package cron_test

import (
	"encoding"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	robfig "github.com/robfig/cron/v3"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/cron"
)

// robfigParse returns nil for what robfig refuses or panics on.
func robfigParse(expr string) (s robfig.Schedule) {
	defer func() { _ = recover() }()
	s, _ = robfig.ParseStandard(expr)
	return s
}

func TestKubernetesMatchesRobfig(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	pick := func(choices string) string { c := strings.Split(choices, "|"); return c[rng.IntN(len(c))] }
	const common = "*|*|*|*|?|*/2|*/1|*/5|1|2|2|3|1-4|2-6/2|3/2|1,5|*,2|+2|*-3|1,|"
	zones := []*time.Location{time.UTC, systemZone("America/New_York"), systemZone("Europe/Berlin"), systemZone("Asia/Kolkata")}
	accepted, refused := 0, 0
	for range 2000 {
		expr := pick("|||TZ=Europe/London |CRON_TZ=Australia/Sydney |TZ=Local |TZ= |TZ=Nowhere ")
		if rng.IntN(20) == 0 {
			expr += pick("@daily|@hourly|@weekly|@monthly|@yearly|@annually|@midnight|@reboot|")
		} else {
			expr += strings.Join([]string{
				pick(common + "0|30|59|60|H"), pick(common + "0|23|22-2"), pick(common + "28|31|L"),
				pick(common + "mar|OCT-Nov|January"), pick(common + "0|SUN|mon-fri|7|5#1"),
			}, " ")
		}
		theirs := robfigParse(expr)
		ours, err := cron.Parse(expr, cron.WithDialect(cron.Kubernetes))
		if (theirs == nil) != (err != nil) {
			t.Fatalf("%q: robfig gives %v, and we give %v", expr, theirs, err)
		}
		if err != nil {
			refused++
			continue
		}
		accepted++
		adapted := cron.FromSchedule(theirs)
		ref := at(pick("2026-03-08T05:00:00Z|2026-03-29T00:00:00Z|2026-10-24T23:00:00Z|2026-11-01T04:00:00Z|2031-07-04T09:10:11.5Z")).In(zones[rng.IntN(len(zones))])
		for range 4 {
			want := theirs.Next(ref)
			if want.IsZero() { // robfig gives up after five years
				break
			}
			if got := ours.Next(ref); !got.Equal(want) || adapted.UntilNext(ref) != want.Sub(ref) {
				t.Fatalf("%q after %v: got %v and %v, want %v", expr, ref, got, adapted.UntilNext(ref), want)
			}
			ref = want
		}
	}
	if accepted < 500 || refused < 500 {
		t.Errorf("only %d accepted and %d refused", accepted, refused)
	}
}

func TestConstantDelayCountsFromTheEpoch(t *testing.T) {
	ref := at("2026-01-01T00:20:00Z")
	for _, s := range []intervalok.Series{
		cron.FromSchedule(robfig.Every(time.Hour)),
		cron.FromSchedule(&robfig.ConstantDelaySchedule{Delay: time.Hour}),
		cron.MustParse("@every 1h", cron.WithDialect(cron.Kubernetes)),
	} {
		if s.UntilNext(ref) != 40*time.Minute || s.SincePrev(ref) != 20*time.Minute {
			t.Errorf("got %v and %v", s.UntilNext(ref), s.SincePrev(ref))
		}
	}
}

// opaque hides all but Next, and counts the calls.
type opaque struct {
	inner robfig.Schedule
	calls int
}

func (o *opaque) Next(t time.Time) time.Time { o.calls++; return o.inner.Next(t) }

func TestSincePrevOverNextAlone(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for _, expr := range []string{"* * * * *", "* 9 1 1 *", "0 0 29 2 *", "0 0 30 2 *", "@every 3ns", "0 0 0 1 1 * 1971"} {
		want := cron.MustParse(expr)
		for i := range 50 {
			ref := time.Unix(1.7e9+rng.Int64N(1e8), rng.Int64N(1e9)).UTC()
			if i%2 == 0 && !want.Next(ref).IsZero() {
				ref = want.Next(ref)
			}
			hidden := &opaque{inner: want}
			if got := cron.FromSchedule(hidden).SincePrev(ref); got != want.SincePrev(ref) || hidden.calls > 130 {
				t.Fatalf("%s at %v: got %v in %d calls, want %v", expr, ref, got, hidden.calls, want.SincePrev(ref))
			}
		}
	}
}

func TestAdaptedSchedulesHaveNoText(t *testing.T) {
	if m, ok := cron.FromSchedule(robfigParse("@daily")).(encoding.TextMarshaler); ok {
		t.Errorf("it would be stored as %s", must(m.MarshalText()))
	}
}

func TestParser(t *testing.T) {
	var p robfig.ScheduleParser = cron.NewParser(cron.WithDialect(cron.Quartz))
	if s, err := p.Parse("0 0 12 ? * 1"); err != nil || s.Next(at("2026-01-01T00:00:00Z")).Weekday() != time.Sunday {
		t.Errorf("got %v, %v", s, err)
	}
	if s, err := p.Parse("nonsense"); s != nil || err == nil {
		t.Errorf("got %v, %v", s, err)
	}
}
