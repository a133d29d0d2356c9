package facet

import (
	"time"

	"github.com/intervalok/intervalok/internal/span"
)

// A Direction is the way that a search goes. With it, one piece of code serves
// both methods of a series.
type Direction time.Duration

// The directions, each the sign of a step.
const (
	Forward  Direction = +1
	Backward Direction = -1
)

// Move returns t moved by d in the direction.
func (dir Direction) Move(t time.Time, d time.Duration) time.Time {
	return t.Add(d * time.Duration(dir))
}

// Between returns how far b lies beyond a in the direction, at most span.Far.
// It is negative if b lies behind.
func (dir Direction) Between(a, b time.Time) time.Duration {
	if dir == Backward {
		a, b = b, a
	}
	return span.Between(a, b)
}

// A Bounded series can stop a search early, where a whole one may take long.
type Bounded interface {
	Series
	// Nearest is UntilNext or SincePrev, but an answer above within may be
	// given as Never. A within of span.Far or more is no bound.
	Nearest(ref time.Time, dir Direction, within time.Duration) time.Duration
}

// Bounds finds the Bounded facet.
var Bounds Registry[Bounded]

// Nearest is the method of Bounded, for any series.
func Nearest(s Series, ref time.Time, dir Direction, within time.Duration) time.Duration {
	if within < span.Far {
		if b, ok := Bounds.Of(s); ok {
			return b.Nearest(ref, dir, within)
		}
	}
	if dir == Backward {
		return s.SincePrev(ref)
	}
	return s.UntilNext(ref)
}

// Reach returns the nearest occurrence beyond ref, unless that lies beyond last.
func Reach(s Series, ref time.Time, dir Direction, last time.Time) (time.Time, bool) {
	for {
		within := dir.Between(ref, last)
		if within <= 0 {
			return time.Time{}, false
		}
		switch d := Nearest(s, ref, dir, within); {
		case d > within:
			return time.Time{}, false
		case d < span.Far:
			return dir.Move(ref, d), true
		}
		ref = dir.Move(ref, span.Far-1) // stop short, as the occurrence may be exactly that far
	}
}

// A Patterned series can tell which days look alike, so that a union needs to
// count each kind of day only once.
type Patterned interface {
	Series
	// Pattern returns a number for the 24 hours after t, unless they are like no
	// others. Two such days, a whole number of days apart and with one number,
	// have their occurrences at the same distances from their starts.
	Pattern(t time.Time) (uint64, bool)
}

// Patterns finds the Patterned facet.
var Patterns Registry[Patterned]

// Pattern is the method of Patterned, for any series.
func Pattern(s Series, t time.Time) (uint64, bool) {
	if p, ok := Patterns.Of(s); ok {
		return p.Pattern(t)
	}
	return 0, false
}
