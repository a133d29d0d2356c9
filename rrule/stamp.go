package rrule

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/intervalok/intervalok/internal/civil"
	"github.com/intervalok/intervalok/internal/search"
	"github.com/intervalok/intervalok/internal/zone"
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
	dates    search.List // their midnights
	walls    search.List // in the rule's zone
	instants search.List
}

// collect sorts a list for a rule in loc. A time in another zone becomes an instant.
func collect(part string, list []stamp, loc *time.Location) (s stamps, _ *ParseError) {
	for _, v := range list {
		switch {
		case v.isDate:
			s.dates = append(s.dates, v.wall)
		case v.loc == nil || loc != nil && v.loc.String() == loc.String():
			s.walls = append(s.walls, v.wall)
		case !inRange(v.instant(nil)):
			return s, fault(part, civil.Time(v.wall).Format(timeLayout), "in UTC, it must be in the years 1 to 9999")
		default:
			s.instants = append(s.instants, v.instant(nil))
		}
	}
	return stamps{sorted(s.dates), sorted(s.walls), sorted(s.instants)}, nil
}

func inRange(t int64) bool { return t >= civil.First && t <= civil.Last }

func sorted[S ~[]E, E cmp.Ordered](list S) S {
	slices.Sort(list)
	return slices.Compact(list)
}

// instantsNear returns, in order, an instant for each stamp in or near [first, last].
func (s *stamps) instantsNear(loc *time.Location, first, last int64) (near []int64) {
	const margin = zone.MaxOffset + civil.SecondsPerDay
	for _, list := range []struct {
		search.List
		loc *time.Location
	}{{s.dates, loc}, {s.walls, loc}, {s.instants, time.UTC}} {
		for t := list.Next(first - margin); t <= last+margin; t = list.Next(t + 1) {
			near = append(near, zone.Read(list.loc, t).First)
		}
	}
	return sorted(near)
}
