package rrule

import (
	"time"

	"github.com/intervalok/intervalok/internal/localtime/civil"
)

// A grid is what INTERVAL leaves of some units: length of them in every step,
// counted from origin. The zero value is all of them.
type grid struct{ origin, step, length int64 }

func newGrid(origin, interval, length int64) grid {
	if interval == 1 {
		return grid{}
	}
	return grid{origin, interval * length, length}
}

// ceil returns the first unit in the grid at or after n.
func (g grid) ceil(n int64) int64 {
	if g.step != 0 {
		if phase := modulo(n-g.origin, g.step); phase >= g.length {
			return n + g.step - phase
		}
	}
	return n
}

// floor returns the last unit in the grid at or before n.
func (g grid) floor(n int64) int64 {
	if g.step != 0 {
		if phase := modulo(n-g.origin, g.step); phase >= g.length {
			return n - phase + g.length - 1
		}
	}
	return n
}

// ends is a set of positions, from 1, some counted from the start and some
// from the end.
type ends struct{ fromStart, fromEnd uint64 }

func newEnds(positions []int) (e ends) {
	for _, n := range positions {
		e.add(n)
	}
	return e
}

func (e *ends) add(n int) {
	if n > 0 {
		e.fromStart |= 1 << (n - 1)
	} else {
		e.fromEnd |= 1 << (-n - 1)
	}
}

// hasWeekOf reports whether a day, among length days, is in one of their weeks.
// Weeks are the first seven days, the next seven, and so on, from each end.
func (e ends) hasWeekOf(day, length int64) bool {
	return civil.Has(e.fromStart, uint(day)/7) || civil.Has(e.fromEnd, uint(length-1-day)/7)
}

// days is the set of days that a pattern's day parts and INTERVAL allow.
type days struct {
	months    uint64
	monthDays ends
	yearDays  *[2][12]uint32 // the days of each month, in common and in leap years; nil for all

	// SKIP moves a date that its month lacks to the nearest real day. That spills
	// into another month for the 31st with FORWARD, and for the -31st with BACKWARD.
	skip       skipRule
	spills     bool
	startMonth int64 // a monthly pattern has nothing to spill from before it

	weekdays         uint8
	numbered         [7]ends // which ones of each weekday, for BYDAY=2TU
	numberedWeekdays uint8
	numberedInYear   bool // and not in the month

	weeks     ends // empty for all
	weekStart time.Weekday

	dayGrid, monthGrid grid
	dayComb            uint64 // the days of dayGrid, from one of its origins on
	weekYearGrid       grid   // for BYWEEKNO, whose years don't start with a month

	limited bool // by more than months, dates and plain weekdays
}

func newDays(r *recur, start, interval int64) *days {
	d := &days{
		months: r.months(), monthDays: ends{fromStart: civil.AllDays}, weekdays: civil.AllWeekdays,
		numberedInYear: r.freq == yearly && !r.has(byMonth), weeks: newEnds(r.by[byWeekNo]), weekStart: r.weekStart,
	}
	if r.has(byMonthDay) {
		d.monthDays = newEnds(r.by[byMonthDay])
	}
	if r.movesDates() {
		d.skip = r.skip
		d.spills = r.skip == skipForward && d.monthDays.fromStart>>28 != 0 || r.skip == skipBackward && d.monthDays.fromEnd>>28 != 0
	}
	if r.has(byYearDay) {
		d.yearDays = yearDayTable(r.by[byYearDay])
	}
	if r.byDay != nil {
		d.weekdays = 0
	}
	for _, w := range r.byDay {
		if w.n == 0 {
			d.weekdays |= 1 << w.day
		} else {
			d.numbered[w.day].add(w.n)
			d.numberedWeekdays |= 1 << w.day
		}
	}

	d.limited = r.has(byYearDay, byWeekNo) || d.numberedWeekdays != 0 || interval > 1 && (r.freq == daily || r.freq == weekly)
	switch day, _ := splitDay(start); {
	case r.freq == daily:
		d.dayGrid = newGrid(day, interval, 1)
	case r.freq == weekly:
		d.dayGrid = newGrid(d.weekOf(day), interval, 7)
	case r.freq == monthly:
		d.monthGrid, d.startMonth = newGrid(monthOf(day), interval, 1), monthOf(day)
	case r.has(byWeekNo):
		d.weekYearGrid = newGrid(d.startYear(day), interval, 1)
	case r.freq == yearly:
		d.monthGrid = newGrid(12*yearOf(day), interval, 12)
	}
	for at := int64(0); d.dayGrid.step != 0 && at < 31; at += d.dayGrid.step {
		d.dayComb |= civil.Below(uint(d.dayGrid.length)) << at
	}
	return d
}

