package rrule

import (
	"math/bits"
	"slices"

	"github.com/intervalok/intervalok/internal/civil"
)

// A picker is the set of a weekly, monthly or yearly pattern with BYSETPOS. A
// period's candidates are the same times on each of its days, so a position is
// a day's index and a time's, and the candidates are never listed.
type picker struct {
	days  *days // in every period, whatever INTERVAL is
	times []int32
	picks [][]int32 // the indexes to keep, sorted, for a period with that many days

	freq  frequency
	grid  grid  // over the periods
	cycle int64 // after this many periods the calendar repeats
}

func newPicker(r *recur, start int64, times []int32) *picker {
	p := &picker{days: newDays(r, start, 1), times: times, freq: r.freq}
	p.cycle = [...]int64{weekly: civil.CycleDays / 7, monthly: civil.CycleMonths, yearly: 400}[r.freq]
	p.picks = make([][]int32, 1+[...]int{weekly: 7, monthly: 31, yearly: 53 * 7}[r.freq])
	for n := range p.picks {
		p.picks[n] = positions(r.by[bySetPos], int64(n*len(times)))
	}
	day, _ := splitDay(start)
	if p.grid = newGrid(p.periodOf(day), r.interval, 1); r.has(byWeekNo) {
		p.grid.origin = p.days.startYear(day)
	}
	return p
}

// positions returns the indexes that BYSETPOS picks among n candidates.
func positions(bySetPos []int, n int64) (indexes []int32) {
	for _, position := range bySetPos {
		index := int64(position) - 1
		if position < 0 {
			index = n + int64(position)
		}
		if index >= 0 && index < n {
			indexes = append(indexes, int32(index))
		}
	}
	return sorted(indexes)
}

// periodOf returns the number of the period that holds a day.
func (p *picker) periodOf(day int64) int64 {
	switch {
	case p.freq == weekly:
		return (p.days.weekOf(day) - p.days.weekOf(0)) / 7
	case p.freq == monthly:
		return monthOf(day)
	case p.days.weeks != ends{}:
		return p.days.weekYear(day)
	}
	return yearOf(day)
}

// firstDay returns the first day of a period.
func (p *picker) firstDay(number int64) int64 {
	switch {
	case p.freq == weekly:
		return p.days.weekOf(0) + 7*number
	case p.freq == monthly:
		return int64(civil.MonthAt(uint32(number)).First)
	case p.days.weeks != ends{}:
		return p.days.weekOf(yearStart(number) + 3)
	}
	return yearStart(number)
}

// A period holds its days that have candidates, a month at a time.
type period struct {
	months [14]struct{ first, days uint32 }
	picks  []int32
}

func (p *picker) load(into *period, number int64) {
	from, to := max(p.firstDay(number), 0), min(p.firstDay(number+1), civil.LastDay+1)
	*into = period{}
	n := 0
	for i, month := 0, monthOf(from); int64(civil.MonthAt(uint32(month)).First) < to; i, month = i+1, month+1 {
		m := civil.MonthAt(uint32(month))
		into.months[i].first, into.months[i].days = m.First, uint32(p.days.in(month, m)&m.Within(uint(from), uint(to)))
		n += bits.OnesCount32(into.months[i].days)
	}
	into.picks = p.picks[n]
}

// before returns the number of a period's picks before t.
func (p *picker) before(in *period, t int64) int {
	day, second := splitDay(t)
	candidates := 0
	for i, m := range &in.months {
		if i > 0 && m.first == 0 || day < int64(m.first) {
			break
		}
		index := uint(min(day-int64(m.first), 32))
		if candidates += bits.OnesCount64(uint64(m.days)&civil.Below(index)) * len(p.times); civil.Has(uint64(m.days), index) {
			today, _ := slices.BinarySearch(p.times, int32(second))
			candidates += today
		}
	}
	n, _ := slices.BinarySearch(in.picks, int32(candidates))
	return n
}

// at returns a period's pick with that index.
func (p *picker) at(in *period, index int) int64 {
	candidate, perDay := uint32(in.picks[index]), uint32(len(p.times))
	skip, m := int(candidate/perDay), in.months[:]
	for ; skip >= bits.OnesCount32(m[0].days); m = m[1:] {
		skip -= bits.OnesCount32(m[0].days)
	}
	days := m[0].days
	for range skip {
		days &= days - 1
	}
	return joinDay(int64(m[0].first)+int64(bits.TrailingZeros32(days)), int64(p.times[candidate%perDay]))
}

func (p *picker) Next(t int64) int64 {
	var in period
	day, _ := splitDay(t)
	number, last := p.grid.ceil(p.periodOf(day)), p.periodOf(civil.LastDay)
	for tried := int64(0); number <= last && tried <= p.cycle; tried, number = tried+1, p.grid.ceil(number+1) {
		p.load(&in, number)
		if i := p.before(&in, t); i < len(in.picks) {
			return p.at(&in, i)
		}
	}
	return civil.Forever
}

func (p *picker) Prev(t int64) int64 {
	var in period
	day, _ := splitDay(t)
	for number, first := p.grid.floor(p.periodOf(day)), p.periodOf(0); number >= first; number = p.grid.floor(number - 1) {
		p.load(&in, number)
		if i := p.before(&in, t+1); i > 0 {
			return p.at(&in, i-1)
		}
	}
	return -civil.Forever
}

func (p *picker) Count(from, to int64) (n int64) {
	var in period
	fromDay, _ := splitDay(from)
	toDay, _ := splitDay(to - 1)
	for number, last := p.grid.ceil(p.periodOf(fromDay)), p.periodOf(toDay); number <= last; number = p.grid.ceil(number + 1) {
		p.load(&in, number)
		n += int64(p.before(&in, to) - p.before(&in, from))
	}
	return n
}
