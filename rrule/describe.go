package rrule

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/intervalok/intervalok/internal/civil"
	"github.com/intervalok/intervalok/internal/english"
	"github.com/intervalok/intervalok/internal/zone"
)

var unitNames = strings.Fields("second minute hour day week month year")

// Describe says in English when the rule fires, as in "At 09:00 on Monday, every
// 2 weeks from 5 January 2026 (Europe/Berlin)". The wording may change between
// releases.
func (r *Rule) Describe() string {
	if r == nil || r.recurs == nil && r.streams == nil {
		return "Never"
	}
	return english.Sentence(r.describe(true)) + english.InZone(r.loc)
}

func (v view) Phrases() (whole, days string) { return v.describe(true), v.describe(false) }

func (r *Rule) describe(withTimes bool) string {
	var parts []string
	for _, rec := range r.recurs {
		parts = append(parts, english.Clause(rec.withDefaults(r.startWall()).describe(r.startWall(), r.loc, withTimes)))
	}
	if dates := r.rdates.describe(r.loc); dates != "" {
		parts = append(parts, "on "+dates)
	}
	text := strings.Join(parts, "; and ")
	if dates := r.exdates.describe(r.loc); dates != "" {
		text += ", except on " + dates
	}
	return text
}

// describe lists the stamps, or counts them if they are many.
func (s *stamps) describe(loc *time.Location) string {
	if n := len(s.dates) + len(s.walls) + len(s.instants); n > 3 {
		return english.Quantity(n, "listed date")
	}
	var parts []string
	for _, t := range s.dates {
		parts = append(parts, english.Date(civil.Time(t)))
	}
	for _, t := range s.walls {
		parts = append(parts, english.DateTime(civil.Time(t)))
	}
	for _, t := range s.instants {
		parts = append(parts, describeInstant(t, loc))
	}
	return english.List(parts)
}

func describeInstant(t int64, loc *time.Location) string {
	if loc == nil {
		return english.DateTime(civil.Time(t)) + " UTC"
	}
	return english.DateTime(civil.Time(t).In(loc))
}

// describe needs a pattern with its defaults.
func (r *recur) describe(start int64, loc *time.Location, withTimes bool) string {
	days, pickedDays := r.describeDays()
	times, rhythm := r.describeTimes(days == "")
	if !withTimes && r.freq >= daily && days+rhythm != "" {
		times = ""
	}
	var picks, weeks, from, end string
	if r.has(bySetPos) && !pickedDays {
		picks = ", only the " + describePositions(r.by[bySetPos]) + " of these in each " + unitNames[r.freq] + ","
	}
	if r.weekStart != time.Monday && (r.has(byWeekNo) || r.freq == weekly && (r.interval > 1 || r.has(bySetPos))) {
		weeks = ", with weeks starting on " + r.weekStart.String()
	}
	switch t := civil.Time(start); {
	case start == civil.First && r.interval == 1 && r.count == 0:
	case r.freq < daily:
		from = ", from " + english.DateTime(t)
	case rhythm != "":
		from = "from " + english.Date(t)
	default:
		from = ", from " + english.Date(t)
	}
	switch {
	case r.count == 1:
		end = ", once"
	case r.count > 1:
		end = fmt.Sprintf(", %d times", r.count)
	case r.until != nil:
		end = ", until " + r.until.describeUntil(loc)
	}
	if from != "" && r.until != nil {
		end = end[1:]
	}
	return english.Sentence(times, days, picks, rhythm, from, end, weeks)
}

func (s *stamp) describeUntil(loc *time.Location) string {
	switch {
	case s.endsDay():
		return "the end of " + english.Date(civil.Time(s.wall))
	case s.loc == nil:
		return english.DateTime(civil.Time(s.wall))
	}
	if _, end := zone.Day(cmp.Or(loc, time.UTC), s.wall); loc != nil && end == s.wall+1 {
		return "the end of " + english.Date(civil.Time(s.wall).In(loc))
	}
	return describeInstant(s.wall, loc)
}

