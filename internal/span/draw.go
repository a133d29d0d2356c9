package span

import (
	"math/rand/v2"
	"time"
)

// Draw returns a duration uniform on [lo, hi], for 0 <= lo <= hi. A nil src
// means math/rand/v2's generator, which every process seeds differently.
func Draw(lo, hi time.Duration, src rand.Source) time.Duration {
	n := uint64(hi-lo) + 1
	if src == nil {
		return lo + time.Duration(rand.Uint64N(n))
	}
	return lo + time.Duration(rand.New(src).Uint64N(n))
}

// AtLeast puts a server's hint under a delay. The hint is raised by up to a
// tenth, so that clients which were told the same don't wake together.
func AtLeast(delay, hint time.Duration) time.Duration {
	return max(delay, Draw(hint, Add(hint, hint/10), nil))
}
