package rrule

import (
	"github.com/intervalok/intervalok/internal/civil"
	"github.com/intervalok/intervalok/internal/search"
)

// withDefaults returns the pattern with what it leaves unsaid taken from the start.
func (r *recur) withDefaults(start int64) *recur {
	full, t := *r, civil.Time(start)
	fill := func(part, value int, applies bool) {
		if applies && full.by[part] == nil {
			full.by[part] = []int{value}
		}
	}
	fill(bySecond, t.Second(), r.freq > secondly)
	fill(byMinute, t.Minute(), r.freq > minutely)
	fill(byHour, t.Hour(), r.freq > hourly)
	if !r.hasDays() {
		fill(byMonthDay, t.Day(), r.freq >= monthly)
		fill(byMonth, int(t.Month()), r.freq == yearly)
		if r.freq == weekly {
			full.byDay = []weekday{{day: t.Weekday()}}
		}
	}
	return &full
}

// compile returns the pattern's wall times, or nil if it has none. It leaves
// UNTIL to the caller, as that is an instant.
func (r *recur) compile(start int64) search.Set {
	r = r.withDefaults(start)
	times := newTimetable(r, start)
	if times.empty() {
		return nil
	}
	// Find both ends now, so that no query ever searches in vain.
	c := &clipped{}
	most := int64(civil.Forever)
	if r.has(bySetPos) && r.freq > daily {
		c.set, most = newPicker(r, start, times.offsets), int64(len(r.by[bySetPos]))*(civil.LastDay/7+2)
	} else {
		c.set = &pattern{newDays(r, start, r.interval), times}
	}
	if c.first, c.last = c.set.Next(start), civil.Last; c.first > civil.Last {
		return nil
	}
	if r.count > 0 && r.count < most {
		c.last = nth(c.set, c.first, r.count)
	}
	c.last = c.set.Prev(c.last)
	return c
}

// nth returns a set's nth member from a time on, or civil.Last if it has fewer.
func nth(set search.Set, from, n int64) int64 {
	const longestStride = 1 << 28 // seconds, about eight years
	stride, passed := int64(civil.SecondsPerDay), false
	for stride > 1 && from <= civil.Last {
		// Stride on until a stride would pass it, then halve that one.
		step := stride
		if passed {
			step = stride / 2
		}
		count := set.Count(from, min(from+step, civil.Last+1))
		switch {
		case count >= n:
			stride, passed = step, true
		case passed:
			from, n, stride = from+step, n-count, stride-step
		default:
			from, n, stride = from+step, n-count, min(2*stride, longestStride)
		}
	}
	return min(from, civil.Last)
}

// A clipped set is the members of another from its first to its last. That
// other is only ever asked about times in range.
type clipped struct {
	set         search.Set
	first, last int64
}

func (c *clipped) Next(t int64) int64 {
	switch {
	case t > c.last:
		return civil.Forever
	case t <= c.first:
		return c.first
	}
	return c.set.Next(t)
}

func (c *clipped) Prev(t int64) int64 {
	switch {
	case t < c.first:
		return -civil.Forever
	case t >= c.last:
		return c.last
	}
	return c.set.Prev(t)
}

func (c *clipped) Count(from, to int64) int64 {
	if from, to = max(from, c.first), min(to, c.last+1); from >= to {
		return 0
	}
	return c.set.Count(from, to)
}

func splitDay(t int64) (day, second int64) {
	d, s := civil.SplitDay(t)
	return int64(d), int64(s)
}

func joinDay(day, second int64) int64 { return civil.First + day*civil.SecondsPerDay + second }

// bitSet returns the set of the values, each less base. Those out of range are left out.
func bitSet(values []int, base int) (set uint64) {
	for _, v := range values {
		set |= 1 << uint(v-base)
	}
	return set
}

func modulo(a, n int64) int64 {
	if a %= n; a < 0 {
		a += n
	}
	return a
}
