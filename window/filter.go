package window

import (
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/internal/facet"
	"github.com/intervalok/intervalok/internal/span"
)

// During returns the occurrences of s that are inside w.
func During(s intervalok.Series, w Set) intervalok.Series { return filter{s, w, true} }

// Except returns the occurrences of s that are outside w.
func Except(s intervalok.Series, w Set) intervalok.Series { return filter{s, w, false} }

type filter struct {
	series intervalok.Series
	set    Set
	inside bool // the side that is kept
}

func (f filter) UntilNext(ref time.Time) time.Duration {
	return f.Nearest(ref, facet.Forward, intervalok.Never)
}

func (f filter) SincePrev(ref time.Time) time.Duration {
	return f.Nearest(ref, facet.Backward, intervalok.Never)
}

func (f filter) Nearest(ref time.Time, dir facet.Direction, within time.Duration) time.Duration {
	d, _ := f.search(ref, dir, within, maxEdges)
	return d
}

// A searcher is a series of this package. One inside another spends the outer
// one's edges, or their limits would multiply.
type searcher interface {
	// search is Nearest within a limit on edges. It returns how many it passed.
	search(ref time.Time, dir facet.Direction, within time.Duration, limit int) (d time.Duration, edges int)
}

func (f filter) search(ref time.Time, dir facet.Direction, within time.Duration, limit int) (passed time.Duration, _ int) {
	inner, nested := f.series.(searcher)
	walk := walker{set: f.set, dir: dir}
	for t := ref.Round(0); walk.edges <= limit; {
		left := intervalok.Never
		if within < span.Far {
			left = max(within-passed, 0)
		}
		d, edges := time.Duration(0), 0
		if nested {
			d, edges = inner.search(t, dir, left, limit-walk.edges)
		} else {
			d = facet.Nearest(f.series, t, dir, left)
		}
		if walk.edges += edges; d == intervalok.Never || d > left {
			break
		}
		length := d // a hop, if the occurrence is too far to name
		if d < span.Far {
			t, passed = dir.Move(t, d), span.Add(passed, d)
			var inside bool
			if inside, length = walk.stretch(t); inside == f.inside {
				return min(passed, span.Far), walk.edges
			}
		}
		if length == intervalok.Never {
			break
		}
		t, passed = dir.Move(t, length-1), span.Add(passed, length-1)
	}
	return intervalok.Never, walk.edges
}

func (f filter) Count(from, to time.Time) (n int) {
	for walk := (walker{set: f.set, dir: facet.Forward}); walk.edges <= maxEdges; {
		first, ok := facet.Reach(f.series, from, facet.Forward, to)
		if !ok {
			break
		}
		inside, length := walk.stretch(first)
		if from = lastOf(first, length, to); inside == f.inside {
			n, walk.edges = span.AddCounts(n, intervalok.Count(f.series, first.Add(-1), from)), 0
		}
	}
	return n
}

// lastOf returns the last instant of a stretch from t on, or limit if that is sooner.
func lastOf(t time.Time, length time.Duration, limit time.Time) time.Time {
	if last := t.Add(length - 1); length != intervalok.Never && last.Before(limit) {
		return last
	}
	return limit.In(t.Location())
}

func (f filter) Rebuild(replace func(facet.Series) facet.Series) facet.Series {
	return filter{replace(f.series), f.set, f.inside}
}
