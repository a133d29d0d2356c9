package window_test

import (
	"testing"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/window"
)

var (
	t0          = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	berlin      = must(time.LoadLocation("Europe/Berlin"))
	everySecond = cron.MustParse("TZ=Europe/Berlin * * * * * *")
	officeHours = window.FromTo(cron.MustParse("TZ=Europe/Berlin 0 9 * * 1-5"), cron.MustParse("TZ=Europe/Berlin 0 17 * * *"))
	weekends    = window.Days(cron.MustParse("0 0 * * SAT,SUN"), berlin)
)

func TestTheZeroSetIsEmpty(t *testing.T) {
	var w window.Set
	if w.Contains(t0) || w.UntilInside(t0) != intervalok.Never || w.UntilOutside(t0) != 0 || w != window.Union(w, window.Lasting(everySecond, 0)) ||
		window.During(everySecond, w).UntilNext(t0) != intervalok.Never || window.RollBack(everySecond, w, nil).UntilNext(t0) != time.Second {
		t.Error("it isn't")
	}
}

func TestDaysReadsASeriesInItsOwnZone(t *testing.T) {
	if friday := time.Date(2026, 1, 2, 23, 0, 0, 0, berlin); weekends.UntilInside(friday.In(time.FixedZone("", 12*3600))) != time.Hour {
		t.Errorf("the weekend is %v away", weekends.UntilInside(friday))
	}
}

// The opening is known, but the search for a closing since then gives up.
func TestAWindowThatCannotTellLetsNothingThrough(t *testing.T) {
	allHidden := window.Except(everySecond, window.Lasting(everySecond, time.Second))
	open := window.FromTo(intervalok.At(t0.AddDate(-1, 0, 0)), allHidden)
	if next, ok := intervalok.Next(window.Except(intervalok.At(t0.Add(time.Hour)), open), t0); ok {
		t.Errorf("%v is inside a window that never closes", next)
	}
}

func TestADenseSeriesIsNotSteppedThrough(t *testing.T) {
	nanos, end := intervalok.Every(1, t0), t0.Add(7*day)
	if got := intervalok.Count(window.During(nanos, officeHours), t0, end); int64(got) != int64(40*time.Hour) {
		t.Errorf("counted %d", got)
	}
	saturday := time.Date(2026, 1, 3, 0, 0, 0, 0, berlin)
	for _, s := range []intervalok.Series{window.Except(nanos, weekends), window.RollForward(nanos, weekends, berlin), window.RollBack(nanos, weekends, berlin)} {
		if s.UntilNext(saturday) != 2*day || s.SincePrev(saturday.Add(day)) != day+1 {
			t.Errorf("got %v and %v", s.UntilNext(saturday), s.SincePrev(saturday.Add(day)))
		}
	}
	// Nor are the openings of a window that is open already.
	freeze := window.FromTo(intervalok.Between(everySecond, t0, time.Time{}), intervalok.At())
	if got := window.Except(nanos, freeze).SincePrev(t0.Add(100 * day)); got != 100*day+1 {
		t.Errorf("got %v", got)
	}
}

func TestRollingLooksAt366Days(t *testing.T) {
	for closed, want := range map[time.Duration]time.Duration{366 * day: 366 * day, 366*day + 1: intervalok.Never} {
		s := intervalok.At(t0)
		forward := window.RollForward(s, window.Lasting(s, closed), time.UTC)
		back := window.RollBack(s, window.Lasting(intervalok.At(t0.Add(1-closed)), closed), time.UTC)
		if forward.UntilNext(t0) != want || back.SincePrev(t0) != want {
			t.Errorf("closed for %v: got %v and %v", closed, forward.UntilNext(t0), back.SincePrev(t0))
		}
	}
}

func TestAMillionEdges(t *testing.T) {
	seconds := intervalok.Every(time.Second, t0)
	for n, found := range map[time.Duration]bool{999_000: true, 1_001_000: false} {
		closed := window.Lasting(intervalok.Between(seconds, time.Time{}, t0.Add(n*time.Second)), time.Second)
		if got := window.Except(seconds, closed).UntilNext(t0); (got == n*time.Second) != found || (got == intervalok.Never) == found {
			t.Errorf("%d edges: got %v", n, got)
		}
	}
}

func TestALongWindowCarriesAWalkOverShortOnes(t *testing.T) {
	seconds := intervalok.Every(time.Second, t0)
	short := window.Lasting(intervalok.Between(seconds, time.Time{}, t0.Add(100*day)), time.Second)
	if got := window.Union(short, window.Lasting(intervalok.At(t0.Add(time.Minute)), 200*day)).UntilOutside(t0); got != 200*day+time.Minute {
		t.Errorf("got %v", got)
	}
}

func BenchmarkWhollyExcluded(b *testing.B) {
	hourly, weekdays := cron.MustParse("TZ=Europe/Berlin @hourly"), window.Days(cron.MustParse("0 0 * * 1-5"), berlin)
	for name, s := range map[string]intervalok.Series{
		"Days":       window.Except(hourly, window.Days(hourly, berlin)),
		"Union":      window.Except(hourly, window.Union(weekdays, weekends)),
		"Lasting":    window.Except(hourly, window.Lasting(hourly, time.Minute)),
		"FromTo":     window.During(cron.MustParse("TZ=Europe/Berlin 0 3 * * *"), window.FromTo(cron.MustParse("TZ=Europe/Berlin 0 9 * * *"), cron.MustParse("TZ=Europe/Berlin 0 17 * * *"))),
		"Nested":     window.During(window.Except(hourly, officeHours), officeHours),
		"NestedRoll": window.During(window.RollBack(hourly, weekends, berlin), weekends),
		"Roll":       window.RollForward(hourly, window.Lasting(hourly, time.Minute), time.UTC),
		"RollAll":    window.RollBack(hourly, window.Union(weekdays, weekends), berlin),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if s.UntilNext(t0) != intervalok.Never {
					b.Fatal("it fires")
				}
			}
		})
	}
}

func BenchmarkNext(b *testing.B) {
	payday := cron.MustParse("TZ=Europe/Berlin 0 9 25 * *")
	for name, s := range map[string]intervalok.Series{
		"During": window.During(everySecond, officeHours), "Except": window.Except(payday, weekends), "RollBack": window.RollBack(payday, weekends, berlin),
	} {
		b.Run(name, func(b *testing.B) {
			for i := int64(0); b.Loop(); i++ {
				s.UntilNext(time.Unix(t0.Unix()+i*1234567%1e8, 0))
			}
		})
	}
}
