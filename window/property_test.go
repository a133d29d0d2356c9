package window_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/internal/search"
	"github.com/intervalok/intervalok/rrule"
	"github.com/intervalok/intervalok/window"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

const (
	day  = 24 * time.Hour
	tick = 30 * time.Minute // everything in a world happens on a multiple of this
)

// A world makes random series and sets within some days of an instant, each
// beside a model of it that goes by the definitions alone.
type world struct {
	*rand.Rand
	loc    *time.Location
	middle time.Time
}

type listed struct {
	intervalok.Series
	name  string
	times []time.Time
}

type modelled struct {
	window.Set
	name     string
	contains func(time.Time) bool
}

func (w world) someTick(days int) time.Time {
	return w.middle.Add(time.Duration(w.IntN(96*days)-48*days) * tick).In(w.loc)
}

func (w world) source() listed {
	l := listed{name: []string{
		"*/30 * * * *", "0 */3 * * *", "30 2 * * *", "0 0 * * *", "0 22 * * *", "0 6 * * *", "0,30 0-3,23 * * *", "0 0 * * SAT,SUN",
		"30 2 * * FRI-MON", "0 12 */3 * *", "@every 7h30m", "FREQ=DAILY;BYHOUR=0,2;BYDAY=SU,WE", "list",
	}[w.IntN(13)]}
	switch l.name[0] {
	case 'l':
		l.Series = intervalok.At(w.someTick(6), w.someTick(6), w.someTick(1))
	case 'F':
		l.Series = rrule.MustParse(l.name, rrule.WithLocation(w.loc))
	default:
		l.Series = cron.MustParse(l.name, cron.WithLocation(w.loc))
	}
	l.Series = intervalok.Between(l.Series, w.middle.Add(-6*day), w.middle.Add(6*day))
	l.times = slices.Collect(intervalok.Forward(l.Series, w.middle.Add(-7*day)))
	return l
}

// upTo returns the number of times at or before t.
func (l listed) upTo(t time.Time) int {
	n, _ := slices.BinarySearchFunc(l.times, t.Add(1), time.Time.Compare)
	return n
}

func (w world) set(depth int) modelled {
	a := w.series(depth - 1)
	switch w.IntN(4) {
	case 0:
		b := w.series(depth - 1)
		return modelled{window.FromTo(a.Series, b.Series), fmt.Sprintf("FromTo(%s, %s)", a.name, b.name), func(t time.Time) bool {
			return a.upTo(t) > 0 && b.upTo(a.times[a.upTo(t)-1]) == b.upTo(t)
		}}
	case 1:
		d := tick * time.Duration([]int{0, 1, 5, 16, 48, 100}[w.IntN(6)])
		return modelled{window.Lasting(a.Series, d), fmt.Sprintf("Lasting(%s, %v)", a.name, d), func(t time.Time) bool { return a.upTo(t) > a.upTo(t.Add(-d)) }}
	case 2:
		dates := map[time.Time]bool{}
		for _, t := range a.times {
			dates[w.wall(t).Truncate(day)] = true
		}
		return modelled{window.Days(a.Series, w.loc), "Days(" + a.name + ")", func(t time.Time) bool { return dates[w.wall(t).Truncate(day)] }}
	}
	x, y := w.set(depth-1), w.set(0)
	return modelled{window.Union(x.Set, y.Set), fmt.Sprintf("Union(%s, %s)", x.name, y.name), func(t time.Time) bool { return x.contains(t) || y.contains(t) }}
}

