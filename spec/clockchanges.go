package spec

import (
	"slices"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/internal/expression"
	"github.com/intervalok/intervalok/internal/search"
	"github.com/intervalok/intervalok/internal/zone"
)

func (s *Schedule) followsWallClock() bool {
	return s.rolled != nil || slices.ContainsFunc(s.at, func(e expression.Schedule) bool {
		_, ok := search.WallClocks.Of(e)
		return ok
	})
}

// Changes returns those of the expressions and of the roll that still show in the end.
func (v view) Changes(from, to time.Time) (changes []search.Change) {
	for _, e := range v.at {
		clock, ok := search.WallClocks.Of(e)
		if !ok {
			continue
		}
		for _, c := range clock.Changes(from.Add(-v.offset), to.Add(-v.offset)) {
			c.At = c.At.Add(v.offset)
			lands, shows := v.landing(c.At)
			if shows && c.Effect == search.Doubled { // only if the first pass is left too, and stays apart
				first, kept := v.landing(time.Unix(zone.Read(c.At.Location(), c.Wall).First, 0).Add(v.offset))
				shows = kept && !first.Equal(lands)
			}
			if shows {
				changes = append(changes, c)
			}
		}
	}
	if v.rolled != nil {
		for _, c := range v.rolled.Changes(from, to) {
			if _, shows := v.landing(c.At); shows {
				changes = append(changes, c)
			}
		}
	}
	return search.InOrder(changes)
}

// landing returns where a run at t ends up, if the windows and bounds leave it.
func (s *Schedule) landing(t time.Time) (time.Time, bool) {
	ok := !s.except.set.Contains(t)
	if s.rolled != nil {
		t, ok = s.rolled.Landing(t)
	}
	return t, ok && intervalok.Count(s.confine(intervalok.At(t)), t.Add(-1), t) == 1
}
