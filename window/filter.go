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

func (f filter) Nearest(ref time.Time, dir facet.Direction, within time.Duration) (passed time.Duration) {
	bounded := within < span.Far
	for t, walk := ref.Round(0), (walker{set: f.set, dir: dir}); walk.edges <= maxEdges; {
		left := intervalok.Never
		if bounded {
			left = max(within-passed, 0)
		}
		d := facet.Nearest(f.series, t, dir, left)
		if d == intervalok.Never || d > left {
			break
		}
		length := d // a hop, if the occurrence is too far to name
		if d < span.Far {
			t, passed = dir.Move(t, d), span.Add(passed, d)
			var inside bool
			if inside, length = walk.stretch(t); inside == f.inside {
				return min(passed, span.Far)
			}
		}
		if length == intervalok.Never {
			break
		}
		t, passed = dir.Move(t, length-1), span.Add(passed, length-1)
	}
	return intervalok.Never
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
