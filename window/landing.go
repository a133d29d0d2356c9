package window

import (
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/internal/civil"
	"github.com/intervalok/intervalok/internal/facet"
	"github.com/intervalok/intervalok/internal/search"
	"github.com/intervalok/intervalok/internal/zone"
)

// These methods make a roll a search.Roll, which can tell of single occurrences.

// Landing returns where an occurrence at t ends up, unless it is dropped.
func (r roll) Landing(t time.Time) (time.Time, bool) {
	loc := zone.For(r.loc, t)
	wall := civil.Of(t.In(loc))
	for days := 0; r.closed.Contains(t); days++ {
		if days == longestRoll {
			return time.Time{}, false
		}
		wall += int64(r.way) * civil.SecondsPerDay
		t = time.Unix(zone.Read(loc, wall).First, int64(t.Nanosecond())).In(loc)
	}
	return t, true
}

// Changes lists the occurrences that are rolled into a gap, and so land later.
// What happens to the series before it is rolled is for the series to say.
func (r roll) Changes(from, to time.Time) (changes []search.Change) {
	loc := zone.For(r.loc, from)
	p, walk := piece{dir: facet.Forward}, walker{set: r.closed, dir: facet.Forward}
	for t := from.Add(1); !t.After(to); {
		period := zone.At(loc, t.Unix(), new(zone.Period))
		if t.Unix() >= period.ShiftEnd {
			t = t.Add(lengthIn(t, facet.Forward, period.Start, period.End))
			continue
		}
		r.cut(&p, t, &walk)
		last := lastOf(t, p.length, to)
		for _, shift := range p.shifts[len(p.shifts)-p.viaGap:] {
			landed, ref := intervalok.Offset(r.series, -shift), t.Add(-1)
			for {
				at, ok := facet.Reach(landed, ref.In(loc), facet.Forward, last)
				if !ok {
					break
				}
				changes = append(changes, search.Change{Effect: search.Moved, Wall: at.Unix() + period.ShiftOffset, At: at, Fixed: true})
				ref = at.Truncate(time.Second).Add(time.Second - 1) // civil times are whole seconds
			}
		}
		t = last.Add(1)
	}
	return search.InOrder(changes)
}
