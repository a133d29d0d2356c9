package cron

import "time"

// This file maps a calendar's civil times to instants, in Unix seconds, under
// the gap and fold rules. Every search takes one period of the zone at a time,
// and gets from claim the civil times that the period runs.

// Searches start no further out than this, which is past every occurrence.
const (
	firstInstant = firstSecond - 2*maxOffset
	lastInstant  = lastSecond + 2*maxOffset
)

// claim returns the civil times [lo, hi) that run in p. Those below
// p.start+p.offset are in a gap, and run at p.start.
func (s *Schedule) claim(p *period) (lo, hi int64) {
	lo, hi = p.start+p.offset, p.end+p.offset
	if s.gap == GapRunAtEnd {
		lo = min(lo, p.reached)
	}
	switch s.fold {
	case FoldFirst:
		lo = max(lo, p.reached)
	case FoldSecond:
		hi = min(hi, p.resumes)
	}
	return lo, hi
}

// first returns the first occurrence at or after t, or forever.
func (s *Schedule) first(loc *time.Location, t int64) int64 {
	if loc == time.UTC {
		return s.cal.next(t)
	}
	var spare period
	from, match := int64(forever), int64(forever) // nothing in [from, match) matches
	for t = max(t, firstInstant); t <= lastInstant; {
		p := periodAt(loc, t, &spare)
		lo, hi := s.claim(p)
		if t > p.start {
			lo = max(lo, t+p.offset)
		}
		if lo < from || lo > match {
			from, match = lo, s.cal.next(lo)
		}
		if match < hi && match <= lastSecond {
			return max(match-p.offset, p.start)
		}
		if t = p.end; t-maxOffset >= from {
			t = max(t, match-maxOffset) // no fold can go back before from, so leap ahead
		}
	}
	return forever
}

// last returns the last occurrence at or before t, or -forever.
func (s *Schedule) last(loc *time.Location, t int64) int64 {
	if loc == time.UTC {
		return s.cal.prev(t)
	}
	var spare period
	from, match := int64(-forever), int64(-forever) // nothing in (match, from] matches
	for t = min(t, lastInstant); t >= firstInstant; {
		p := periodAt(loc, t, &spare)
		lo, hi := s.claim(p)
		if top := min(hi-1, t+p.offset); top > from || top < match {
			from, match = top, s.cal.prev(top)
		}
		if match >= lo && match >= firstSecond {
			return max(match-p.offset, p.start)
		}
		if t = p.start - 1; t+maxOffset <= from {
			t = min(t, match+maxOffset)
		}
	}
	return -forever
}

// count returns the number of occurrences in [from, to].
func (s *Schedule) count(loc *time.Location, from, to int64) (n int64) {
	var spare period
	for t, to := max(from, firstInstant), min(to, lastInstant); t <= to; {
		p := periodAt(loc, t, &spare)
		lo, hi := s.claim(p)
		hi = min(hi, to+p.offset+1)
		// However many civil times run at p.start, they are one occurrence.
		if t == p.start && s.cal.count(lo, min(hi, t+p.offset+1)) > 0 {
			n++
		}
		n += s.cal.count(max(lo, max(t, p.start+1)+p.offset), hi)
		t = p.end
	}
	return n
}
