// Package jitter randomises one duration. Reach for it when you compute delays
// yourself, or to spread a fleet with [Splay]; package [github.com/intervalok/intervalok/backoff] has whole curves.
//
// A nil source means math/rand/v2's generator, which is safe to share and
// differs between processes. No result is negative.
package jitter

import (
	"math/rand/v2"
	"time"

	"github.com/intervalok/intervalok/internal/span"
	"github.com/intervalok/intervalok/internal/span/draw"
)

// Full returns a duration uniform on (0, d], or 0 if d isn't positive.
func Full(d time.Duration, src rand.Source) time.Duration {
	if d <= 0 {
		return 0
	}
	return draw.Uniform(1, d, src)
}

// Equal returns a duration uniform on [d/2, d].
func Equal(d time.Duration, src rand.Source) time.Duration {
	d = max(d, 0)
	return draw.Uniform(d-d/2, d, src)
}

// Percent returns a duration uniform on d ± percent %, with percent kept in 0
// to 100. The window is cut off at limit before drawing, so results don't pile
// up there.
func Percent(d time.Duration, percent int, limit time.Duration, src rand.Source) time.Duration {
	d = max(d, 0)
	lo, hi := draw.Window(d, span.Percent(d, min(max(percent, 0), 100)), max(limit, 0))
	return draw.Uniform(lo, hi, src)
}

// Decorrelated returns the delay that follows prev: a duration uniform on
// [base, 3*prev], or limit if that is less. A prev below base counts as base.
func Decorrelated(base, prev, limit time.Duration, src rand.Source) time.Duration {
	base = max(base, 0)
	return min(draw.Uniform(base, span.Times(max(prev, base), 3), src), max(limit, 0))
}
