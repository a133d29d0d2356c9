package rrule

import "github.com/intervalok/intervalok/internal/localtime/civil"

// A pattern is the set of a timetable's times on some days. It is the expansion of
// every RRULE but one whose BYSETPOS picks among days.
type pattern struct {
	days  *days
	times *timetable
	cycle int64 // the days after which it repeats
}

// Next goes a month at a time, and leaps over those that INTERVAL or BYMONTH rule out.
func (p *pattern) Next(t int64) int64 {
	today, second := splitDay(t)
	for from := today; ; {
		month := p.days.ceilMonth(p.times.ceilDay(from))
		if month > civil.LastMonth || from-today > p.cycle {
			return civil.Forever
		}
		m := civil.MonthAt(uint32(month))
		for set := p.busyIn(month, m, from, civil.LastDay+1); set != 0; set &= set - 1 {
			day, index := int64(m.First)+int64(civil.Lowest(set)), int64(0)
			phase := p.times.phase(day)
			if day == today {
				index = p.times.before(phase, second)
			}
			if index < p.times.size(phase) {
				return joinDay(day, p.times.at(phase, index))
			}
		}
		from = int64(m.First) + int64(m.Length)
	}
}

func (p *pattern) Prev(t int64) int64 {
	today, second := splitDay(t)
	for from := today; ; {
		month := p.days.floorMonth(p.times.floorDay(from))
		if month < 0 {
			return -civil.Forever
		}
		m := civil.MonthAt(uint32(month))
		for set := p.busyIn(month, m, 0, from+1); set != 0; set &^= 1 << civil.Highest(set) {
			day := int64(m.First) + int64(civil.Highest(set))
			phase := p.times.phase(day)
			n := p.times.size(phase)
			if day == today {
				n = p.times.before(phase, second+1)
			}
			if n > 0 {
				return joinDay(day, p.times.at(phase, n-1))
			}
		}
		from = int64(m.First) - 1
	}
}

// dayKind is 0 for a day without times, and otherwise goes by the phase.
func (p *pattern) dayKind(day int64) (uint32, bool) {
	if phase := p.times.phase(day); phase < p.times.perDay && p.days.has(day) {
		return uint32(phase + 1), true
	}
	return 0, true
}

// busyIn returns a month's days in [from, to) that have any times.
func (p *pattern) busyIn(month int64, m civil.Month, from, to int64) uint64 {
	return p.times.busy(int64(m.First), p.days.in(month, m)&m.Within(uint(from), uint(to)))
}

func (p *pattern) Count(from, to int64) (n int64) {
	// Count whole days, then take off what they have outside the range.
	fromDay, fromSecond := splitDay(from)
	toDay, toSecond := splitDay(to - 1)
	for month := p.days.ceilMonth(fromDay); month <= monthOf(toDay); {
		m := civil.MonthAt(uint32(month))
		_, times := p.times.tally(int64(m.First), p.days.in(month, m)&m.Within(uint(fromDay), uint(toDay+1)))
		n += times
		month = p.days.ceilMonth(p.times.ceilDay(int64(m.First) + int64(m.Length)))
	}
	if p.days.has(fromDay) {
		n -= p.times.before(p.times.phase(fromDay), fromSecond)
	}
	if phase := p.times.phase(toDay); p.days.has(toDay) {
		n -= p.times.size(phase) - p.times.before(phase, toSecond+1)
	}
	return n
}
