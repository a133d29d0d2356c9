package search

import (
	"cmp"
	"slices"
	"time"

	"github.com/intervalok/intervalok/internal/civil"
	"github.com/intervalok/intervalok/internal/facet"
	"github.com/intervalok/intervalok/internal/zone"
)

// An Effect is what a gap or a fold does to a run.
type Effect string

// The effects.
const (
	Skipped Effect = "skipped"
	Moved   Effect = "moved"
	Doubled Effect = "doubled"
)

// A Change is a run that a gap or a fold affects.
type Change struct {
	Effect Effect
	Wall   int64     // the civil time that it was meant for
	At     time.Time // where it moves to, its second pass, or the end of the gap that skips it
	Fixed  bool      // it is a set time of day, and not one beat of a steady rhythm
}

// A WallClock is a series that can say what clock changes do to it.
type WallClock interface {
	facet.Series
	// Changes lists those with an At in (from, to], in order.
	Changes(from, to time.Time) []Change
}

// WallClocks finds the facet of a series whose occurrences are civil times.
var WallClocks facet.Registry[WallClock]

// A Roll is a series that moves the occurrences of another by whole days.
type Roll interface {
	WallClock
	// Landing returns where an occurrence at t ends up, unless it is dropped.
	Landing(t time.Time) (time.Time, bool)
}

// Changes is the method of a [WallClock]. fixed goes into each change.
func (s *Search) Changes(from, to time.Time, fixed bool) (changes []Change) {
	var spare zone.Period
	first, last := SecondAfter(from), min(to.Unix(), LastInstant)
	for t := max(first, FirstInstant) - 2*zone.MaxOffset; t <= last; {
		p := zone.At(s.Zone, t, &spare)
		t = p.End
		opens := p.Start + p.Offset
		lo, hi := min(opens, p.Reached), max(opens, p.Reached)
		if lo == hi || p.Start+hi-lo < first || p.Reached > opens && s.Fold != FoldBoth {
			continue
		}
		for wall := s.Set.Next(lo); wall < hi && wall <= civil.Last; wall = s.Set.Next(wall + 1) {
			effect, at := Skipped, p.Start
			switch {
			case wall >= opens:
				effect, at = Doubled, wall-p.Offset
			case s.Gap == GapRunAtEnd:
				effect = Moved
			case s.Gap == GapShift:
				effect, at = Moved, wall-p.ShiftOffset
			}
			if at >= first && at <= last {
				changes = append(changes, Change{effect, wall, time.Unix(at, 0).In(s.Zone), fixed})
			}
		}
	}
	return changes
}

// InOrder sorts the changes of a union's members, and drops repeats. A run is
// fixed if it is so for any member.
func InOrder(changes []Change) []Change {
	compare := func(a, b Change) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Wall, b.Wall), cmp.Compare(a.Effect, b.Effect))
	}
	slices.SortStableFunc(changes, compare)
	for i := len(changes) - 1; i > 0; i-- {
		if changes[i].Fixed && compare(changes[i-1], changes[i]) == 0 {
			changes[i-1].Fixed = true
		}
	}
	return slices.CompactFunc(changes, func(a, b Change) bool { return compare(a, b) == 0 })
}
