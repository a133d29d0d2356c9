package cron

import (
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/internal/span"
)

// forwardOnly makes a series of a func that gives only the next time, or the
// zero time if there is none.
type forwardOnly func(time.Time) time.Time

func (next forwardOnly) UntilNext(ref time.Time) time.Duration {
	ref = ref.Round(0)
	if t := next(ref); !t.IsZero() && t.After(ref) {
		return span.Between(ref, t)
	}
	return intervalok.Never
}

// SincePrev looks ever further back until it sees an occurrence before ref,
// and then bisects for the last one.
func (next forwardOnly) SincePrev(ref time.Time) time.Duration {
	// seen returns the age of the first occurrence younger than back, if any is.
	seen := func(back time.Duration) (time.Duration, bool) {
		d := next.UntilNext(ref.Add(-back))
		return back - d, d < back
	}
	var empty time.Duration // no occurrence is younger than this
	back := time.Second
	age, ok := seen(back)
	for !ok {
		if back == span.Far {
			return intervalok.Never
		}
		empty, back = back, min(span.Doubled(back, 1), span.Far)
		age, ok = seen(back)
	}
	// Try age itself first: most often, nothing is younger.
	for probe := age; empty < age; probe = age - (age-empty)/2 {
		if younger, ok := seen(probe); ok {
			age = younger
		} else {
			empty = probe
		}
	}
	return age
}
