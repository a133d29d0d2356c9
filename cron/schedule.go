package cron

import (
	"math"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/internal/localtime/civil"
	"github.com/intervalok/intervalok/internal/localtime/wallclock"
	"github.com/intervalok/intervalok/internal/localtime/zone"
)

// A Schedule is a parsed expression, and an [intervalok.Series]. It is immutable
// and safe to share. A nil or zero Schedule never fires.
//
// Its zone is that of its CRON_TZ= or TZ= prefix, else that of [WithLocation],
// else UTC under WithDialect(EventBridge), else that of the time passed in. Results
// come in the zone of the time passed in. There is no search horizon: "none" is
// exact, for the years 1 to 9999.
type Schedule struct {
	cal   civil.Calendar
	every *interval // for @every and rate(), in place of cal
	loc   *time.Location
	clockRules

	// What the text form, the warnings and the notes need.
	dialect                   Dialect
	wild                      bool
	misread                   bool // whether it is sure not to mean what its author did
	hashed                    bool // whether an H made use of hash
	hashGiven                 bool // whether a prefix set it
	anchorGiven, zonePrefixed bool
	hash                      uint64
	body                      word // the expression, less its prefixes
}

type interval struct {
	intervalok.Series
	length time.Duration
	anchor time.Time // zero for the Unix epoch
}

func newInterval(length time.Duration, anchor *time.Time) *interval {
	if anchor == nil || anchor.IsZero() {
		return &interval{Series: intervalok.Every(length, time.Unix(0, 0)), length: length}
	}
	return &interval{intervalok.Every(length, *anchor), length, *anchor}
}

// Location returns the schedule's zone, or nil if it goes by the zone of the
// time passed in.
func (s *Schedule) Location() *time.Location {
	if s == nil {
		return nil
	}
	return s.loc
}

func (s *Schedule) hasFields() bool { return s != nil && s.every == nil }

func (s *Schedule) in(loc *time.Location) *wallclock.Search {
	// The rules have the same numbers in both packages.
	return &wallclock.Search{Set: &s.cal, Zone: loc, Gap: wallclock.Gap(s.gap), Fold: wallclock.Fold(s.fold)}
}

// Next returns the first occurrence strictly after t, or the zero time if
// there is none. It makes a Schedule one of robfig/cron's.
func (s *Schedule) Next(t time.Time) (next time.Time) {
	if !s.hasFields() {
		next, _ = intervalok.Next(s, t)
		return next
	}
	unix := wallclock.SecondAfter(t)
	if loc := zone.For(s.loc, t); loc == time.UTC {
		unix = s.cal.Next(unix) // a civil time is its own instant there
	} else {
		unix = s.in(loc).First(unix, wallclock.LastInstant)
	}
	if unix == civil.Forever {
		return next
	}
	return time.Unix(unix, 0).In(t.Location())
}

// Prev returns the last occurrence strictly before t, or the zero time if
// there is none.
func (s *Schedule) Prev(t time.Time) (prev time.Time) {
	if !s.hasFields() {
		prev, _ = intervalok.Prev(s, t)
		return prev
	}
	unix := wallclock.SecondBefore(t)
	if loc := zone.For(s.loc, t); loc == time.UTC {
		unix = s.cal.Prev(unix)
	} else {
		unix = s.in(loc).Last(unix, wallclock.FirstInstant)
	}
	if unix == -civil.Forever {
		return prev
	}
	return time.Unix(unix, 0).In(t.Location())
}

// UntilNext returns the time from ref to the next occurrence, or [intervalok.Never].
func (s *Schedule) UntilNext(ref time.Time) time.Duration {
	if s == nil {
		return intervalok.Never
	}
	if s.every != nil {
		return s.every.UntilNext(ref)
	}
	return wallclock.Distance(s.in(zone.For(s.loc, ref)).First(wallclock.SecondAfter(ref), wallclock.LastInstant), ref)
}

// SincePrev returns the time from the previous occurrence to ref, or [intervalok.Never].
func (s *Schedule) SincePrev(ref time.Time) time.Duration {
	if s == nil {
		return intervalok.Never
	}
	if s.every != nil {
		return s.every.SincePrev(ref)
	}
	return wallclock.Distance(s.in(zone.For(s.loc, ref)).Last(wallclock.SecondBefore(ref), wallclock.FirstInstant), ref)
}

// Count returns the number of occurrences in (from, to]. Its cost goes by the
// months in the range, not the occurrences. A schedule with no zone of its own
// goes by that of from.
func (s *Schedule) Count(from, to time.Time) int {
	if s == nil {
		return 0
	}
	if s.every != nil {
		return intervalok.Count(s.every.Series, from, to)
	}
	return int(min(s.in(zone.For(s.loc, from)).Count(wallclock.SecondAfter(from), to.Unix()), math.MaxInt))
}