func yearDayTable(positions []int) *[2][12]uint32 {
	var table [2][12]uint32
	for leap, year := range []int{2001, 2004} {
		for _, n := range positions {
			t := time.Date(year, 1, n, 0, 0, 0, 0, time.UTC)
			if n < 0 {
				t = time.Date(year+1, 1, n+1, 0, 0, 0, 0, time.UTC)
			}
			if t.Year() == year {
				table[leap][t.Month()-1] |= 1 << (t.Day() - 1)
			}
		}
	}
	return &table
}

// Years count from 0 here, as months and days do. These take any day or year
// within a year of the range.

func monthOf(day int64) int64 {
	return int64(civil.MonthOf(uint(day+civil.CycleDays))) - civil.CycleMonths
}

func yearOf(day int64) int64 { return (monthOf(day)+12)/12 - 1 }

func yearStart(year int64) int64 {
	return int64(civil.MonthAt(uint32(12*year+civil.CycleMonths)).First) - civil.CycleDays
}

// weekOf returns the first day of a day's week. Day 0 is a Monday.
func (d *days) weekOf(day int64) int64 { return day - (day+8-int64(d.weekStart))%7 }

// weekYear returns the year that a day's week belongs to: that of its middle day.
func (d *days) weekYear(day int64) int64 { return yearOf(d.weekOf(day) + 3) }

// startYear returns the year from which INTERVAL counts. It is the start's own,
// unless the start is one of the pattern's days and its week is another year's.
func (d *days) startYear(day int64) int64 {
	if d.has(day) {
		return d.weekYear(day)
	}
	return yearOf(day)
}

func (d *days) has(day int64) bool {
	month := monthOf(day)
	m := civil.MonthAt(uint32(month))
	return civil.Has(d.in(month, m), uint(day)-uint(m.First))
}

// in returns the days of a month that are in the set, with bit 0 for the first.
func (d *days) in(month int64, m civil.Month) uint64 {
	var set uint64
	switch {
	case d.spills:
		set = d.datesFrom(month-1, month, m) | d.datesFrom(month, month, m) | d.datesFrom(month+1, month, m)
	case d.skip > skipOmit:
		set = d.datesFrom(month, month, m)
	case d.chosen(month, m):
		set = d.dates(m)
	}
	if set == 0 || !d.limited {
		return set & civil.OnWeekdays(d.weekdays, uint(m.Weekday))
	}
	return d.limit(month, m, set)
}

// chosen reports whether BYMONTH and INTERVAL allow a month.
func (d *days) chosen(month int64, m civil.Month) bool {
	return civil.Has(d.months, uint(m.OfYear)) && d.monthGrid.ceil(month) == month
}

// dates returns the days that BYMONTHDAY gives, of those that a month has.
func (d *days) dates(m civil.Month) uint64 {
	return (d.monthDays.fromStart | m.FromEnd(uint32(d.monthDays.fromEnd))) & civil.Below(uint(m.Length))
}

