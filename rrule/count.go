package rrule

import (
	"time"

	"github.com/intervalok/intervalok/internal/localtime/civil"
	"github.com/intervalok/intervalok/internal/localtime/zone"
	"github.com/intervalok/intervalok/internal/ruletext"
)

// This file turns COUNT into a last wall time, once, when a rule is parsed.

const year = 12 * civil.AverageMonth

// nth returns the nth member from a time on, or civil.Last if there are fewer. It
// counts one cycle of the pattern, and leaps over as many more as fit.
func (c *clipped) nth(from, n int64, load *int) int64 {
	// The first year may be unlike the others, at the start of the calendar or the rule.
	from, n = c.countOff(from, from+year, n, load)
	before := n
	from, n = c.countOff(from, from+c.cycle, n, load)
	if perCycle := before - n; n > 0 && perCycle > 0 {
		cycles := min((n-1)/perCycle, (civil.Last+1-from)/c.cycle)
		from, n = from+cycles*c.cycle, n-cycles*perCycle
	}
	from, _ = c.countOff(from, civil.Last+1, n, load)
	return min(from, civil.Last)
}

// countOff passes n members from a time on, but doesn't go beyond end. It returns
// the last of them and 0, or else the end and how many are still to come.
func (c *clipped) countOff(from, end, n int64, load *int) (_, left int64) {
	const longestStride = 8 * year
	count := func(seconds int64) int64 {
		*load += 2 + c.scan(seconds, seconds)
		return c.set.Count(from, from+seconds)
	}
	end = min(end, civil.Last+1)
	for stride := int64(civil.SecondsPerDay); n > 0 && from < end; stride = min(2*stride, longestStride) {
		stride = min(stride, end-from)
		if passed := count(stride); passed < n {
			from, n = from+stride, n-passed
			continue
		}
		for stride > 1 { // it is in this stride, so halve that
			half := stride / 2
			if passed := count(half); passed < n {
				from, n, stride = from+half, n-passed, stride-half
			} else {
				stride = half
			}
		}
		return from, 0
	}
	return from, n
}

// makeUpForGaps moves the last wall time on by one member for each pair that a gap
// makes into one instant. In Sydney on 2 October 2022, 02:00 is skipped and so runs
// at 03:00, which is the twin that it shares its instant with. Three hourly runs
// from 01:00 therefore end with 04:00.
func (c *clipped) makeUpForGaps(gaps *gapList, onceADay bool, load *int) {
	end := int64(civil.Last)
	if onceADay { // a gap of a whole day is no part of any zone's yearly rule
		end = time.Date(2040, 1, 1, 0, 0, 0, 0, time.UTC).Unix()
	}
	var owed int64 // twins that the last time doesn't yet allow for
	known := map[gapKind]int64{}
	for i := 0; c.last < civil.Last && *load <= ruletext.MaxLoad; i++ {
		from, size, ok := gaps.at(i, end, load) // the twins are in the size seconds after the gap
		if !ok {
			break
		}
		if owed > 0 && from+size > c.last {
			c.last, owed = c.nth(c.last+1, owed, load), 0
		}
		switch {
		case from > c.last:
			return
		case from+size <= c.last:
			owed += c.twins(from, size, known, load)
		default: // the end is among the twins, and moves as they are found
			for wall := c.Next(from); wall < from+size && c.last < civil.Last; wall = c.Next(wall + 1) {
				*load += 4
				if c.Next(wall-size) == wall-size {
					c.last = min(c.set.Next(c.last+1), civil.Last)
				}
			}
		}
	}
	if owed > 0 && c.last < civil.Last {
		c.last = c.nth(c.last+1, owed, load)
	}
}

// A gapList is a zone's gaps from a rule's start on, read as far as any of its
// patterns has needed them.
type gapList struct {
	loc  *time.Location
	read int64      // an instant
	gaps [][2]int64 // the wall time at which each ends, and its seconds
}

func newGapList(loc *time.Location, start int64) *gapList {
	return &gapList{loc: loc, read: start - zone.MaxOffset}
}

// at returns the gap with that index, unless it comes well after end.
func (l *gapList) at(i int, end int64, load *int) (from, size int64, ok bool) {
	var spare zone.Period
	for i >= len(l.gaps) && l.read <= end {
		*load += 2
		p := zone.At(l.loc, l.read, &spare)
		l.read = p.End
		if opens := p.Start + p.Offset; opens > p.Reached {
			l.gaps = append(l.gaps, [2]int64{opens, opens - p.Reached})
		}
	}
	if i >= len(l.gaps) || l.gaps[i][0] > end {
		return 0, 0, false
	}
	*load += 3
	return l.gaps[i][0], l.gaps[i][1], true
}

// A gapKind is all that the number of twins depends on. A zone has few kinds.
type gapKind struct {
	second, size int64
	days         [2]uint32
}

// twins counts the members in the size seconds from a time on that have another
// member size seconds earlier.
func (c *clipped) twins(from, size int64, known map[gapKind]int64, load *int) (n int64) {
	if from+size <= c.first {
		return 0
	}
	day, second := civil.SplitDay(max(from-size, civil.First))
	today, usual := c.DayKind(day)
	tomorrow, usualToo := c.DayKind(day + 1)
	kind := gapKind{int64(second), size, [2]uint32{today, tomorrow}}
	usual = usual && usualToo && 2*size <= civil.SecondsPerDay
	if n, ok := known[kind]; ok && usual {
		return n
	}
	// Counting first spares a rare pattern the search for its next member.
	*load += 4
	for left, wall := c.Count(from, from+size), from-1; left > 0; left-- {
		*load += 4
		wall = c.Next(wall + 1)
		n += c.Count(wall-size, wall-size+1)
	}
	if usual {
		known[kind] = n
	}
	return n
}