// describeTimes returns the times of day and, unless they say it, how often the periods come.
func (r *recur) describeTimes(everyDay bool) (times, rhythm string) {
	every := english.Every(int(r.interval), unitNames[r.freq])
	set := func(part int, all uint64) uint64 {
		if !r.has(part) {
			return all
		}
		return bitSet(r.by[part], 0) & all
	}
	hours, minutes, seconds := set(byHour, civil.AllHours), set(byMinute, civil.AllSixty), set(bySecond, civil.AllSixty)
	if seconds == 0 {
		return "at a leap second, which never comes,", ""
	}
	if r.freq >= daily || r.interval == 1 {
		times, listed := english.Times(hours, minutes, seconds, everyDay && r.interval == 1)
		switch {
		case r.interval > 1:
			rhythm = ", " + every
		case everyDay && listed:
			rhythm = "every day"
		}
		return times, rhythm
	}

	// The periods drift against the clock, so the fields are limits and offsets.
	parts := []string{every}
	for i, part := range []int{byHour, byMinute, bySecond} {
		switch unit := hourly - frequency(i); {
		case unit >= r.freq && r.has(part):
			parts = append(parts, "in "+english.Numbered(unitNames[unit], r.by[part]))
		case unit < r.freq && !slices.Equal(r.by[part], []int{0}):
			parts = append(parts, "at "+english.Numbered(unitNames[unit], r.by[part]))
		}
	}
	return strings.Join(parts, " "), ""
}

// describeDays returns nothing for every day. picked reports that it has said BYSETPOS too.
func (r *recur) describeDays() (text string, picked bool) {
	var months string
	if r.has(byMonth) {
		months = english.MonthNames(uint16(bitSet(r.by[byMonth], 1)), r.freq != yearly || r.interval == 1)
	}
	// The first phrase to speak of the month takes the months' names along.
	ofMonth := func(days string) string {
		days, months = english.OfMonths(days, months), ""
		return days
	}
	var conditions []string
	if r.has(byMonthDay) {
		conditions = append(conditions, ofMonth(describeMonthDays(r.by[byMonthDay])))
	}
	if r.has(byYearDay) {
		conditions = append(conditions, "the "+describePositions(r.by[byYearDay])+" day of the year")
	}
	switch weekdays, numbered := r.describeWeekdays(); {
	case weekdays == "Monday through Friday" && conditions == nil && r.picksDaysOfMonth():
		conditions, picked = []string{ofMonth("the " + describePositions(r.by[bySetPos]) + " weekday")}, true
	case numbered && r.freq == yearly && !r.has(byMonth):
		conditions = append(conditions, weekdays+" of the year")
	case numbered && !strings.HasPrefix(weekdays, "the "):
		conditions = append(conditions, weekdays+" of the month")
	case numbered:
		conditions = append(conditions, ofMonth(weekdays))
	case weekdays != "":
		conditions = append(conditions, weekdays)
	}
	for i, condition := range conditions {
		if i == 0 {
			text = "on " + condition
		} else {
			text += english.IfThatIs(condition) + ","
		}
	}
	if r.has(byWeekNo) {
		text += " in the " + describePositions(r.by[byWeekNo]) + " week of the year"
	}
	if months != "" {
		text += " in " + months
	}
	return text, picked
}

func (r *recur) picksDaysOfMonth() bool {
	return r.freq == monthly && r.has(bySetPos) && len(r.by[byHour])*len(r.by[byMinute])*len(r.by[bySecond]) == 1
}

func (r *recur) describeWeekdays() (text string, numbered bool) {
	var plain uint8
	var fromStart, fromEnd []string
	for _, w := range r.byDay {
		switch {
		case w.n == 0:
			plain |= 1 << w.day
		case w.n > 0:
			fromStart = append(fromStart, "the "+english.Position(w.n)+" "+w.day.String())
		default:
			fromEnd = append(fromEnd, "the "+english.Position(w.n)+" "+w.day.String())
		}
	}
	if plain == civil.AllWeekdays {
		return "", false
	}
	return english.List(slices.Concat(english.WeekdayNames(plain), fromStart, fromEnd)), fromStart != nil || fromEnd != nil
}

func describeMonthDays(positions []int) string {
	split, _ := slices.BinarySearch(positions, 0)
	parts := english.DayNames(uint32(bitSet(positions[split:], 1)))
	if split > 0 {
		parts = append(parts, "the "+describePositions(positions[:split])+" day")
	}
	return english.List(parts)
}

// describePositions returns "first, third and last".
func describePositions(positions []int) string {
	split, _ := slices.BinarySearch(positions, 0)
	return english.List(append(english.Ranges(positions[split:], 0, english.Position), english.Ranges(positions[:split], 0, english.Position)...))
}
