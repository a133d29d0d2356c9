package intervalok_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	robfig "github.com/robfig/cron/v3"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/rrule"
	"github.com/intervalok/intervalok/spec"
	"github.com/intervalok/intervalok/window"
)

// t0 is shortly before a fold in Berlin.
var t0 = time.Date(2026, 10, 25, 0, 0, 0, 0, time.UTC)

func implementations(t *testing.T) map[string]intervalok.Series {
	theirs, err := robfig.ParseStandard("TZ=Europe/Berlin 30 2 * * *")
	if err != nil {
		t.Fatal(err)
	}
	failed := backoff.NewEqualJitterBackoffInterval(time.Hour)
	failed.NextAt(t0)
	nightly := cron.MustParse("TZ=Europe/Berlin 30 2 * * *")
	hourly := intervalok.Every(time.Hour, t0)
	nights := window.FromTo(cron.MustParse("TZ=Europe/Berlin 0 22 * * *"), nightly)
	sundays := window.Days(cron.MustParse("0 0 * * SUN"), nightly.Location())
	calendar, err := spec.Spec{
		At: []string{"0 */3 * * *", "FREQ=DAILY;BYHOUR=2;BYMINUTE=30"}, Zone: "Europe/Berlin", Offset: "1m", Roll: "forward", End: "2027-01-01",
		Except: []spec.Window{{Dates: []string{"2026-10-24"}}}, During: []spec.Window{{From: "@daily", For: "20h"}},
	}.Build()
	if err != nil {
		t.Fatal(err)
	}
	return map[string]intervalok.Series{
		"Every":             intervalok.Every(97*time.Minute+1, time.Time{}),
		"Every, longest":    intervalok.Every(intervalok.Never, t0),
		"At":                intervalok.At(t0.Add(time.Hour), t0, t0, t0.AddDate(900, 0, 0), t0.AddDate(-900, 0, 0)),
		"At, empty":         intervalok.At(),
		"Earliest":          intervalok.Earliest(nightly, hourly, intervalok.Every(90*time.Minute, t0), failed),
		"Earliest, empty":   intervalok.Earliest(),
		"Between":           intervalok.Between(hourly, t0, t0.Add(5*time.Hour)),
		"Between, open":     intervalok.Between(nightly, t0, time.Time{}),
		"Between, backward": intervalok.Between(hourly, t0.Add(time.Hour), t0),
		"Offset":            intervalok.Offset(nightly, -90*time.Second),
		"Offset, smallest":  intervalok.Offset(hourly, -intervalok.Never-1),
		"cron":              nightly,
		"cron, wild":        cron.MustParse("TZ=Europe/Berlin */20 * * * *"),
		"cron, one year":    cron.MustParse("0 0 0 * * * 2026"),
		"cron, never":       cron.MustParse("0 0 30 2 *"),
		"cron, @every":      cron.MustParse("@every 50m"),
		"cron, nil":         (*cron.Schedule)(nil),
		"rule":              rrule.MustParse("DTSTART;TZID=Europe/Berlin:20260105T023000 FREQ=DAILY;INTERVAL=2 FREQ=MINUTELY;INTERVAL=50 EXDATE:20261024"),
		"rule, no zone":     rrule.MustParse("FREQ=HOURLY;BYDAY=SU;UNTIL=20261025T070000 RDATE:20261025T120000,20261025T130000Z"),
		"rule, positions":   rrule.MustParse("FREQ=WEEKLY;BYDAY=SA,SU;BYHOUR=1,2;BYSETPOS=2,-1"),
		"rule, never":       rrule.MustParse("FREQ=SECONDLY;BYMONTH=2;BYMONTHDAY=30"),
		"rule, nil":         (*rrule.Rule)(nil),
		"During":            window.During(hourly, nights),
		"During, far":       window.During(hourly, window.Lasting(intervalok.At(t0, t0.AddDate(900, 0, 0)), 3*time.Hour)),
		"Except":            window.Except(hourly, window.Union(nights, sundays)),
		"Except, far":       window.Except(hourly, window.FromTo(intervalok.At(t0.AddDate(-900, 0, 0)), intervalok.At(t0.AddDate(900, 0, 0)))),
		"RollForward":       window.RollForward(intervalok.Earliest(nightly, intervalok.Every(7*time.Hour, t0)), sundays, nightly.Location()),
		"RollBack":          window.RollBack(nightly, sundays, nightly.Location()),
		"Roll":              window.Roll(intervalok.Earliest(nightly, intervalok.Every(7*time.Hour, t0)), -3, sundays, nightly.Location()),
		"Without":           window.During(hourly, nights.Without(sundays)),
		"rule, EXRULE":      rrule.MustParse("DTSTART;TZID=Europe/Berlin:20260105T023000 FREQ=HOURLY EXRULE:FREQ=HOURLY;INTERVAL=3"),
		"rule, SKIP":        rrule.MustParse("FREQ=MONTHLY;BYMONTHDAY=25,31;BYHOUR=2,9;BYSETPOS=2,-1;SKIP=FORWARD"),
		"a user's wrapper":  later{intervalok.Earliest(nightly, window.Except(hourly, sundays)), time.Minute},
		"spec, days later":  must(spec.Spec{At: []string{"30 */2 * * *"}, Zone: "Europe/Berlin", Offset: "3d1s"}.Build()),
		"spec":              calendar,
		"spec, nil":         (*spec.Schedule)(nil),
		"robfig, fields":    cron.FromSchedule(theirs),
		"robfig, delay":     cron.FromSchedule(robfig.Every(time.Hour)),
		"robfig, other":     cron.FromSchedule(struct{ robfig.Schedule }{intervalok.AsSchedule(hourly)}),
		"backoff, fresh":    backoff.NewFullJitterBackoffInterval(0),
		"backoff, failed":   failed,
		"backoff.State":     backoff.State{Attempt: 2, Interval: 40 * time.Minute, FailedAt: t0},
	}
}

