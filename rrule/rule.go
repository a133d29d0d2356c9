package rrule

import (
	"time"

	"github.com/intervalok/intervalok/internal/localtime/civil"
	"github.com/intervalok/intervalok/internal/localtime/wallclock"
	"github.com/intervalok/intervalok/internal/seek"
)

// A Rule is parsed text, and a [github.com/intervalok/intervalok.Series]. It is
// immutable and safe to share. A nil or zero Rule never fires.
//
// Its zone is that of its start, else that of [WithLocation], else that of the
// time passed in. Results come in the zone of the time passed in. The cost of a
// query doesn't grow with the distance from the start. "None" is exact for the
// years 1 to 9999, unless the rule excludes about a million occurrences in a row:
// then the query's budget runs out.
type Rule struct {
	loc             *time.Location
	start           *stamp
	recurs, exrules []*recur
	rdates, exdates stamps
	ignored         []string // a warning for each thing in the text that has no effect

	searcher *searcher
	only     *shortcut // nil unless the rule is simple enough
}

func (r *Rule) isZero() bool { return r == nil || r.searcher == nil }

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
func (r *Rule) Next(t time.Time) time.Time { return wallclock.Time(r.nearest(t, seek.Forward), t) }

// Prev returns the last occurrence strictly before t, or the zero time if
// there is none.
func (r *Rule) Prev(t time.Time) time.Time { return wallclock.Time(r.nearest(t, seek.Backward), t) }

// UntilNext returns the time from ref to the next occurrence, or
// [github.com/intervalok/intervalok.Never].
func (r *Rule) UntilNext(ref time.Time) time.Duration {
	return wallclock.Distance(r.nearest(ref, seek.Forward), ref)
}

// SincePrev returns the time from the previous occurrence to ref, or
// [github.com/intervalok/intervalok.Never].
func (r *Rule) SincePrev(ref time.Time) time.Duration {
	return wallclock.Distance(r.nearest(ref, seek.Backward), ref)
}

// nearest returns a Unix time, or civil.Forever for none.
func (r *Rule) nearest(ref time.Time, dir seek.Direction) int64 {
	if r.isZero() {
		return civil.Forever
	}
	if r.only != nil {
		if t := r.only.nearest(ref, dir); !r.only.mayExclude(t) {
			return t
		}
	}
	if a := seek.Find(r.searcher.Searcher, seek.Beyond(ref, dir)); a.Found {
		return a.At.Sec
	}
	return civil.Forever
}

// Count returns the number of occurrences in (from, to]. For one pattern, its
// cost goes by the months in the range and by the occurrences that are excluded,
// not by the others. A rule with no zone of its own goes by that of from.
func (r *Rule) Count(from, to time.Time) int {
	if r.isZero() {
		return 0
	}
	return seek.Count(r.searcher.Searcher, from, to)
}
