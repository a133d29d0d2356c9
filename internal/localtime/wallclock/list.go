package wallclock

import (
	"slices"

	"github.com/intervalok/intervalok/internal/localtime/civil"
)

// A List is a Set that holds its members in order, without repeats.
type List []int64

// Next implements Set.
func (l List) Next(t int64) int64 {
	if i := l.below(t); i < len(l) {
		return l[i]
	}
	return civil.Forever
}

// Prev implements Set.
func (l List) Prev(t int64) int64 {
	if i := l.below(t + 1); i > 0 {
		return l[i-1]
	}
	return -civil.Forever
}

// Count implements Set.
func (l List) Count(from, to int64) int64 { return int64(max(l.below(to)-l.below(from), 0)) }

// Effort implements Set.
func (List) Effort(_, _ int64) int { return 1 }

// DayKind implements Set.
func (List) DayKind(uint) (uint32, bool) { return 0, false }

func (l List) below(t int64) int {
	i, _ := slices.BinarySearch(l, t)
	return i
}