func TestSeriesContract(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	refs := []time.Time{t0, t0.Add(-1), t0.Add(1), t0.AddDate(-2000, 0, 0), t0.AddDate(7000, 0, 0), time.Unix(-1, 5).UTC()}
	for range 50 {
		refs = append(refs, t0.Add(time.Duration(rng.Int64N(int64(48*time.Hour)))-24*time.Hour))
	}
	nightly := cron.MustParse("TZ=Europe/Berlin 30 2 * * *")
	for name, s := range implementations(t) {
		t.Run(name, func(t *testing.T) {
			for _, ref := range refs {
				checkContract(t, s, ref)
			}
			for _, ref := range refs[:8] {
				checkContract(t, intervalok.Offset(intervalok.Between(intervalok.Earliest(s, nightly), t0.Add(-5*time.Hour), t0.Add(40*time.Hour)), time.Hour), ref)
			}
		})
	}
}

func checkContract(t *testing.T, s intervalok.Series, ref time.Time) {
	until, since := s.UntilNext(ref), s.SincePrev(ref)
	if until <= 0 || since <= 0 || until != s.UntilNext(ref) || since != s.SincePrev(ref) {
		t.Fatalf("at %v: answers %v and %v must be positive, and the same when asked again", ref, until, since)
	}
	next, hasNext := intervalok.Next(s, ref)
	prev, hasPrev := intervalok.Prev(s, ref)
	if hasNext != (until != intervalok.Never) || hasNext && min(next.Sub(ref), intervalok.Never-1) != until {
		t.Fatalf("at %v: Next is %v, but UntilNext is %v", ref, next, until)
	}
	if hasPrev != (since != intervalok.Never) || hasPrev && min(ref.Sub(prev), intervalok.Never-1) != since {
		t.Fatalf("at %v: Prev is %v, but SincePrev is %v", ref, prev, since)
	}
	// Each direction sees what the other found, and nothing in between.
	if back, _ := intervalok.Prev(s, next); hasNext && (s.SincePrev(next.Add(1)) != 1 || back.After(ref)) {
		t.Fatalf("at %v: looking back disagrees about %v", ref, next)
	}
	if on, ok := intervalok.Next(s, prev); hasPrev && (s.UntilNext(prev.Add(-1)) != 1 || ok && on.Before(ref)) {
		t.Fatalf("at %v: looking forward disagrees about %v", ref, prev)
	}

	end := ref.Add(30 * time.Hour)
	var forward, backward []time.Time
	for o := range intervalok.Forward(s, ref) {
		if o.After(end) {
			break
		}
		forward = append(forward, o)
	}
	for o := range intervalok.Backward(s, end.Add(1)) {
		if !o.After(ref) {
			break
		}
		backward = slices.Insert(backward, 0, o)
	}
	if n := intervalok.Count(s, ref, end); n != len(forward) || !slices.EqualFunc(forward, backward, time.Time.Equal) {
		t.Fatalf("after %v: Count is %d, Forward %v and Backward %v", ref, n, forward, backward)
	}
}

func TestTickFollowsEverySeries(t *testing.T) {
	for name, s := range implementations(t) {
		synctest.Test(t, func(t *testing.T) {
			time.Sleep(time.Until(t0))
			day := intervalok.Between(s, time.Time{}, t0.Add(30*time.Hour))
			want := slices.Collect(intervalok.Forward(day, time.Now()))
			var got []time.Time
			ctx, cancel := context.WithTimeout(t.Context(), 31*time.Hour) // a backoff keeps the channel open
			defer cancel()
			for slot := range intervalok.Tick(ctx, day) {
				got = append(got, slot)
				if !time.Now().Equal(slot) {
					t.Errorf("%s: %v came at %v", name, slot, time.Now())
				}
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s: got %v, want %v", name, got, want)
			}
		})
	}
}
