package window

import (
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/internal/roll"
	"github.com/intervalok/intervalok/internal/seek"
)

// During returns the occurrences of s that are inside w.
func During(s intervalok.Series, w Set) intervalok.Series { return filter(s, w, true) }

// Except returns the occurrences of s that are outside w.
func Except(s intervalok.Series, w Set) intervalok.Series { return filter(s, w, false) }

func filter(s intervalok.Series, w Set, inside bool) intervalok.Series {
	return seek.Compose(func(parts ...seek.Searcher) seek.Searcher {
		return &seek.Filter{Series: parts[0], Set: w.set(), Inside: inside}
	}, s)
}

// Roll moves each occurrence to the nth day, counting from its own, on which its
// time of day is outside closed. It counts forward for a positive n and backward
// for a negative one, and 0 leaves s as it is. The occurrence's own day counts if
// it is open. So the 1st of the month with n = 3 is the third working day, and
// the last day of the month with n = -3 is the third from the end.
//
// It looks at most 366 days, and else drops the occurrence. Occurrences that land
// together are one.
//
// Days and times are those of loc, or with nil those of the reference, in the
// years 1 to 9999. On the new day, a time in a gap takes the offset from before
// the gap, and one in a fold is on the first pass.
func Roll(s intervalok.Series, n int, closed Set, loc *time.Location) intervalok.Series {
	if n == 0 {
		return s
	}
	return seek.Compose(func(parts ...seek.Searcher) seek.Searcher {
		return roll.ToOpenDay(parts[0], n, closed.set(), loc)
	}, s)
}

// RollForward is [Roll] with n = 1: "the 25th, or the next working day".
func RollForward(s intervalok.Series, closed Set, loc *time.Location) intervalok.Series {
	return Roll(s, 1, closed, loc)
}

// RollBack is [Roll] with n = -1: "the 25th, or the working day before".
func RollBack(s intervalok.Series, closed Set, loc *time.Location) intervalok.Series {
	return Roll(s, -1, closed, loc)
}
