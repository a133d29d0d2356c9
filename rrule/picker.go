package rrule

import (
	"math/bits"
	"slices"

	"github.com/intervalok/intervalok/internal/localtime/civil"
)

// A picker is the set of a weekly, monthly or yearly pattern with BYSETPOS.
//
// Such a pattern goes by periods: the weeks, months or years that FREQ names. A
// period's candidates are the times that the other parts allow in it, and
// BYSETPOS picks among them by position. The candidates are never listed. They
// are the same times on each of the period's days, so an index says which day and
// which time.
//
// Take FREQ=MONTHLY;BYDAY=MO;BYHOUR=9,17;BYSETPOS=3,-1 in a month with four
// Mondays. It has 8 candidates, and the picks are the indexes 2 and 7. With two
// times a day, those are the second Monday's first time and the fourth Monday's
// second. To find the next pick after a time, count the candidates before that
// time, and take the first pick that isn't below the count.
type picker struct {
	days  *days // in every period, whatever INTERVAL is
	times *timetable
	// The positions, sorted: from 1 up, and from -1 down to the end.
	fromStart, fromEnd []int

	freq frequency
	grid grid // the periods that INTERVAL allows
	// overhang is 1 if SKIP may move a candidate to the day before or after its period.
	overhang int64
}

// periodsPerCycle is how many of FREQ's periods there are until the calendar repeats.
var periodsPerCycle = [...]int64{
	secondly: civil.CycleDays * 86400, minutely: civil.CycleDays * 1440, hourly: civil.CycleDays * 24,
	daily: civil.CycleDays, weekly: civil.CycleDays / 7, monthly: civil.CycleMonths, yearly: 400,
}

func newPicker(r *recur, start int64, times *timetable) *picker {
	split, _ := slices.BinarySearch(r.by[bySetPos], 0)
	p := &picker{days: newDays(r, start, 1), times: times, fromEnd: r.by[bySetPos][:split], fromStart: r.by[bySetPos][split:], freq: r.freq}
	day, _ := splitDay(start)
	p.grid = newGrid(p.periodOf(day), r.interval, 1)
	if r.has(byWeekNo) {
		p.grid.origin = p.days.startYear(day)
	}
	if p.days.spills && r.freq == monthly {
		p.overhang = 1
	}
	return p
}

// positions returns the indexes that BYSETPOS picks among n candidates.
func positions(bySetPos []int, n int) (indexes []int) {
	for _, position := range bySetPos {
		index := position - 1
		if position < 0 {
			index = n + position
		}
		if index >= 0 && index < n {
			indexes = append(indexes, index)
		}
	}
	return sorted(indexes)
}

// nextPick returns the first pick at or after an index, or n if there is none.
func (p *picker) nextPick(index, n int) int {
	pick := n
	if i, _ := slices.BinarySearch(p.fromStart, index+1); i < len(p.fromStart) {
		pick = min(pick, p.fromStart[i]-1)
	}
	if i, _ := slices.BinarySearch(p.fromEnd, index-n); i < len(p.fromEnd) {
		pick = min(pick, n+p.fromEnd[i])
	}
	return pick
}

// prevPick returns the last pick before an index, or a negative number.
func (p *picker) prevPick(index, n int) int {
	pick := -1
	if i, _ := slices.BinarySearch(p.fromStart, index+1); i > 0 {
		pick = p.fromStart[i-1] - 1
	}
	if i, _ := slices.BinarySearch(p.fromEnd, index-n); i > 0 {
		pick = max(pick, n+p.fromEnd[i-1])
	}
	return pick
}

// periodOf returns the number of the period that holds a day. With BYWEEKNO, a
// year is made of whole weeks.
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

// A period holds its days that have candidates, as a bit set for each month that
// it touches. A year of whole weeks touches fourteen.
type period struct {
	months     [14]struct{ first, days uint32 }
	n          int // of months
	candidates int
}

func (in *period) add(m civil.Month, days uint64, perDay int64) {
	in.months[in.n].first, in.months[in.n].days = m.First, uint32(days)
	in.n++
	in.candidates += bits.OnesCount64(days) * int(perDay)
}

