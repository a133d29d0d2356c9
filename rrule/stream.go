package rrule

import (
	"math"
	"time"

	"github.com/intervalok/intervalok/internal/civil"
	"github.com/intervalok/intervalok/internal/search"
	"github.com/intervalok/intervalok/internal/zone"
)

// A stream is one of the sets that a rule is the union of, and a series itself.
type stream struct {
	set   search.Set
	loc   *time.Location // nil for the reference's
	until *stamp
	fixed bool // its times are set times of day, and no steady rhythm
}

// onWallClock applies the RFC's rules for gaps and folds.
func onWallClock(set search.Set, loc *time.Location) *search.Search {
	return &search.Search{Set: set, Zone: loc, Gap: search.GapShift, Fold: search.FoldFirst}
}

// end returns the last instant that may occur.
func (s *stream) end(loc *time.Location) int64 {
	if s.until == nil {
		return search.LastInstant
	}
	return s.until.lastInstant(loc)
}

func (s *stream) first(ref time.Time, from int64) int64 {
	loc := zone.For(s.loc, ref)
	if first := onWallClock(s.set, loc).First(from, search.LastInstant); first <= s.end(loc) {
		return first
	}
	return civil.Forever
}

func (s *stream) last(ref time.Time, from int64) int64 {
	loc := zone.For(s.loc, ref)
	return onWallClock(s.set, loc).Last(min(from, s.end(loc)), search.FirstInstant)
}

func (s *stream) UntilNext(ref time.Time) time.Duration {
	return search.Distance(s.first(ref, search.SecondAfter(ref)), ref)
}

func (s *stream) SincePrev(ref time.Time) time.Duration {
	return search.Distance(s.last(ref, search.SecondBefore(ref)), ref)
}

func (s *stream) Count(from, to time.Time) int {
	loc := zone.For(s.loc, from)
	return int(min(onWallClock(s.set, loc).Count(search.SecondAfter(from), min(to.Unix(), s.end(loc))), math.MaxInt))
}
