package wallclock

import (
	"time"

	"github.com/intervalok/intervalok/internal/localtime/civil"
	"github.com/intervalok/intervalok/internal/span"
)

// These go between a series' references and answers, and a search's instants.

// SecondAfter returns the first whole second strictly after t.
func SecondAfter(t time.Time) int64 { return min(t.Unix(), LastInstant) + 1 }

// SecondBefore returns the last whole second strictly before t.
func SecondBefore(t time.Time) int64 { return t.Unix() + int64(min(t.Nanosecond(), 1)) - 1 }

func none(unix int64) bool { return unix == civil.Forever || unix == -civil.Forever }

// Time returns a search's result in ref's zone, or the zero time for none.
func Time(unix int64, ref time.Time) time.Time {
	if none(unix) {
		return time.Time{}
	}
	return time.Unix(unix, 0).In(ref.Location())
}

// Distance returns how far a search's result is from ref, as a series answers.
func Distance(unix int64, ref time.Time) time.Duration {
	if none(unix) {
		return span.Max
	}
	return min(span.Between(ref, time.Unix(unix, 0)).Abs(), span.Far)
}
