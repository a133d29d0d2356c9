package window_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/cron"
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
	switch w.IntN(5) {
	case 4:
		x, y := w.set(depth-1), w.set(0)
		return modelled{x.Without(y.Set), fmt.Sprintf("Without(%s, %s)", x.name, y.name), func(t time.Time) bool { return x.contains(t) && !y.contains(t) }}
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
	s, set, kind, n := w.series(depth-1), w.set(depth-1), w.IntN(4), []int{1, 1, 2, 4}[w.IntN(4)]
	l := listed{
		Series: []intervalok.Series{
			window.During(s.Series, set.Set), window.Except(s.Series, set.Set),
			window.Roll(s.Series, n, set.Set, w.loc), window.Roll(s.Series, -n, set.Set, w.loc),
		}[kind],
		name: fmt.Sprintf("%s(%s, %s)", []string{"During", "Except", fmt.Sprint("Roll ", n), fmt.Sprint("Roll ", -n)}[kind], s.name, set.name),
	}
	for _, t := range s.times {
		kept := set.contains(t) == (kind == 0)
		if kind >= 2 {
			t, kept = w.landing(t, n*(5-2*kind), set)
		}
		if kept {
			l.times = append(l.times, t)
		}
	}
	slices.SortFunc(l.times, time.Time.Compare)
	l.times = slices.CompactFunc(l.times, time.Time.Equal)
	return l
}

// landing walks from day to day until n of them have been open.
func (w world) landing(t time.Time, n int, closed modelled) (time.Time, bool) {
	wall, way, open := w.wall(t), min(max(n, -1), 1), 0
	for days := 1; days <= 367; days++ {
		if !closed.contains(t) {
			open += way
		}
		if open == n {
			return t, true
		}
		t = w.instant(wall.AddDate(0, 0, days*way))
	}
	return t, false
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

func TestWorkingTimeAgainstBruteForce(t *testing.T) {
	worlds(30, func(w world) {
		set := w.set(w.IntN(3))
		// walk passes ticks from a time until it is at the end or has seen enough inside.
		walk := func(from time.Time, way time.Duration, end time.Time, enough time.Duration) (inside time.Duration, at time.Time) {
			for at = from; !at.Equal(end) && inside < enough; at = at.Add(way * tick) {
				if set.contains(at.Add(way * tick / 2)) {
					inside += tick
				}
			}
			return way * inside, at
		}
		for range 10 {
			from, to := w.someTick(9), w.someTick(9)
			if want, _ := walk(from, time.Duration(to.Compare(from)), to, intervalok.Never); set.Elapsed(from, to) != want {
				t.Fatalf("%s: Elapsed(%v, %v) = %v, want %v", set.name, from, to, set.Elapsed(from, to), want)
			}
			way, d := time.Duration(1-2*w.IntN(2)), tick*time.Duration(w.IntN(100))
			passed, want := walk(from, way, from.Add(way*40*day), d)
			if got, ok := set.Add(from, way*d); ok != (passed == way*d) || ok && !got.Equal(want) {
				t.Fatalf("%s: Add(%v, %v) = %v, %v, want %v", set.name, from, way*d, got, ok, want)
			}
		}
	})
}
