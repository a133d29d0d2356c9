package wallclock

import (
	"github.com/intervalok/intervalok/internal/localtime/civil"
	"github.com/intervalok/intervalok/internal/localtime/zone"
)

// Under GapShift, the instants just after a gap each stand for two civil times:
// the one that the clocks show, and a skipped one. The claims cover the first,
// and this file the second.

// shifted returns the instants [lo, hi) of p that stand for a skipped time.
func (s *Search) shifted(p *zone.Period) (lo, hi int64) {
	if s.Gap != GapShift {
		return p.Start, p.Start
	}
	return p.Start, min(p.ShiftEnd, p.End)
}

// firstShifted returns the first such occurrence in p at or after t, or civil.Forever.
func (s *Search) firstShifted(p *zone.Period, t int64) int64 {
	if _, hi := s.shifted(p); t < hi {
		if at := s.Set.Next(t+p.ShiftOffset) - p.ShiftOffset; at < hi {
			return at
		}
	}
	return civil.Forever
}

// lastShifted returns the last such occurrence in p at or before t, or -civil.Forever.
func (s *Search) lastShifted(p *zone.Period, t int64) int64 {
	if lo, hi := s.shifted(p); lo < hi {
		if at := s.Set.Prev(min(t, hi-1)+p.ShiftOffset) - p.ShiftOffset; at >= lo {
			return at
		}
	}
	return -civil.Forever
}

// countShifted returns the number of such occurrences in p and in [from, to]
// that the claim hasn't counted already.
func (s *Search) countShifted(p *zone.Period, from, to int64) (n int64) {
	_, hi := s.shifted(p)
	hi = min(hi, to+1)
	if from >= hi || s.Set.Count(from+p.Offset, hi+p.Offset) == hi-from {
		return 0
	}
	for at := s.firstShifted(p, from); at < hi; at = s.firstShifted(p, at+1) {
		s.shiftedSeen++
		if s.Set.Next(at+p.Offset) != at+p.Offset {
			n++
		}
	}
	return n
}
