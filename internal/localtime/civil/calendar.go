package civil

import (
	"math"
	"math/bits"
)

// A Calendar is a set of civil times: some times of day on some days. Fill in
// the fields and call Prepare. The zero value is empty.
type Calendar struct {
	Second, Minute, Hour uint64
	Days                 Days
	LastDay              uint32 // after which nothing matches; Prepare turns 0 into the last there is

	opening, ending uint32 // a day's first and last matching second
	step            uint16 // between its matches, if that never varies and is short enough to fit; else 0
	daily           bool   // every day matches
	weekly          bool   // only the weekday matters
}

// Prepare works out the shortcuts.
func (c *Calendar) Prepare() {
	d := &c.Days
	if c.Second == 0 || c.Minute == 0 || c.Hour == 0 || d.Month == 0 {
		*c = Calendar{}
		return
	}
	if d.Either && (d.Day == AllDays || d.Weekday == AllWeekdays) {
		d.Either, d.Day, d.Weekday = false, AllDays, AllWeekdays
	}
	if c.LastDay == 0 {
		c.LastDay = LastDay
	}
	c.weekly = d.Day == AllDays && d.Month == AllMonths && d.Weekday != 0 && d.Rare == nil
	c.daily = c.weekly && d.Weekday == AllWeekdays
	c.opening = uint32(Clock(Lowest(c.Hour), Lowest(c.Minute), Lowest(c.Second)))
	c.ending = uint32(Clock(Highest(c.Hour), Highest(c.Minute), Highest(c.Second)))
	c.step = uint16(c.steadyStep())
}

// steadyStep returns the distance between a day's matches, or 0.
func (c *Calendar) steadyStep() uint {
	// A field that repeats must do so evenly through the end of its cycle, and
	// the larger fields must leave no hole.
	seconds, minutes, hours := spacing(c.Second), spacing(c.Minute), spacing(c.Hour)
	switch {
	case seconds == single && minutes == single:
		if hours <= math.MaxUint16/3600 {
			return 3600 * hours
		}
	case hours != 1 && hours != single:
	case seconds == single && minutes*uint(bits.OnesCount64(c.Minute)) == 60:
		return 60 * minutes
	case c.Minute == AllSixty && seconds*uint(bits.OnesCount64(c.Second)) == 60:
		return seconds
	}
	return 0
}

// single is the spacing of a set with one member.
const single = 64

// spacing returns the distance between a set's members, or 0 if it varies.
func spacing(set uint64) uint {
	set >>= Lowest(set) & 63
	step := Lowest(set &^ 1)
	if set>>step != set&^(1<<(Highest(set)&63)) {
		return 0
	}
	return step
}

// Next returns the first match at or after civil, or Forever.
func (c *Calendar) Next(civil int64) int64 {
	if civil > Last {
		return Forever
	}
	today, second := SplitDay(max(civil, First))
	day := today
	if second > uint(c.ending) {
		day++
	}
	switch {
	case c.daily:
	case c.weekly:
		day += Lowest(OnWeekdays(c.Days.Weekday, Weekday(day)))
	case c.Days.years() == nil:
		day = c.Days.next(day)
	default:
		day = c.Days.nextInYears(day)
	}
	switch {
	case day > uint(c.LastDay):
		return Forever
	case day != today || second <= uint(c.opening):
		return JoinDay(day, uint(c.opening))
	case c.step != 0:
		return civil + int64((c.ending-uint32(second))%uint32(c.step))
	}
	return JoinDay(today, c.nextClock(second))
}

// nextClock returns the first time of day at or after second. There must be one.
func (c *Calendar) nextClock(second uint) uint {
	h, m, s := SplitClock(second)
	if Has(c.Hour, h) {
		if later := c.Second &^ Below(s); later != 0 && Has(c.Minute, m) {
			return Clock(h, m, Lowest(later))
		}
		if later := c.Minute &^ Below(m+1); later != 0 {
			return Clock(h, Lowest(later), Lowest(c.Second))
		}
	}
	return Clock(Lowest(c.Hour&^Below(h+1)), Lowest(c.Minute), Lowest(c.Second))
}