// load fills in a period.
func (p *picker) load(into *period, number int64) {
	into.n, into.candidates = 0, 0
	perDay := p.times.size(0)
	if p.overhang > 0 {
		for month := max(number-1, 0); month <= min(number+1, civil.LastMonth); month++ {
			m := civil.MonthAt(uint32(month))
			into.add(m, p.days.limit(month, m, p.days.datesFrom(number, month, m)), perDay)
		}
		return
	}
	from, to := max(p.firstDay(number), 0), min(p.firstDay(number+1), civil.LastDay+1)
	for month := monthOf(from); ; month++ {
		m := civil.MonthAt(uint32(month))
		if int64(m.First) >= to {
			return
		}
		into.add(m, p.days.in(month, m)&m.Within(uint(from), uint(to)), perDay)
	}
}

// before returns the number of a period's candidates before t.
func (p *picker) before(in *period, t int64) int {
	day, second := splitDay(t)
	var days, today int64
	for _, m := range in.months[:in.n] {
		if day < int64(m.first) {
			break
		}
		index := uint(min(day-int64(m.first), 32))
		days += int64(bits.OnesCount64(uint64(m.days) & civil.Below(index)))
		if civil.Has(uint64(m.days), index) {
			today = p.times.before(0, second)
		}
	}
	return int(days*p.times.size(0) + today)
}

// at returns a period's candidate with that index.
func (p *picker) at(in *period, index int) int64 {
	perDay := uint32(p.times.size(0))
	// Pass over whole months, and then over the month's earlier days.
	skip, m := int(uint32(index)/perDay), in.months[:]
	for ; skip >= bits.OnesCount32(m[0].days); m = m[1:] {
		skip -= bits.OnesCount32(m[0].days)
	}
	days := m[0].days
	for range skip {
		days &= days - 1
	}
	return joinDay(int64(m[0].first)+int64(bits.TrailingZeros32(days)), p.times.at(0, int64(uint32(index)%perDay)))
}

// Next tries one period after another. After a whole cycle of them, it has seen
// every kind that there is. With an overhang, the next period may have an earlier pick.
func (p *picker) Next(t int64) int64 {
	var in period
	day, _ := splitDay(t)
	best, last := int64(civil.Forever), p.periodOf(civil.LastDay)
	number := p.grid.ceil(p.periodOf(max(day-p.overhang, 0)))
	for tried := int64(0); number <= last && tried <= periodsPerCycle[p.freq]+p.overhang; tried++ {
		p.load(&in, number)
		if pick := p.nextPick(p.before(&in, t), in.candidates); pick < in.candidates {
			best = min(best, p.at(&in, pick))
			if p.overhang == 0 {
				break
			}
		}
		number = p.grid.ceil(number + 1)
		if best != civil.Forever && (number > last || best < joinDay(p.firstDay(number)-1, 0)) {
			break
		}
	}
	return best
}

// Prev is Next, looking back. It is only asked if there is an answer.
func (p *picker) Prev(t int64) int64 {
	var in period
	day, _ := splitDay(t)
	best := int64(-civil.Forever)
	for number := p.grid.floor(p.periodOf(min(day+p.overhang, civil.LastDay))); number >= p.periodOf(0); {
		p.load(&in, number)
		if pick := p.prevPick(p.before(&in, t+1), in.candidates); pick >= 0 {
			best = max(best, p.at(&in, pick))
		}
		if best != -civil.Forever && (p.overhang == 0 || best >= joinDay(p.firstDay(number)+1, 0)) {
			break
		}
		number = p.grid.floor(number - 1)
	}
	return best
}

// Count counts each period's picks by their indexes.
func (p *picker) Count(from, to int64) (n int64) {
	if p.overhang > 0 { // two periods may pick the same time
		for t := p.Next(from); t < to; t = p.Next(min(t+1, civil.Last)) {
			n++
			if t == civil.Last {
				break
			}
		}
		return n
	}
	var in period
	fromDay, _ := splitDay(from)
	toDay, _ := splitDay(to - 1)
	for number, last := p.grid.ceil(p.periodOf(fromDay)), p.periodOf(toDay); number <= last; number = p.grid.ceil(number + 1) {
		p.load(&in, number)
		end := p.before(&in, to)
		for pick := p.nextPick(p.before(&in, from), in.candidates); pick < end; pick = p.nextPick(pick+1, in.candidates) {
			n++
		}
	}
	return n
}

// dayKind has none, as a day's picks depend on the rest of its period.
func (*picker) dayKind(int64) (uint32, bool) { return 0, false }
