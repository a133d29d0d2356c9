package rrule

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/intervalok/intervalok/internal/localtime/civil"
	"github.com/intervalok/intervalok/internal/localtime/wallclock"
	"github.com/intervalok/intervalok/internal/localtime/zone"
)

const (
	dateLayout = "20060102"
	timeLayout = "20060102T150405"
)

// A stamp is a date or a time as the text gives it.
type stamp struct {
	wall   int64          // a date is its midnight
	loc    *time.Location // nil if it names none
	isDate bool
}

// parseStamp reads a value of DTSTART, UNTIL, RDATE or EXDATE. loc is from its TZID.
func parseStamp(part, text string, loc *time.Location) (stamp, *ParseError) {
	digits, utc := strings.CutSuffix(strings.ToUpper(text), "Z")
	s, layout := stamp{loc: loc}, timeLayout
	if len(text) == len(dateLayout) {
		s, layout = stamp{isDate: true}, dateLayout
	}
	if len(digits) == len(timeLayout)-2 {
		digits += "00" // a time without seconds
	}
	t, err := time.Parse(layout, digits)
	switch {
	case err != nil || len(digits) != len(layout) || t.Year() == 0:
		return s, fault(part, text, "must be a real date and time, written as 20260105T090000, with a Z after it for UTC, or a date such as 20260105")
	case utc && loc != nil && loc != time.UTC:
		return s, fault(part, text, "the Z says UTC, but TZID names another zone: leave one of them out")
	case utc:
		s.loc = time.UTC
	}
	s.wall = t.Unix()
	return s, nil
}

// instant returns when s is, in loc if it names no zone.
func (s *stamp) instant(loc *time.Location) int64 {
	if s.loc == time.UTC {
		return s.wall
	}
	if s.loc != nil {
		loc = s.loc
	}
	return zone.Read(loc, s.wall).First
}

// endsDay reports whether s, as an UNTIL, covers all of its day.
func (s *stamp) endsDay() bool {
	return s.isDate || s.loc == nil && civil.Midnight(s.wall+1) == s.wall+1
}

// lastInstant is instant for an UNTIL.
func (s *stamp) lastInstant(loc *time.Location) int64 {
	if s.endsDay() {
		return zone.Read(loc, civil.Midnight(s.wall)+civil.SecondsPerDay).Reached - 1
	}
	return s.instant(loc)
}

// stamps are the values of RDATE or of EXDATE.
type stamps struct {
	dates    wallclock.List // their midnights
	walls    wallclock.List // in the rule's zone
	instants wallclock.List
}

// collect sorts a list for a rule in loc. A time in another zone becomes an instant.
func collect(part string, list []stamp, loc *time.Location) (s stamps, _ *ParseError) {
	for i, v := range list {
		kind, t := &s.walls, v.wall
		switch {
		case v.isDate:
			kind = &s.dates
		case v.loc != nil && (loc == nil || v.loc.String() != loc.String()):
			kind, t = &s.instants, v.instant(nil)
			if !inRange(t) {
				return s, fault(part, civil.Time(v.wall).Format(timeLayout), "in UTC, it must be in the years 1 to 9999")
			}
		}
		if i == 0 { // a long list is nearly always of one kind
			*kind = make(wallclock.List, 0, len(list))
		}
		*kind = append(*kind, t)
	}
	return stamps{sorted(s.dates), sorted(s.walls), sorted(s.instants)}, nil
}

func inRange(t int64) bool { return t >= civil.First && t <= civil.Last }

func sorted[S ~[]E, E cmp.Ordered](list S) S {
	slices.Sort(list)
	return slices.Compact(list)
}

func (s *stamps) size() int { return len(s.dates) + len(s.walls) + len(s.instants) }

// same reports whether two stamps say the same.
func (s *stamp) same(other *stamp) bool {
	return s.wall == other.wall && s.isDate == other.isDate && (s.loc == nil) == (other.loc == nil) && s.loc.String() == other.loc.String()
}
