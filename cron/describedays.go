package cron

import (
	"strconv"
	"strings"
)

// describeDays returns nothing for every day.
func describeDays(d *daySet) string {
	rare := d.rare
	if rare == nil {
		rare = new(rareRules)
	}
	dates, weekdays := describeDates(d, rare), describeWeekdays(d, rare)
	months := listValues(members(uint64(d.month)), 12, func(m int) string { return monthNames[m] })
	var parts []string
	switch noDates, noWeekdays := d.day != allDays && dates == "", d.weekday != allWeekdays && weekdays == ""; {
	case noDates && noWeekdays || !d.either && (noDates || noWeekdays):
		return "on no day" // robfig reads "," as an empty list
	case dates != "" && weekdays == "" && d.month != allMonths:
		parts, months = append(parts, "on "+dates+" of "+months), ""
	case dates != "" && weekdays == "":
		parts = append(parts, "on "+dates+" of the month")
	case dates == "" && weekdays != "":
		parts = append(parts, "on "+weekdays)
	case dates != "" && d.either:
		parts = append(parts, "on "+dates+" of the month or on "+weekdays+",")
	case dates != "":
		parts = append(parts, "on "+dates+" of the month and only on "+weekdays+",")
	}
	if months != "" && d.month != allMonths {
		parts = append(parts, "in "+months)
	}
	if rare.years != nil {
		parts = append(parts, "in "+describeYears(rare.years))
	}
	return strings.TrimSuffix(strings.Join(parts, " "), ",")
}

func describeDates(d *daySet, rare *rareRules) string {
	if d.day == allDays {
		return ""
	}
	date := func(day int) string { return ordinal(day + 1) }
	fromEnd := func(n int) string {
		if n == 0 {
			return "the last day"
		}
		return quantity(n, "day") + " before the last day"
	}
	var parts []string
	days := members(uint64(d.day))
	if text, ok := spaced("day", days, func(day int) string { return "the " + date(day) }); ok {
		parts = append(parts, text)
	} else if len(days) > 0 {
		parts = rangeNames(days, 0, date)
		parts[0] = "the " + parts[0]
	}
	for _, day := range members(uint64(rare.nearest)) {
		parts = append(parts, "the weekday nearest the "+date(day))
	}
	for _, n := range members(uint64(rare.fromEnd)) {
		parts = append(parts, fromEnd(n))
	}
	for _, n := range members(uint64(rare.nearestFromEnd)) {
		if n == 0 {
			parts = append(parts, "the last weekday")
		} else {
			parts = append(parts, "the weekday nearest "+fromEnd(n))
		}
	}
	return joinList(parts)
}

func describeWeekdays(d *daySet, rare *rareRules) string {
	if d.weekday == allWeekdays {
		return ""
	}
	// Start the week on Monday, so that a weekend reads "Saturday and Sunday".
	fromMonday := members(uint64(d.weekday>>1 | d.weekday&1<<6))
	parts := rangeNames(fromMonday, 7, func(w int) string { return weekdayNames[(w+1)%7] })
	plain := len(parts)
	for _, n := range members(rare.nth) {
		parts = append(parts, "the "+[]string{"first", "second", "third", "fourth", "fifth"}[n/7]+" "+weekdayNames[n%7])
	}
	for _, w := range members(uint64(rare.last)) {
		parts = append(parts, "the last "+weekdayNames[w])
	}
	if len(parts) > plain {
		return joinList(parts) + " of the month"
	}
	return joinList(parts)
}

func describeYears(list []uint16) string {
	years := make([]int, len(list))
	for i, y := range list {
		years[i] = int(y)
	}
	if text, ok := spaced("year", years, strconv.Itoa); ok {
		return text
	}
	return listValues(years, 0, strconv.Itoa)
}
