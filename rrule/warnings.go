package rrule

import (
	"fmt"
	"slices"
	"time"

	"github.com/intervalok/intervalok/internal/english"
	"github.com/intervalok/intervalok/internal/localtime/civil"
	"github.com/intervalok/intervalok/internal/localtime/wallclock"
	"github.com/intervalok/intervalok/internal/seek"
)

// Warnings reports what is legal but probably unintended: a rule that never
// fires, and parts of its text that are ignored. The wording may change between
// releases.
func (r *Rule) Warnings() []string {
	if r.isZero() {
		return nil
	}
	warnings := slices.Clone(r.ignored)
	switch a := seek.Find(r.searcher, seek.Beyond(time.Unix(wallclock.FirstInstant, 0).UTC(), seek.Forward)); {
	case a.Found:
	case !a.At.Ended():
		warnings = append(warnings, "the rule excludes all of its occurrences up to "+english.Date(a.At.In(time.UTC))+", which is as far as the search got")
	case len(r.searcher.streams) > 0 && (r.exrules != nil || r.exdates.size() > 0):
		warnings = append(warnings, "the rule never fires: all of its occurrences are excluded")
	default:
		warnings = append(warnings, "the rule never fires: no date and time matches all of its parts")
	}
	return warnings
}

// Notes says what will really happen where a rule may surprise, but is often
// meant as written: a start that no pattern matches, and a day that some months
// lack. The wording may change between releases.
func (r *Rule) Notes() (notes []string) {
	if r.isZero() {
		return nil
	}
	if r.recurs != nil && r.hasStart() && !r.accountsForStart() {
		start := english.DateTime(civil.Time(r.start.wall))
		if r.allDay() {
			start = english.Date(civil.Time(r.start.wall))
		}
		notes = append(notes, "DTSTART, "+start+", doesn't match the pattern, so it is no occurrence here, though calendars show it: add it as an RDATE to keep it")
	}
	for _, rec := range r.recurs {
		if note := rec.withDefaults(r.startWall()).missingDay(r.startWall()); note != "" {
			return append(notes, note)
		}
	}
	return notes
}

// accountsForStart reports whether the start is an occurrence, or is excluded on purpose.
func (r *Rule) accountsForStart() bool {
	wall, instant := r.start.wall, r.start.wall
	if r.loc != nil {
		instant = r.start.instant(r.loc)
	}
	has := func(set wallclock.Set, t int64) bool { return set.Count(t, t+1) > 0 }
	return slices.ContainsFunc(r.searcher.streams, func(s *stream) bool { return s.loc == r.loc && has(s.set, wall) }) ||
		has(r.rdates.instants, instant) || has(r.exdates.instants, instant) || has(r.exdates.walls, wall) || has(r.exdates.dates, civil.Midnight(wall))
}

// missingDay notes a day of the month that some of the pattern's months lack,
// unless the pattern shows that its writer has thought of those months.
func (r *recur) missingDay(start int64) string {
	const february, thirtyDays = 1 << 1, 1<<3 | 1<<5 | 1<<8 | 1<<10
	days := r.by[byMonthDay]
	if r.freq < monthly || days == nil || r.skip != skipUnsaid || r.has(bySetPos) || r.byDay != nil || slices.Contains(days, -1) {
		return ""
	}
	day := days[len(days)-1]
	if slices.Contains(days, day-1) {
		return "" // the end of a run of days
	}
	months := r.months()
	if r.freq == monthly {
		var reached uint64
		for step := range int64(12) {
			reached |= 1 << ((int64(civil.Time(start).Month()-1) + step*r.interval) % 12)
		}
		months &= reached
	}
	lacking := uint16(months) & map[int]uint16{29: february, 30: february, 31: february | thirtyDays}[day]
	if lacking == 0 {
		return ""
	}
	names := english.MonthNames(lacking, true)
	if day == 29 {
		names += " outside leap years"
	}
	return fmt.Sprintf("there is no %s in %s, and so no run for it there: add SKIP=BACKWARD to run on the month's last day instead", english.Ordinal(day), names)
}
