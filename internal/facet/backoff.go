package facet

import (
	"time"

	"github.com/intervalok/intervalok/internal/span"
)

// A Composite is a series made from others.
type Composite interface {
	Series
	// Rebuild returns the same construction over replace's result for each of them.
	Rebuild(replace func(Series) Series) Series
}

// A Backoff is a series whose first occurrence is a failure. That is a record
// of the past, and never a time to act at.
type Backoff interface {
	Series
	// Failure returns that occurrence and all that follow it, as they are at one
	// moment. The time is zero if nothing has failed.
	Failure() (at time.Time, retries Series)
}

// Backoffs finds the Backoff facet.
var Backoffs Registry[Backoff]

// Work is a series as seen by someone who acts on its occurrences. Without a
// backoff in it, both fields are the series itself.
type Work struct {
	Slots     Series    // all but the failures
	Scheduled Series    // all but the failures and their retries
	FailedAt  time.Time // the latest failure, or zero
}

// WorkOf takes s apart as it is now.
func WorkOf(s Series) Work {
	if _, composite := s.(Composite); !composite {
		if _, backoff := Backoffs.Of(s); !backoff {
			return Work{Slots: s, Scheduled: s}
		}
	}
	w, found := Work{Slots: s, Scheduled: s}, false
	slots := replaceBackoffs(s, func(b Backoff) Series {
		at, retries := b.Failure()
		if found = true; at.After(w.FailedAt) {
			w.FailedAt = at
		}
		return retries
	})
	if found {
		w.Slots, w.Scheduled = slots, replaceBackoffs(s, func(Backoff) Series { return empty{} })
	}
	return w
}

func replaceBackoffs(s Series, replace func(Backoff) Series) Series {
	if c, ok := s.(Composite); ok {
		return c.Rebuild(func(part Series) Series { return replaceBackoffs(part, replace) })
	}
	if b, ok := Backoffs.Of(s); ok {
		return replace(b)
	}
	return s
}

type empty struct{}

func (empty) UntilNext(time.Time) time.Duration { return span.Max }
func (empty) SincePrev(time.Time) time.Duration { return span.Max }