func (w world) wall(t time.Time) time.Time {
	_, offset := t.In(w.loc).Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// instant returns a wall time's first pass, or for a gap the time by the offset before it.
func (w world) instant(wall time.Time) time.Time {
	by := func(near time.Time) time.Time { return wall.Add(near.Sub(w.wall(near))) }
	if early, late := by(wall.Add(-2*day)), by(wall.Add(2*day)); !w.wall(early).Equal(wall) && w.wall(late).Equal(wall) {
		return late
	}
	return by(wall.Add(-2 * day))
}

func (w world) series(depth int) listed {
	if depth <= 0 || w.IntN(4) == 0 {
		return w.source()
	}
	s, set, kind := w.series(depth-1), w.set(depth-1), w.IntN(4)
	l := listed{
		Series: []intervalok.Series{
			window.During(s.Series, set.Set), window.Except(s.Series, set.Set),
			window.RollForward(s.Series, set.Set, w.loc), window.RollBack(s.Series, set.Set, w.loc),
		}[kind],
		name: fmt.Sprintf("%s(%s, %s)", []string{"During", "Except", "RollForward", "RollBack"}[kind], s.name, set.name),
	}
	for _, t := range s.times {
		for days, wall := 1, w.wall(t); kind >= 2 && days <= 366 && set.contains(t); days++ {
			t = w.instant(wall.AddDate(0, 0, days*(5-2*kind)))
		}
		if set.contains(t) == (kind == 0) {
			l.times = append(l.times, t)
		}
	}
	slices.SortFunc(l.times, time.Time.Compare)
	l.times = slices.CompactFunc(l.times, time.Time.Equal)
	return l
}

func worlds(n int, test func(world)) {
	scenes := [][2]string{
		{"Europe/Berlin", "2026-03-29T01:00:00Z"}, {"Europe/Berlin", "2026-10-25T01:00:00Z"}, {"America/Santiago", "2023-09-03T04:00:00Z"},
		{"America/Santiago", "2023-04-02T03:00:00Z"}, {"Australia/Lord_Howe", "2023-09-30T15:30:00Z"}, {"Pacific/Apia", "2011-12-30T10:00:00Z"},
		{"America/Havana", "2012-11-04T05:00:00Z"}, {"UTC", "2026-01-01T00:00:00Z"},
	}
	for _, scene := range scenes {
		loc := must(time.LoadLocation(scene[0]))
		for seed := range uint64(n) {
			test(world{rand.New(rand.NewPCG(seed, 1)), loc, must(time.Parse(time.RFC3339, scene[1]))})
		}
	}
}

func (w world) reference() time.Time {
	return w.someTick([]int{1, 9}[w.IntN(2)]).Add([]time.Duration{0, 0, -1, 1, time.Minute}[w.IntN(5)])
}

func TestSeriesAgainstBruteForce(t *testing.T) {
	worlds(60, func(w world) {
		s := w.series(1 + w.IntN(2))
		for range 12 {
			ref, to := w.reference(), w.reference()
			next, hasNext := intervalok.Next(s.Series, ref)
			if i := s.upTo(ref); hasNext != (i < len(s.times)) || hasNext && !next.Equal(s.times[i]) {
				t.Fatalf("%s: Next(%v) = %v, want %v", s.name, ref, next, s.times[i:min(i+1, len(s.times))])
			}
			prev, hasPrev := intervalok.Prev(s.Series, ref)
			if i := s.upTo(ref.Add(-1)); hasPrev != (i > 0) || hasPrev && !prev.Equal(s.times[i-1]) {
				t.Fatalf("%s: Prev(%v) = %v, want %v", s.name, ref, prev, s.times[max(i-1, 0):i])
			}
			want := max(s.upTo(to)-s.upTo(ref), 0)
			if got := intervalok.Count(s.Series, ref, to); got != want {
				t.Fatalf("%s: Count(%v, %v) = %d, want %d", s.name, ref, to, got, want)
			}
			part := intervalok.Between(s.Series, ref.Add(1), to.Add(1))
			if (part.UntilNext(ref) != intervalok.Never) != (want > 0) || (part.SincePrev(to.Add(1)) != intervalok.Never) != (want > 0) {
				t.Fatalf("%s: between %v and %v, it is wrong about there being %d", s.name, ref, to, want)
			}
		}
	})
}

func TestLandingsAgainstBruteForce(t *testing.T) {
	inGaps := 0
	worlds(120, func(w world) {
		s, set, kind := w.source(), w.set(w.IntN(2)), w.IntN(2)
		roll := []intervalok.Series{window.RollForward(s.Series, set.Set, w.loc), window.RollBack(s.Series, set.Set, w.loc)}[kind].(search.Roll)
		var want []search.Change
		for _, from := range s.times {
			at, wall := from, w.wall(from)
			for days := 0; days < 366 && set.contains(at); days++ {
				wall = wall.AddDate(0, 0, 1-2*kind)
				at = w.instant(wall)
			}
			got, kept := roll.Landing(from)
			if kept == set.contains(at) || kept && !got.Equal(at) {
				t.Fatalf("%s out of %s: %v lands at %v, want %v", s.name, set.name, from, got, at)
			}
			if kept && !w.wall(at).Equal(wall) && at.Sub(w.middle).Abs() < 30*day {
				want = append(want, search.Change{Effect: search.Moved, Wall: wall.Unix(), At: at.In(w.loc), Fixed: true})
			}
		}
		inGaps += len(want)
		if got := roll.Changes(w.middle.Add(-30*day), w.middle.Add(30*day)); fmt.Sprint(got) != fmt.Sprint(search.InOrder(want)) {
			t.Fatalf("%s out of %s: got %v, want %v", s.name, set.name, got, want)
		}
	})
	if inGaps < 20 {
		t.Errorf("only %d occurrences were rolled into a gap", inGaps)
	}
}

func TestSetsAgainstBruteForce(t *testing.T) {
	worlds(30, func(w world) {
		set := w.set(w.IntN(3))
		for range 10 {
			ref := w.reference()
			until := func(inside bool) time.Duration {
				for t := ref; t.Sub(ref) < 30*day; t = t.Truncate(tick).Add(tick) {
					if set.contains(t) == inside {
						return t.Sub(ref)
					}
				}
				return intervalok.Never
			}
			if set.Contains(ref) != set.contains(ref) || set.UntilInside(ref) != until(true) || set.UntilOutside(ref) != until(false) {
				t.Fatalf("%s at %v: got %v and %v, want %v and %v", set.name, ref, set.UntilInside(ref), set.UntilOutside(ref), until(true), until(false))
			}
		}
	})
}