// datesFrom returns the days of month m that BYMONTH and BYMONTHDAY give for the
// month source, which is m itself or a neighbour.
func (d *days) datesFrom(source, month int64, m civil.Month) uint64 {
	from := m
	if source != month {
		if source < 0 || source > civil.LastMonth {
			return 0
		}
		from = civil.MonthAt(uint32(source))
	}
	if !d.chosen(source, from) || source < d.startMonth {
		return 0
	}
	var set uint64
	if source == month {
		set = d.dates(m)
	}
	// A date past the end lies between source's last day and the next month's first.
	// One before the start lies between source's first and the month before's last.
	pastEnd, beforeStart := d.monthDays.fromStart>>from.Length != 0, d.monthDays.fromEnd>>from.Length != 0
	switch {
	case d.skip == skipBackward && (pastEnd && source == month || beforeStart && source == month+1):
		set |= 1 << (m.Length - 1)
	case d.skip == skipForward && (pastEnd && source == month-1 || beforeStart && source == month):
		set |= 1
	}
	return set
}

// limit returns those of a month's days that the other parts allow.
func (d *days) limit(month int64, m civil.Month, set uint64) uint64 {
	if d.yearDays != nil {
		set &= uint64(d.yearDays[yearStart(month/12+1)-yearStart(month/12)-365][m.OfYear])
	}
	set &= civil.OnWeekdays(d.weekdays, uint(m.Weekday)) | d.numberedIn(month, m, set)
	if d.weeks != (ends{}) && set != 0 {
		set &= d.weeksIn(m)
	}
	if g := d.dayGrid; g.step != 0 {
		// The month starts so far into one step of the grid, and may reach into more.
		into := modulo(int64(m.First)-g.origin, g.step)
		set &= civil.Below(uint(g.length))>>uint64(into) | d.dayComb<<uint64(g.step-into)
	}
	return set
}

// numberedIn returns those of some days that BYDAY picks by number.
func (d *days) numberedIn(month int64, m civil.Month, some uint64) (set uint64) {
	before, length := int64(0), int64(m.Length)
	some &= civil.OnWeekdays(d.numberedWeekdays, uint(m.Weekday))
	if some != 0 && d.numberedInYear {
		before, length = int64(m.First)-yearStart(month/12), yearStart(month/12+1)-yearStart(month/12)
	}
	for ; some != 0; some &= some - 1 {
		if day := civil.Lowest(some); d.numbered[(day+uint(m.Weekday))%7].hasWeekOf(before+int64(day), length) {
			set |= 1 << day
		}
	}
	return set
}

// weeksIn returns the days of a month that are in one of the weeks. A week has
// the number that its middle day has among its year's days of that weekday.
func (d *days) weeksIn(m civil.Month) (set uint64) {
	first := int64(m.First)
	for week := d.weekOf(first); week < first+int64(m.Length); week += 7 {
		year := yearOf(week + 3)
		if start := yearStart(year); d.weeks.hasWeekOf(week+3-start, yearStart(year+1)-start) && d.weekYearGrid.ceil(year) == year {
			set |= civil.AllWeekdays << uint(week-first+7) >> 7
		}
	}
	return set
}

// ceilMonth returns a month at or after a day's, having passed over none with
// days of the set from that day on.
func (d *days) ceilMonth(day int64) int64 {
	if d.spills {
		return monthOf(min(day, civil.LastDay+1))
	}
	month := d.monthGrid.ceil(monthOf(min(d.dayGrid.ceil(day), civil.LastDay+1)))
	return month + int64(civil.Lowest((d.months|d.months<<12)>>uint(month%12)))
}

// floorMonth is ceilMonth, looking back. It is negative if there is none.
func (d *days) floorMonth(day int64) int64 {
	if d.spills {
		return monthOf(max(day, -1))
	}
	month := d.monthGrid.floor(monthOf(max(d.dayGrid.floor(day), -1)))
	this := uint(modulo(month, 12)) + 12
	return month - int64(this-civil.Highest((d.months|d.months<<12)&civil.Below(this+1)))
}
