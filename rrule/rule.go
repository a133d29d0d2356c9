package rrule

import (
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/internal/civil"
	"github.com/intervalok/intervalok/internal/facet"
	"github.com/intervalok/intervalok/internal/search"
	"github.com/intervalok/intervalok/internal/zone"
)

// A Rule is parsed text, and an intervalok.Series. It is immutable and safe to
// share. A nil or zero Rule never fires.
//
// Its zone is that of its start, else that of [WithLocation], else that of the
// time passed in. Results come in the zone of the time passed in. The cost of a
// query doesn't grow with the distance from the start, and "none" is exact, for
// the years 1 to 9999.
type Rule struct {
	loc             *time.Location
	start           *stamp
	recurs          []*recur
	rdates, exdates stamps

	streams []stream // whose union, less exdates, is the rule
}

// Location returns the rule's zone, or nil if it goes by the zone of the time
// passed in.
func (r *Rule) Location() *time.Location {
	if r == nil {
		return nil
	}
	return r.loc
}

// Next returns the first occurrence strictly after t, or the zero time if
// there is none.
func (r *Rule) Next(t time.Time) time.Time { return search.Time(r.after(t), t) }

// Prev returns the last occurrence strictly before t, or the zero time if
// there is none.
func (r *Rule) Prev(t time.Time) time.Time { return search.Time(r.before(t), t) }

// UntilNext returns the time from ref to the next occurrence, or intervalok.Never.
func (r *Rule) UntilNext(ref time.Time) time.Duration { return search.Distance(r.after(ref), ref) }

// SincePrev returns the time from the previous occurrence to ref, or intervalok.Never.
func (r *Rule) SincePrev(ref time.Time) time.Duration { return search.Distance(r.before(ref), ref) }

func (r *Rule) after(ref time.Time) int64 {
	if r == nil {
		return civil.Forever
	}
	loc := zone.For(r.loc, ref)
	for from := search.SecondAfter(ref); ; {
		first := int64(civil.Forever)
		for i := range r.streams {
			first = min(first, r.streams[i].first(ref, from))
		}
		if first == civil.Forever {
			return first
		}
		if _, from = r.excluded(loc, first); from == first {
			return first
		}
	}
}

func (r *Rule) before(ref time.Time) int64 {
	if r == nil {
		return -civil.Forever
	}
	loc := zone.For(r.loc, ref)
	for from := search.SecondBefore(ref); ; {
		last := int64(-civil.Forever)
		for i := range r.streams {
			last = max(last, r.streams[i].last(ref, from))
		}
		if last == -civil.Forever {
			return last
		}
		start, end := r.excluded(loc, last)
		if start == end {
			return last
		}
		from = start - 1
	}
}

// excluded returns the instants [start, end) around t that an EXDATE leaves
// out. Both are t if none does.
func (r *Rule) excluded(loc *time.Location, t int64) (start, end int64) {
	ex := &r.exdates
	if len(ex.dates) > 0 {
		start, end = zone.Day(loc, t)
		if day := civil.Midnight(start + zone.At(loc, start, new(zone.Period)).Offset); ex.dates.Next(day) == day {
			return start, end
		}
	}
	if ex.instants.Next(t) == t || len(ex.walls) > 0 && onWallClock(&ex.walls, loc).First(t, t) == t {
		return t, t + 1
	}
	return t, t
}

// Count returns the number of occurrences in (from, to]. For one pattern, its
// cost goes by the months in the range, not the occurrences. A rule with no
// zone of its own goes by that of from.
func (r *Rule) Count(from, to time.Time) int {
	if r == nil {
		return 0
	}
	members := make([]intervalok.Series, len(r.streams))
	for i := range r.streams {
		members[i] = &r.streams[i]
	}
	all, loc := intervalok.Earliest(members...), zone.For(r.loc, from)
	first, last := max(search.SecondAfter(from), search.FirstInstant), min(to.Unix(), search.LastInstant)
	count := func(start, end int64) int {
		return intervalok.Count(all, time.Unix(max(start, first)-1, 0).In(loc), time.Unix(min(end-1, last), 0))
	}
	n, done := count(first, last+1), first
	for _, t := range r.exdates.instantsNear(loc, first, last) {
		if start, end := r.excluded(loc, t); end > done {
			n, done = n-count(start, end), end
		}
	}
	return n
}

// A view answers the rest of the module's questions about a rule.
type view struct{ *Rule }

func init() {
	facet.Register(&search.WallClocks, func(r *Rule) (search.WallClock, bool) { return view{r}, r != nil })
	facet.Register(&facet.Descriptions, func(r *Rule) (facet.Described, bool) { return view{r}, r != nil })
}

func (v view) Changes(from, to time.Time) (changes []search.Change) {
	for _, s := range v.streams {
		loc := zone.For(s.loc, from)
		for _, c := range onWallClock(s.set, loc).Changes(from, to, s.fixed) {
			if start, end := v.excluded(loc, c.At.Unix()); start == end && c.At.Unix() <= s.end(loc) {
				changes = append(changes, c)
			}
		}
	}
	return search.InOrder(changes)
}