// Prev returns the last match at or before civil, or -Forever.
func (c *Calendar) Prev(civil int64) int64 {
	if civil < First+int64(c.opening) {
		return -Forever
	}
	today, second := SplitDay(min(civil, c.end()-1))
	day := today
	if second < uint(c.opening) {
		day--
	}
	switch {
	case c.daily:
	case c.weekly:
		day -= 6 - Highest(OnWeekdays(c.Days.Weekday, Weekday(day+1))&AllWeekdays) // in the week that ends on day
	case c.Days.years() == nil:
		day = c.Days.prev(day)
	default:
		day = c.Days.prevInYears(day)
	}
	switch {
	case day > LastDay: // which a day before the first wraps round to
		return -Forever
	case day != today || second >= uint(c.ending):
		return JoinDay(day, uint(c.ending))
	case c.step != 0:
		return civil - int64((uint32(second)-c.opening)%uint32(c.step))
	}
	return JoinDay(today, c.prevClock(second))
}

// prevClock returns the last time of day at or before second. There must be one.
func (c *Calendar) prevClock(second uint) uint {
	h, m, s := SplitClock(second)
	if Has(c.Hour, h) {
		if earlier := c.Second & Below(s+1); earlier != 0 && Has(c.Minute, m) {
			return Clock(h, m, Highest(earlier))
		}
		if earlier := c.Minute & Below(m); earlier != 0 {
			return Clock(h, Highest(earlier), Highest(c.Second))
		}
	}
	return Clock(Highest(c.Hour&Below(h)), Highest(c.Minute), Highest(c.Second))
}

func (c *Calendar) end() int64 { return JoinDay(uint(c.LastDay)+1, 0) }

// OnDay reports whether a day has matches.
func (c *Calendar) OnDay(day uint) bool {
	return day <= uint(c.LastDay) && c.Days.count(day, day+1) > 0
}

// DayKind is 1 for a day with matches, as all such days have the same, and else 0.
func (c *Calendar) DayKind(day uint) (kind uint32, ok bool) {
	if c.OnDay(day) {
		kind = 1
	}
	return kind, true
}

// Effort estimates what Next or Prev takes to get from one time to another, in
// units of what they take at best. It goes by the months that they look at.
func (c *Calendar) Effort(from, to int64) int {
	if c.weekly {
		return 0
	}
	const monthsPerUnit = 12
	most, perMonth := int64(longestWait), 1
	if r := c.Days.Rare; r != nil {
		most *= int64(1 + len(r.Years))
		perMonth = 3 + bits.OnesCount32(r.Nearest) + bits.OnesCount32(r.NearestFromEnd) + bits.OnesCount64(r.Nth)
		if r.Years != nil {
			// A search ends within one longest wait of the listed years.
			lo, hi := JoinDay(yearStart(r.Years[0]), 0), JoinDay(yearStart(r.Years[len(r.Years)-1]), 0)
			const wait = longestWait * AverageMonth
			to = min(max(to, min(from, lo)-wait), max(from, hi)+wait)
		}
	}
	months := min(max(to-from, from-to)/AverageMonth, most)
	return int(months) * bits.OnesCount16(c.Days.Month) / 12 * perMonth / monthsPerUnit
}

// Count returns the number of matches in [from, to).
func (c *Calendar) Count(from, to int64) int64 {
	from, to = max(from, First), min(to, c.end())
	if from >= to {
		return 0
	}
	// Count whole days, then take off what they have outside the range.
	fromDay, fromSecond := SplitDay(from)
	toDay, toSecond := SplitDay(to - 1)
	perDay := c.clocksBefore(SecondsPerDay)
	n := c.Days.count(fromDay, toDay+1) * perDay
	if c.OnDay(fromDay) {
		n -= c.clocksBefore(fromSecond)
	}
	if c.OnDay(toDay) {
		n -= perDay - c.clocksBefore(toSecond+1)
	}
	return n
}

// clocksBefore returns the number of matching times of day before second.
func (c *Calendar) clocksBefore(second uint) int64 {
	h, m, s := SplitClock(second)
	perMinute := bits.OnesCount64(c.Second)
	n := bits.OnesCount64(c.Hour&Below(h)) * bits.OnesCount64(c.Minute) * perMinute
	if Has(c.Hour, h) {
		n += bits.OnesCount64(c.Minute&Below(m)) * perMinute
		if Has(c.Minute, m) {
			n += bits.OnesCount64(c.Second & Below(s))
		}
	}
	return int64(n)
}
