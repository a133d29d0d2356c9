package jitter

import (
	"math/rand/v2"

	exprand "golang.org/x/exp/rand" //nolint:staticcheck // Deprecated, but its LockedSource is safe to share.
)

// Seeded returns a source that gives the same numbers for the same seed, for
// tests and simulations. It is safe for concurrent use. Processes that share
// a seed retry in lockstep, so leave the source nil in production.
func Seeded(seed uint64) rand.Source {
	src := new(exprand.LockedSource)
	src.Seed(seed)
	return struct{ rand.Source }{src} // keeps the deprecated type out of callers' reach
}
