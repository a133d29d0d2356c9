package civil

import (
	"math/bits"
	"slices"
)

// A year's calendar depends on its first weekday and its length, and each such
// kind comes round within 40 years. So days that match in none of 40 years
// match in none at all.
const longestWait = 41 * 12 // months

// Days is a set of dates, chosen by their fields.
type Days struct {
	Day     uint32
	Month   uint16
	Weekday uint8
	Either  bool       // one of Day and Weekday is enough
	Rare    *RareRules // nil in most sets, which keeps them small
}

// RareRules add to Day and Weekday the days that depend on the month, and
// limit the years.
type RareRules struct {
	FromEnd        uint32   // bit n: n days before the month's last
	Nearest        uint32   // bit n: the Monday to Friday nearest to day n, within the month
	NearestFromEnd uint32   // bit n: the same for n days before the last
	Nth            uint64   // bit 7k+w: weekday w in the month's week k
	Last           uint8    // bit w: the month's last weekday w
	Years          []uint16 // sorted; nil for every year

	// NotFromLastSunday has Nearest give nothing for a Sunday that ends its month.
	NotFromLastSunday bool
}

// in returns the matching days of a month, with bit 0 for the first. It leaves
// Month and the years to its caller.
func (s *Days) in(m *Month) uint64 {
	if s.Rare == nil {
		return s.plainIn(m)
	}
	return s.join(m, uint64(s.Day)|s.Rare.byDate(m), OnWeekdays(s.Weekday, uint(m.Weekday))|s.Rare.byWeekday(m))
}

// plainIn is in without the rare rules, small enough for the searches to inline.
func (s *Days) plainIn(m *Month) uint64 {
	return s.join(m, uint64(s.Day), OnWeekdays(s.Weekday, uint(m.Weekday)))
}

func (s *Days) join(m *Month, byDate, byWeekday uint64) uint64 {
	days := byDate & byWeekday
	if s.Either {
		days = byDate | byWeekday
	}
	return days & (1<<(m.Length&63) - 1)
}

func (r *RareRules) byDate(m *Month) uint64 {
	days, length := m.FromEnd(r.FromEnd), uint(m.Length)
	dates := uint64(r.Nearest)
	if r.NotFromLastSunday && (uint(m.Weekday)+length-1)%7 == 0 {
		dates &= Below(length - 1)
	}
	for near := (dates | m.FromEnd(r.NearestFromEnd)) & Below(length); near != 0; near &= near - 1 {
		d := Lowest(near)
		switch weekday := (uint(m.Weekday) + d) % 7; {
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

func (r *RareRules) byWeekday(m *Month) uint64 {
	days := OnWeekdays(r.Last, uint(m.Weekday)) &^ Below(uint(m.Length)-7)
	for nth := r.Nth; nth != 0; nth &= nth - 1 {
		week, weekday := Lowest(nth)/7, Lowest(nth)%7
		days |= 1 << (7*week + (weekday+7-uint(m.Weekday))%7)
	}
	return days
}

func (s *Days) years() []uint16 {
	if s.Rare == nil {
		return nil
	}
	return s.Rare.Years
}

// chosen reports whether Month and the years allow a month.
func (s *Days) chosen(month uint32) bool {
	listed := true
	if years := s.years(); years != nil {
		_, listed = slices.BinarySearch(years, uint16(month/12+1))
	}
	return listed && Has(uint64(s.Month), uint(month%12))
}

// none is what next and prev return where there is no such day.
const none = LastDay + 1

// next returns the first matching day at or after day, whatever its year.
func (s *Days) next(day uint) uint {
	base := day / CycleDays * CycleDays
	i := monthInTable(day - base)
	day -= base
	stop := i + longestWait
	for i += months[i].toChosen(s.Month, 0); i < stop; i += months[i].toChosen(s.Month, 1) {
		m := &months[i]
		days := s.plainIn(m)
		if s.Rare != nil {
			days = s.in(m)
		}
		if from := max(day, uint(m.First)); days>>((from-uint(m.First))&63) != 0 {
			return base + from + Lowest(days>>((from-uint(m.First))&63))
		}
	}
	return none
}

// prev returns the last matching day at or before day, whatever its year.
func (s *Days) prev(day uint) uint {
	const longestWaitDays = longestWait / 12 * 365
	base := (max(day, longestWaitDays) - longestWaitDays) / CycleDays * CycleDays
	i := int(monthInTable(day - base))
	day -= base
	stop := max(i-longestWait, 0)
	for i -= months[i].sinceChosen(s.Month, 0); i >= stop; i -= months[i].sinceChosen(s.Month, 1) {
		m := &months[i]
		days := s.plainIn(m)
		if s.Rare != nil {
			days = s.in(m)
		}
		days &= Below(min(day+1-uint(m.First), 31))
		if days != 0 {
			return base + uint(m.First) + Highest(days)
		}
	}
	return none
}

func yearOf(day uint) uint16     { return uint16(MonthOf(day)/12 + 1) }
func yearStart(year uint16) uint { return uint(MonthAt(12 * uint32(year-1)).First) }

// nextInYears is next, in the listed years only.
func (s *Days) nextInYears(day uint) uint {
	for day = s.next(day); day < none; day = s.next(day) {
		i, listed := slices.BinarySearch(s.Rare.Years, yearOf(day))
		switch {
		case listed:
			return day
		case i == len(s.Rare.Years):
			return none
		}
		day = yearStart(s.Rare.Years[i])
	}
	return none
}

// prevInYears is prev, in the listed years only.
func (s *Days) prevInYears(day uint) uint {
	for day = s.prev(day); day < none; day = s.prev(day) {
		i, listed := slices.BinarySearch(s.Rare.Years, yearOf(day))
		switch {
		case listed:
			return day
		case i == 0:
			return none
		}
		day = yearStart(s.Rare.Years[i-1]+1) - 1
	}
	return none
}

// count returns the number of matching days in [from, to), a month at a time.
func (s *Days) count(from, to uint) (n int64) {
	for month := MonthOf(from); uint(MonthAt(month).First) < to; month++ {
		if m := MonthAt(month); s.chosen(month) {
			n += int64(bits.OnesCount64(s.in(&m) & m.Within(from, to)))
		}
	}
	return n
}
