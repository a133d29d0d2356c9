package cron

import (
	"strconv"
	"strings"

	"github.com/intervalok/intervalok/internal/civil"
	"github.com/intervalok/intervalok/internal/english"
)

// describeDays returns nothing for every day.
func describeDays(d *civil.Days) string {
	rare := d.Rare
	if rare == nil {
		rare = new(civil.RareRules)
	}
	dates, weekdays := describeDates(d, rare), describeWeekdays(d, rare)
	months := english.Values(civil.Members(uint64(d.Month)), 12, func(m int) string { return english.Months[m] })
	var parts []string
	switch noDates, noWeekdays := d.Day != civil.AllDays && dates == "", d.Weekday != civil.AllWeekdays && weekdays == ""; {
	case noDates && noWeekdays || !d.Either && (noDates || noWeekdays):
		return "on no day" // robfig reads "," as an empty list
	case dates != "" && weekdays == "" && d.Month != civil.AllMonths:
		parts, months = append(parts, "on "+dates+" of "+months), ""
	case dates != "" && weekdays == "":
		parts = append(parts, "on "+dates+" of the month")
	case dates == "" && weekdays != "":
		parts = append(parts, "on "+weekdays)
	case dates != "" && d.Either:
		parts = append(parts, "on "+dates+" of the month or on "+weekdays+",")
	case dates != "":
		parts = append(parts, "on "+dates+" of the month and only on "+weekdays+",")
	}
	if months != "" && d.Month != civil.AllMonths {
		parts = append(parts, "in "+months)
	}
	if rare.Years != nil {
		parts = append(parts, "in "+describeYears(rare.Years))
	}
	return strings.TrimSuffix(strings.Join(parts, " "), ",")
}

func describeDates(d *civil.Days, rare *civil.RareRules) string {
	if d.Day == civil.AllDays {
		return ""
	}
	date := func(day int) string { return english.Ordinal(day + 1) }
	fromEnd := func(n int) string {
		if n == 0 {
			return "the last day"
		}
		return english.Quantity(n, "day") + " before the last day"
	}
	var parts []string
	days := civil.Members(uint64(d.Day))
	if text, ok := english.Spaced("day", days, func(day int) string { return "the " + date(day) }); ok {
		parts = append(parts, text)
	} else if len(days) > 0 {
		parts = english.Ranges(days, 0, date)
		parts[0] = "the " + parts[0]
	}
	for _, day := range civil.Members(uint64(rare.Nearest)) {
		parts = append(parts, "the weekday nearest the "+date(day))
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

func describeWeekdays(d *civil.Days, rare *civil.RareRules) string {
	if d.Weekday == civil.AllWeekdays {
		return ""
	}
	// Start the week on Monday, so that a weekend reads "Saturday and Sunday".
	fromMonday := civil.Members(uint64(d.Weekday>>1 | d.Weekday&1<<6))
	parts := english.Ranges(fromMonday, 7, func(w int) string { return english.Weekdays[(w+1)%7] })
	plain := len(parts)
	for _, n := range civil.Members(rare.Nth) {
		parts = append(parts, "the "+[]string{"first", "second", "third", "fourth", "fifth"}[n/7]+" "+english.Weekdays[n%7])
	}
	for _, w := range civil.Members(uint64(rare.Last)) {
		parts = append(parts, "the last "+english.Weekdays[w])
	}
	if len(parts) > plain {
		return english.List(parts) + " of the month"
	}
	return english.List(parts)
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
