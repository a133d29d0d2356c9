package intervalok

import (
	"time"

	"github.com/intervalok/intervalok/internal/facet"
)

// Offset returns s with every occurrence d later, or earlier if d is negative.
//
// The result can't be stored or described. Package spec has a form that can.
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
func (s shifted) Pattern(t time.Time) (uint64, bool)    { return facet.Pattern(s.series, s.undo(t)) }

func (s shifted) Nearest(ref time.Time, dir facet.Direction, within time.Duration) time.Duration {
	return facet.Nearest(s.series, s.undo(ref), dir, within)
}

func (s shifted) Rebuild(replace func(facet.Series) facet.Series) facet.Series {
	return shifted{replace(s.series), s.by}
}
