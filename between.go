package intervalok

import (
	"time"

	"github.com/intervalok/intervalok/internal/facet"
	"github.com/intervalok/intervalok/internal/span"
)

// Between returns the occurrences of s in [start, end). A zero time leaves
// that side open.
//
// The result can't be stored or described. Package spec has a form that can.
func Between(s Series, start, end time.Time) Series {
	return between{s, start.Round(0), end.Round(0)}
}

// A between moves references to its edges. It keeps their zone as it does so,
// because a cron schedule with no zone of its own goes by the reference's.
type between struct {
	series     Series
	start, end time.Time
}

func (b between) tooEarly(t time.Time) bool { return !b.start.IsZero() && t.Before(b.start) }
func (b between) tooLate(t time.Time) bool  { return !b.end.IsZero() && !t.Before(b.end) }

// opening returns ref, or the instant before the start if ref is earlier.
func (b between) opening(ref time.Time) time.Time {
	if b.tooEarly(ref) {
		return b.start.Add(-1).In(ref.Location())
	}
	return ref
}

// closing returns ref, or the end if ref is later.
func (b between) closing(ref time.Time) time.Time {
	if b.tooLate(ref) {
		return b.end.In(ref.Location())
	}
	return ref
}

func (b between) UntilNext(ref time.Time) time.Duration { return b.Nearest(ref, facet.Forward, Never) }
func (b between) SincePrev(ref time.Time) time.Duration { return b.Nearest(ref, facet.Backward, Never) }

func (b between) Nearest(ref time.Time, dir facet.Direction, within time.Duration) time.Duration {
	// The search goes from just outside one edge to the last instant inside the other.
	ref = ref.Round(0)
	var from, last time.Time
	var bounded bool
	if dir == facet.Forward {
		from, last, bounded = b.opening(ref), b.end.Add(-1), !b.end.IsZero()
	} else {
		from, last, bounded = b.closing(ref), b.start, !b.start.IsZero()
	}
	if within < span.Far && (!bounded || dir.Between(ref, last) > within) {
		last, bounded = dir.Move(ref, within), true
	}
	if !bounded {
		d := facet.Nearest(b.series, from, dir, Never)
		if d == Never {
			return Never
		}
		return min(span.Add(dir.Between(ref, from), d), span.Far)
	}
	if t, ok := facet.Reach(b.series, from, dir, last); ok {
		return dir.Between(ref, t)
	}
	return Never
}

func (b between) Count(from, to time.Time) int {
	if b.tooLate(to) {
		to = b.end.Add(-1)
	}
	return Count(b.series, b.opening(from), to)
}

func (b between) Pattern(t time.Time) (uint64, bool) {
	if b.tooEarly(t) || b.tooLate(t.Add(day)) {
		return 0, false
	}
	return facet.Pattern(b.series, t)
}

func (b between) Rebuild(replace func(facet.Series) facet.Series) facet.Series {
	return between{replace(b.series), b.start, b.end}
}
