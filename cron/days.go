package cron

import (
	"math/bits"
	"slices"
)

const (
	allDays     = 1<<31 - 1
	allMonths   = 1<<12 - 1
	allWeekdays = 1<<7 - 1

	// everyWeek has a bit every seven places, so multiplying a set of weekdays
	// by it repeats the set for six weeks.
	everyWeek = 1 | 1<<7 | 1<<14 | 1<<21 | 1<<28 | 1<<35
	// everyYear does the same for a set of months, for two years.
	everyYear = 1 | 1<<12

	// A year's calendar depends on its first weekday and its length, and each
	// such kind comes round within 40 years. So days that match in none of 40
	// years match in none at all.
	longestWait = 41 * 12 // months
)

// A daySet is a set of dates. Bit 0 of a field is its first value: the 1st,
// January or Sunday.
type daySet struct {
	day     uint32
	month   uint16
	weekday uint8
	either  bool       // one of the two day fields is enough
	weekly  bool       // only the weekday matters; set by calendar.prepare
	rare    *rareRules // nil in most schedules, which keeps them small
}

type rareRules struct {
	fromEnd        uint32   // bit n: L-n
	nearest        uint32   // bit n: the weekday nearest to day n
	nearestFromEnd uint32   // bit n: the weekday nearest to L-n
	nth            uint64   // bit 7k+w: weekday w in the month's week k
	last           uint8    // bit w: the month's last weekday w
	years          []uint16 // sorted; nil for every year
}

// inMonth returns the matching days of the month with that first day and
// length, with bit 0 for the first.
func (s *daySet) inMonth(first, length uint) uint64 {
	start := weekdayOf(first)
	byDate, byWeekday := uint64(s.day), uint64(s.weekday)*everyWeek>>start
	if s.rare != nil {
		byDate |= s.rare.byDate(start, length)
		byWeekday |= s.rare.byWeekday(start, length)
	}
	if s.either {
		return (byDate | byWeekday) & below(length)
	}
	return byDate & byWeekday & below(length)
}

// below returns the set of the n lowest bits, for n up to 63.
func below(n uint) uint64 { return 1<<(n&63) - 1 }

func lowest(set uint64) uint  { return uint(bits.TrailingZeros64(set)) }
func highest(set uint64) uint { return uint(bits.Len64(set) - 1) }

func (r *rareRules) byDate(start, length uint) uint64 {
	mirror := func(fromEnd uint32) uint64 { return uint64(bits.Reverse32(fromEnd) >> (32 - length)) }
	days := mirror(r.fromEnd)
	for near := (uint64(r.nearest) | mirror(r.nearestFromEnd)) & below(length); near != 0; near &= near - 1 {
		d := lowest(near)
		switch weekday := (start + d) % 7; {
		case weekday == 6 && d == 0: // Friday is in the month before
			d += 2
		case weekday == 6:
			d--
		case weekday == 0 && d == length-1: // Monday is in the month after
			d -= 2
		case weekday == 0:
			d++
		}
		days |= 1 << d
	}
	return days
}

func (r *rareRules) byWeekday(start, length uint) uint64 {
	days := uint64(r.last) * everyWeek >> start &^ below(length-7)
	for nth := r.nth; nth != 0; nth &= nth - 1 {
		week, weekday := lowest(nth)/7, lowest(nth)%7
		days |= 1 << (7*week + (weekday+7-start)%7)
	}
	return days
}

// next returns the first matching day at or after day.
func (s *daySet) next(day uint) (uint, bool) {
	if s.weekly {
		day += lowest(uint64(s.weekday) * everyWeek >> weekdayOf(day))
		return day, day <= lastDay
	}
	month := monthNear(day, -1)
	for stop := month + longestWait; s.month != 0; month++ {
		month += uint32(lowest(uint64(s.month) * everyYear >> (month % 12)))
		if s.rare != nil && s.rare.years != nil {
			i, listed := slices.BinarySearch(s.rare.years, uint16(month/12+1))
			if !listed && i < len(s.rare.years) {
				month = 12*uint32(s.rare.years[i]-1) + uint32(lowest(uint64(s.month)))
			}
			stop = 12*uint32(s.rare.years[len(s.rare.years)-1]) - 1
		}
		if month > min(stop, lastMonth) {
			break
		}
		first, length := monthSpan(month)
		if days := s.inMonth(first, length) &^ below(max(day, first)-first); days != 0 {
			return first + lowest(days), true
		}
	}
	return 0, false
}

// prev returns the last matching day at or before day.
func (s *daySet) prev(day uint) (uint, bool) {
	if s.weekly {
		today := weekdayOf(day) + 7
		back := today - highest(uint64(s.weekday)*everyWeek&below(today+1))
		return day - back, back <= day
	}
	month := int(monthNear(day, +1))
	for stop := month - longestWait; s.month != 0 && month >= 0; month-- {
		this := uint(month)%12 + 12
		month -= int(this - highest(uint64(s.month)*everyYear&below(this+1)))
		if s.rare != nil && s.rare.years != nil {
			i, listed := slices.BinarySearch(s.rare.years, uint16(month/12+1))
			if !listed && i > 0 {
				month = 12*int(s.rare.years[i-1]-1) + int(highest(uint64(s.month)))
			}
			stop = 12 * int(s.rare.years[0]-1)
		}
		if month < max(stop, 0) {
			break
		}
		first, length := monthSpan(uint32(month))
		if days := s.inMonth(first, length) & below(min(max(day+1, first)-first, 31)); days != 0 {
			return first + highest(days), true
		}
	}
	return 0, false
}

// count returns the number of matching days in [from, to), a month at a time.
func (s *daySet) count(from, to uint) (n int64) {
	for month := monthNear(from, -1); ; month++ {
		first, length := monthSpan(month)
		if first >= to {
			return n
		}
		if has(uint64(s.month), uint(month%12)) && s.inYears(month/12+1) {
			days := s.inMonth(first, length) &^ below(max(from, first)-first) & below(min(to-first, 31))
			n += int64(bits.OnesCount64(days))
		}
	}
}

func (s *daySet) inYears(year uint32) bool {
	if s.rare == nil || s.rare.years == nil {
		return true
	}
	_, listed := slices.BinarySearch(s.rare.years, uint16(year))
	return listed
}
