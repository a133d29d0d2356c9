// Package draw picks durations at random.
package draw

import (
	"math/bits"
	"math/rand/v2"
	"time"

	"github.com/intervalok/intervalok/internal/span"
)

// Uniform returns a duration uniform on [lo, hi], for 0 <= lo <= hi. A nil src
// means math/rand/v2's generator, which every process seeds differently.
func Uniform(lo, hi time.Duration, src rand.Source) time.Duration {
	if src == nil {
		return Place(lo, hi, rand.Uint64())
	}
	return Place(lo, hi, src.Uint64())
}

// Place maps 64 random bits to [lo, hi]. Doing so without rejection favors
// some nanoseconds over their neighbors, but no stretch of time over another.
func Place(lo, hi time.Duration, random uint64) time.Duration {
	offset, _ := bits.Mul64(random, uint64(hi-lo)+1)
	return lo + time.Duration(offset)
}

// AtLeast puts a server's hint under a delay. The hint is raised by up to a
// tenth, so that clients which were told the same don't wake together.
func AtLeast(delay, hint time.Duration) time.Duration {
	return max(delay, Uniform(hint, span.Add(hint, hint/10), nil))
}

// Window returns the ends of d ± width, cut off at 0 and at limit.
func Window(d, width, limit time.Duration) (lo, hi time.Duration) {
	hi = min(span.Add(d, width), limit)
	return min(max(d-width, 0), hi), hi
}
