package cron

import (
	"cmp"
	"math/bits"
	"strconv"
	"strings"

	"github.com/intervalok/intervalok/internal/civil"
	"github.com/intervalok/intervalok/internal/english"
)

// Describe says in English when the schedule fires, as in "At 02:30 on Monday
// through Friday (Europe/Berlin)". It is written from the parsed fields, so it
// shows what a dialect made of the text, and the values of H. The wording may
// change between releases.
func (s *Schedule) Describe() string {
	switch {
	case s != nil && s.every != nil:
		return s.every.describe()
	case s == nil || s.cal.Days.Month == 0:
		return "Never"
	}
	d := &s.cal.Days
	days := describeDays(d)
	times, listed := english.Times(s.cal.Hour, s.cal.Minute, s.cal.Second, days == "")
	if listed && d.Day == civil.AllDays && d.Weekday == civil.AllWeekdays {
		times += " every day"
	}
	return english.Sentence(times, days) + english.InZone(s.loc)
}

func (every *interval) describe() string {
	length := english.Duration(every.length)
	if !strings.Contains(length, " and ") {
		length = strings.TrimPrefix(length, "1 ")
	}
	if every.anchor.IsZero() {
		return "Every " + length
	}
	return "Every " + length + ", counted from " + every.anchor.UTC().Format("2006-01-02 15:04:05.999999999 UTC")
}

// describeDays returns nothing for every day.
func describeDays(set *civil.Days) string {
	d, rare := *set, civil.RareRules{}
	if d.Rare != nil {
		rare = *d.Rare
	}
	asNthWeekday(&d, &rare)
	var months, years string
	if d.Month != civil.AllMonths {
		months = english.MonthNames(d.Month, rare.Years == nil)
	}
	if rare.Years != nil {
		years = " in " + describeYears(rare.Years)
	}
	inMonths := ""
	if months != "" {
		inMonths = " in " + months
	}
	dates := describeDates(d.Day, &rare)
	plain, numbered := describeWeekdays(d.Weekday, &rare)
	weekdays := english.List(append(plain, numbered...))
	if numbered != nil {
		weekdays += " of the month"
	}

	switch noDates, noWeekdays := d.Day != civil.AllDays && dates == "", d.Weekday != civil.AllWeekdays && weekdays == ""; {
	case noDates && noWeekdays || !d.Either && (noDates || noWeekdays):
		return "on no day" // robfig reads "," as an empty list
	case dates != "" && weekdays == "":
		if len(rare.Years) == 1 && bits.OnesCount16(d.Month) == 1 {
			years = years[len(" in"):]
		}
		return "on " + english.OfMonths(dates, months) + years
	case dates == "" && plain == nil && numbered != nil:
		return "on " + english.OfMonths(english.List(numbered), months) + years
	case dates == "" && weekdays != "":
		return "on " + weekdays + inMonths + years
	case dates == "":
		return inMonths + years
	case d.Either:
		return "on " + dates + " of the month or on " + weekdays + "," + inMonths + years
	}
	return "on " + english.OfMonths(dates, months) + years + english.IfThatIs(weekdays)
}

// asNthWeekday turns "the 1st through 7th, if that is Monday" into "the first Monday".
func asNthWeekday(d *civil.Days, rare *civil.RareRules) {
	if d.Either || bits.OnesCount8(d.Weekday) != 1 || rare.FromEnd|rare.Nearest|rare.NearestFromEnd != 0 || rare.Nth != 0 || rare.Last != 0 {
		return
	}
	var whole uint32 // the days of the month's weeks that are chosen whole
	var nth uint64
	for week := range 4 {
		if days := uint32(civil.AllWeekdays) << (7 * week); d.Day&days == days {
			whole, nth = whole|days, nth|uint64(d.Weekday)<<(7*week)
		}
	}
	if whole == d.Day {
		d.Day, d.Weekday, rare.Nth = civil.AllDays, 0, nth
	}
}

func describeDates(days uint32, rare *civil.RareRules) string {
	if days == civil.AllDays {
		return ""
	}
	fromEnd := func(n int) string {
		switch n {
		case 0:
			return "the last day"
		case 1:
			return "the day before the last"
		}
		return "the " + english.Ordinal(n) + " day before the last"
	}
	parts := english.DayNames(days)
	for _, day := range civil.Members(uint64(rare.Nearest)) {
		part := "the weekday nearest the " + english.Ordinal(day+1)
		if rare.NotFromLastSunday && day >= lastSureDay {
			part += " (unless that is a Sunday and the last day)"
		}
		parts = append(parts, part)
	}
	for _, n := range civil.Members(uint64(rare.FromEnd)) {
		parts = append(parts, fromEnd(n))
	}
	for _, n := range civil.Members(uint64(rare.NearestFromEnd)) {
		if n == 0 {
			parts = append(parts, "the last weekday")
		} else {
			parts = append(parts, "the weekday nearest "+fromEnd(n))
		}
	}
	return english.List(parts)
}

// describeWeekdays returns the weekdays that match in every week, and those
// that match by their place in the month.
func describeWeekdays(weekdays uint8, rare *civil.RareRules) (plain, numbered []string) {
	if weekdays == civil.AllWeekdays {
		return nil, nil
	}
	for _, n := range civil.Members(rare.Nth) {
		numbered = append(numbered, "the "+english.Position(n/7+1)+" "+english.Weekdays[n%7])
	}
	for _, w := range civil.Members(uint64(rare.Last)) {
		numbered = append(numbered, "the last "+english.Weekdays[w])
	}
	return english.WeekdayNames(weekdays), numbered
}

func describeYears(list []uint16) string {
	years := make([]int, len(list))
	for i, y := range list {
		years[i] = int(y)
	}
	if text, ok := english.Spaced("year", years, strconv.Itoa); ok {
		return text
	}
	return english.Values(years, 0, strconv.Itoa)
}

func (v view) Phrases() (whole, days string) {
	whole = english.Clause(strings.TrimSuffix(v.Describe(), english.InZone(v.loc)))
	if v.every != nil {
		return whole, "on the days of a run " + whole
	}
	return whole, strings.Trim(cmp.Or(describeDays(&v.cal.Days), "every day"), " ,")
}
