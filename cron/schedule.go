// Package cron parses cron expressions in four dialects, and finds their next
// and previous occurrences in any zone. Reach for it when work belongs to times
// on a calendar.
//
// When a zone's clocks go forward, the times that they skip are a gap: 02:30
// didn't happen in Berlin on 29 March 2026. When they go back, the times that
// they show twice are a fold: 02:30 happened twice there on 25 October 2026.
// A schedule's [Gap] and [Fold] rules turn its fields into one set of instants,
// and every method answers from that set. By default, "30 2 * * *" runs once
// on both days.
package cron

import (
	"math"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/internal/span"
)

// A Schedule is a parsed expression, and an intervalok.Series. It is immutable
// and safe to share. A nil or zero Schedule never fires.
//
// Its zone is that of its CRON_TZ= or TZ= prefix, else that of [WithLocation],
// else that of the time passed in. Results come in the zone of the time passed
// in. There is no search horizon: "none" is exact, for the years 1 to 9999.
type Schedule struct {
	cal   calendar
	every *interval // for @every and rate(), in place of cal
	loc   *time.Location
	gap   Gap
	fold  Fold

	// What the text form and the warnings need.
	dialect Dialect
	wild    bool
	hashed  bool // whether an H made use of hash
	hash    uint64
	expr    string
	bodyAt  int // where expr's prefixes end
}

type interval struct {
	intervalok.Series
	length time.Duration
	anchor time.Time // zero for the Unix epoch
}

func newInterval(length time.Duration, anchor time.Time) *interval {
	from := anchor
	if from.IsZero() {
		from = time.Unix(0, 0)
	}
	return &interval{intervalok.Every(length, from), length, anchor}
}

// Location returns the schedule's zone, or nil if it goes by the zone of the
// time passed in.
func (s *Schedule) Location() *time.Location {
	if s == nil {
		return nil
	}
	return s.loc
}

func (s *Schedule) zoneFor(t time.Time) *time.Location {
	if s.loc != nil {
		return s.loc
	}
	return t.Location()
}

// secondAfter and secondBefore return the nearest whole Unix second strictly on
// that side of t.
func secondAfter(t time.Time) int64  { return min(t.Unix(), lastInstant) + 1 }
func secondBefore(t time.Time) int64 { return t.Unix() + int64(min(t.Nanosecond(), 1)) - 1 }

// Next returns the first occurrence strictly after t, or the zero time if
// there is none. It makes a Schedule one of robfig/cron's.
func (s *Schedule) Next(t time.Time) (next time.Time) {
	if s == nil {
		return next
	}
	if s.every != nil {
		next, _ = intervalok.Next(s.every, t)
	} else if unix := s.first(s.zoneFor(t), secondAfter(t)); unix != forever {
		next = time.Unix(unix, 0).In(t.Location())
	}
	return next
}

// Prev returns the last occurrence strictly before t, or the zero time if
// there is none.
func (s *Schedule) Prev(t time.Time) (prev time.Time) {
	if s == nil {
		return prev
	}
	if s.every != nil {
		prev, _ = intervalok.Prev(s.every, t)
	} else if unix := s.last(s.zoneFor(t), secondBefore(t)); unix != -forever {
		prev = time.Unix(unix, 0).In(t.Location())
	}
	return prev
}

// UntilNext returns the time from ref to the next occurrence, or intervalok.Never.
func (s *Schedule) UntilNext(ref time.Time) time.Duration {
	if s == nil {
		return intervalok.Never
	}
	if s.every != nil {
		return s.every.UntilNext(ref)
	}
	if unix := s.first(s.zoneFor(ref), secondAfter(ref)); unix != forever {
		return span.Between(ref, time.Unix(unix, 0))
	}
	return intervalok.Never
}

// SincePrev returns the time from the previous occurrence to ref, or intervalok.Never.
func (s *Schedule) SincePrev(ref time.Time) time.Duration {
	if s == nil {
		return intervalok.Never
	}
	if s.every != nil {
		return s.every.SincePrev(ref)
	}
	if unix := s.last(s.zoneFor(ref), secondBefore(ref)); unix != -forever {
		return span.Between(time.Unix(unix, 0), ref)
	}
	return intervalok.Never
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
	return int(min(s.count(s.zoneFor(from), secondAfter(from), to.Unix()), math.MaxInt))
}
