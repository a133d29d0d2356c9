// Package intervalok puts cron schedules, calendars, retry backoff and fixed
// periods behind one interface, [Series], which says how long it is until the
// next occurrence and how long since the previous one.
//
// Reach for this package to query, combine or wait on a series. Packages cron,
// rrule, spec and backoff make series, window filters them, and retry and
// schedule run work on them.
//
// Everything here works on the wall clock. A time's monotonic reading is
// dropped, so one occurrence is Equal to itself from every reference. Times
// come back in the zone of the reference.
package intervalok

import (
	"math"
	"time"
)

// Never is the answer when there is no such occurrence. It is the largest
// duration, so min combines answers and a careless time.Sleep can't spin.
const Never time.Duration = math.MaxInt64

// A Series is a set of instants, its occurrences.
//
// An implementation owes its callers this:
//   - Asking never changes the series.
//   - Every answer is positive.
//   - Both methods answer from the same set, whatever the reference.
//   - An occurrence too far away for a Duration (292 years) answers Never-1.
//     The functions of this package hop on from there.
type Series interface {
	// UntilNext returns the time to the first occurrence strictly after ref, or Never.
	UntilNext(ref time.Time) time.Duration
	// SincePrev returns the time from the last occurrence strictly before ref, or Never.
	SincePrev(ref time.Time) time.Duration
}
