package cron

import (
	"time"

	"github.com/intervalok/intervalok/internal/civil"
	"github.com/intervalok/intervalok/internal/facet"
	"github.com/intervalok/intervalok/internal/search"
	"github.com/intervalok/intervalok/internal/zone"
)

// A view answers the rest of the module's questions about a schedule.
type view struct{ *Schedule }

func init() {
	facet.Register(&facet.Bounds, func(s *Schedule) (facet.Bounded, bool) { return view{s}, s.hasFields() })
	facet.Register(&search.WallClocks, func(s *Schedule) (search.WallClock, bool) { return view{s}, s.hasFields() })
	facet.Register(&facet.Descriptions, func(s *Schedule) (facet.Described, bool) { return view{s}, s != nil })
	facet.Register(&facet.Patterns, func(s *Schedule) (facet.Patterned, bool) { return view{s}, s != nil })
}

func (s *Schedule) hasFields() bool { return s != nil && s.every == nil }

func (v view) Nearest(ref time.Time, dir facet.Direction, within time.Duration) time.Duration {
	q, reach := v.in(zone.For(v.loc, ref)), int64(within/time.Second)+1
	if dir == facet.Backward {
		return search.Distance(q.Last(search.SecondBefore(ref), max(ref.Unix()-reach, search.FirstInstant)), ref)
	}
	return search.Distance(q.First(search.SecondAfter(ref), min(ref.Unix()+reach, search.LastInstant)), ref)
}

func (v view) Changes(from, to time.Time) []search.Change {
	return v.in(zone.For(v.loc, from)).Changes(from, to, !v.wild && v.cal.Hour != civil.AllHours)
}

// Pattern is, away from clock changes, the time of day at t and whether each of
// the two dates matches.
func (v view) Pattern(t time.Time) (uint64, bool) {
	if v.every != nil {
		return facet.Pattern(v.every.Series, t)
	}
	unix := t.Unix()
	if unix < civil.First+2*zone.MaxOffset || unix > civil.Last-2*zone.MaxOffset {
		return 0, false
	}
	p := zone.At(zone.For(v.loc, t), unix, new(zone.Period))
	if wall := unix + p.Offset; !p.Plain(wall) || !p.Plain(wall+civil.SecondsPerDay) {
		return 0, false
	}
	today, second := civil.SplitDay(unix + p.Offset)
	pattern := uint64(second) << 2
	for i := range uint(2) {
		if v.cal.OnDay(today + i) {
			pattern |= 1 << i
		}
	}
	return pattern, true
}
