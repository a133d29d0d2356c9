package intervalok

import (
	"math"
	"slices"
	"time"

	"github.com/intervalok/intervalok/internal/facet"
	"github.com/intervalok/intervalok/internal/span"
)

// Earliest returns the union of the series. An instant that several share is
// one occurrence. With no arguments it is empty.
func Earliest(series ...Series) Series {
	return union(slices.Clone(series))
}

type union []Series

func (u union) UntilNext(ref time.Time) time.Duration {
	return u.nearest(Series.UntilNext, ref)
}

func (u union) SincePrev(ref time.Time) time.Duration {
	return u.nearest(Series.SincePrev, ref)
}

func (u union) nearest(distance func(Series, time.Time) time.Duration, ref time.Time) time.Duration {
	d := Never
	for _, s := range u {
		d = min(d, distance(s, ref))
	}
	return d
}

// Count takes the densest member's own count, and steps only through the
// others, to find the occurrences that they don't share with it.
func (u union) Count(from, to time.Time) int {
	n, densest := 0, 0
	for i, s := range u {
		if c := Count(s, from, to); c > n {
			n, densest = c, i
		}
	}
	if n == 0 {
		return 0
	}
	others := slices.Delete(slices.Clone(u), densest, densest+1)
	for t := range Forward(others, from) {
		if t.After(to) || n == math.MaxInt {
			break
		}
		if !occursAt(u[densest], t) {
			n++
		}
	}
	return n
}

// Between returns the occurrences of s in [start, end). A zero time leaves
// that side open.
func Between(s Series, start, end time.Time) Series {
	return window{s, start.Round(0), end.Round(0)}
}

// A window moves references to its edges. It keeps their zone as it does so,
// because a cron schedule with no zone of its own goes by the reference's.
type window struct {
	series     Series
	start, end time.Time
}

func (w window) tooEarly(t time.Time) bool { return !w.start.IsZero() && t.Before(w.start) }
func (w window) tooLate(t time.Time) bool  { return !w.end.IsZero() && !t.Before(w.end) }

// opening returns ref, or the instant before the window if ref is earlier.
func (w window) opening(ref time.Time) time.Time {
	if w.tooEarly(ref) {
		return w.start.Add(-1).In(ref.Location())
	}
	return ref
}

func (w window) UntilNext(ref time.Time) time.Duration {
	t, ok := Next(w.series, w.opening(ref))
	if !ok || w.tooLate(t) {
		return Never
	}
	return span.Between(ref, t)
}

func (w window) SincePrev(ref time.Time) time.Duration {
	from := ref
	if w.tooLate(ref) {
		from = w.end.In(ref.Location())
	}
	t, ok := Prev(w.series, from)
	if !ok || w.tooEarly(t) {
		return Never
	}
	return span.Between(t, ref)
}

func (w window) Count(from, to time.Time) int {
	if w.tooLate(to) {
		to = w.end.Add(-1)
	}
	return Count(w.series, w.opening(from), to)
}

// Offset returns s with every occurrence d later, or earlier if d is negative.
func Offset(s Series, d time.Duration) Series {
	return shifted{s, d}
}

type shifted struct {
	series Series
	by     time.Duration
}

// undo takes two steps because the smallest duration has no negation.
func (s shifted) undo(t time.Time) time.Time {
	half := s.by / 2
	return t.Add(-half).Add(half - s.by)
}

func (s shifted) UntilNext(ref time.Time) time.Duration { return s.series.UntilNext(s.undo(ref)) }
func (s shifted) SincePrev(ref time.Time) time.Duration { return s.series.SincePrev(s.undo(ref)) }
func (s shifted) Count(from, to time.Time) int          { return Count(s.series, s.undo(from), s.undo(to)) }

func (u union) Rebuild(replace func(facet.Series) facet.Series) facet.Series {
	rebuilt := make(union, len(u))
	for i, s := range u {
		rebuilt[i] = replace(s)
	}
	return rebuilt
}

func (w window) Rebuild(replace func(facet.Series) facet.Series) facet.Series {
	return window{replace(w.series), w.start, w.end}
}

func (s shifted) Rebuild(replace func(facet.Series) facet.Series) facet.Series {
	return shifted{replace(s.series), s.by}
}
