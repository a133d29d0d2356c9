package cron

import "math/bits"

const (
	allSixty = 1<<60 - 1
	allHours = 1<<24 - 1
)

// A calendar is a set of civil times in the years 1 to 9999: some times of day
// on some days. It knows nothing of zones or text. The zero value is empty.
type calendar struct {
	second, minute, hour uint64 // bit n: the value n
	days                 daySet

	// Set by prepare.
	daily           bool
	opening, ending uint32 // a day's first and last matching second
}

// prepare works out the shortcuts, once the fields are filled in.
func (c *calendar) prepare() {
	if c.second == 0 || c.minute == 0 || c.hour == 0 || c.days.month == 0 {
		*c = calendar{}
		return
	}
	d := &c.days
	if d.either && (d.day == allDays || d.weekday == allWeekdays) {
		d.either, d.day, d.weekday = false, allDays, allWeekdays
	}
	d.weekly = d.day == allDays && d.month == allMonths && d.weekday != 0 && d.rare == nil
	c.daily = d.weekly && d.weekday == allWeekdays
	c.opening = uint32(clock(lowest(c.hour), lowest(c.minute), lowest(c.second)))
	c.ending = uint32(clock(highest(c.hour), highest(c.minute), highest(c.second)))
}

func clock(h, m, s uint) uint { return h*3600 + m*60 + s }

func splitClock(second uint) (h, m, s uint) {
	h, minutes := uint(uint32(second)/3600), uint(uint32(second)/60)
	return h, minutes - 60*h, second - 60*minutes
}

func has(set uint64, n uint) bool { return set>>(n&63)&1 != 0 }

// next returns the first match at or after civil, or forever.
func (c *calendar) next(civil int64) int64 {
	if civil > lastSecond {
		return forever
	}
	today, second := splitDay(max(civil, firstSecond))
	if second > uint(c.ending) {
		if today, second = today+1, 0; today > lastDay {
			return forever
		}
	}
	if !c.daily {
		day, ok := c.days.next(today)
		if !ok {
			return forever
		}
		if day != today {
			return joinDay(day, uint(c.opening))
		}
	}
	return joinDay(today, c.nextClock(second))
}

// nextClock returns the first time of day at or after second. There must be one.
func (c *calendar) nextClock(second uint) uint {
	h, m, s := splitClock(second)
	if has(c.hour, h) {
		if later := c.second &^ below(s); later != 0 && has(c.minute, m) {
			return clock(h, m, lowest(later))
		}
		if later := c.minute &^ below(m+1); later != 0 {
			return clock(h, lowest(later), lowest(c.second))
		}
	}
	return clock(lowest(c.hour&^below(h+1)), lowest(c.minute), lowest(c.second))
}

// prev returns the last match at or before civil, or -forever.
func (c *calendar) prev(civil int64) int64 {
	if civil < firstSecond+int64(c.opening) {
		return -forever
	}
	today, second := splitDay(min(civil, lastSecond))
	if second < uint(c.opening) {
		today, second = today-1, secondsPerDay-1
	}
	if !c.daily {
		day, ok := c.days.prev(today)
		if !ok {
			return -forever
		}
		if day != today {
			return joinDay(day, uint(c.ending))
		}
	}
	return joinDay(today, c.prevClock(second))
}

// prevClock returns the last time of day at or before second. There must be one.
func (c *calendar) prevClock(second uint) uint {
	h, m, s := splitClock(second)
	if has(c.hour, h) {
		if earlier := c.second & below(s+1); earlier != 0 && has(c.minute, m) {
			return clock(h, m, highest(earlier))
		}
		if earlier := c.minute & below(m); earlier != 0 {
			return clock(h, highest(earlier), highest(c.second))
		}
	}
	return clock(highest(c.hour&below(h)), highest(c.minute), highest(c.second))
}

// count returns the number of matches in [from, to).
func (c *calendar) count(from, to int64) int64 {
	from, to = max(from, firstSecond), min(to, lastSecond+1)
	if from >= to {
		return 0
	}
	// Count whole days, then take off what they have outside the range.
	fromDay, fromSecond := splitDay(from)
	toDay, toSecond := splitDay(to - 1)
	perDay := c.clocksBefore(secondsPerDay)
	return c.days.count(fromDay, toDay+1)*perDay -
		c.days.count(fromDay, fromDay+1)*c.clocksBefore(fromSecond) -
		c.days.count(toDay, toDay+1)*(perDay-c.clocksBefore(toSecond+1))
}

// clocksBefore returns the number of matching times of day before second.
func (c *calendar) clocksBefore(second uint) int64 {
	h, m, s := splitClock(second)
	perMinute := bits.OnesCount64(c.second)
	n := bits.OnesCount64(c.hour&below(h)) * bits.OnesCount64(c.minute) * perMinute
	if has(c.hour, h) {
		n += bits.OnesCount64(c.minute&below(m)) * perMinute
		if has(c.minute, m) {
			n += bits.OnesCount64(c.second & below(s))
		}
	}
	return int64(n)
}
