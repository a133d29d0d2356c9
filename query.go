package intervalok

import (
	"iter"
	"time"

	"github.com/intervalok/intervalok/internal/facet"
	"github.com/intervalok/intervalok/internal/span"
)

// Next returns the first occurrence strictly after ref, if there is one.
func Next(s Series, ref time.Time) (time.Time, bool) {
	return reach(s.UntilNext, ref, +1)
}

// Prev returns the last occurrence strictly before ref, if there is one.
func Prev(s Series, ref time.Time) (time.Time, bool) {
	return reach(s.SincePrev, ref, -1)
}

// Latest returns the last occurrence at or before ref, if there is one.
func Latest(s Series, ref time.Time) (time.Time, bool) {
	return Prev(s, ref.Add(1))
}

func occursAt(s Series, t time.Time) bool { return facet.Nearest(s, t.Add(-1), facet.Forward, 1) == 1 }

// reach turns a distance into a time, in hops where it is too far for one.
func reach(distance func(time.Time) time.Duration, ref time.Time, sign time.Duration) (time.Time, bool) {
	ref = ref.Round(0)
	for {
		switch d := distance(ref); d {
		case Never:
			return time.Time{}, false
		case span.Far:
			// Stop short, as the occurrence may be exactly that far.
			ref = ref.Add(sign * (d - 1))
		default:
			return ref.Add(sign * d), true
		}
	}
}

// Forward yields the occurrences after ref, in order.
func Forward(s Series, ref time.Time) iter.Seq[time.Time] {
	return walk(Next, s, ref)
}

// Backward yields the occurrences before ref, latest first.
func Backward(s Series, ref time.Time) iter.Seq[time.Time] {
	return walk(Prev, s, ref)
}

func walk(step func(Series, time.Time) (time.Time, bool), s Series, ref time.Time) iter.Seq[time.Time] {
	return func(yield func(time.Time) bool) {
		t, ok := step(s, ref)
		for ok && yield(t) {
			t, ok = step(s, t)
		}
	}
}

type counter interface {
	Count(from, to time.Time) int
}

// Count returns the number of occurrences in (from, to].
//
// It steps through them unless s has a method Count(from, to time.Time) int,
// as cron schedules and the series of this package have. A type that embeds
// such a series and changes its occurrences must override that method too.
func Count(s Series, from, to time.Time) int {
	from, to = from.Round(0), to.Round(0)
	if !to.After(from) {
		return 0
	}
	if c, ok := s.(counter); ok {
		return c.Count(from, to)
	}
	n := 0
	for t := range Forward(s, from) {
		if t.After(to) {
			break
		}
		n++
	}
	return n
}

// AsSchedule adapts s to hosts that ask for the next time, such as robfig/cron
// and River. Next returns the zero time when there is none.
func AsSchedule(s Series) interface{ Next(time.Time) time.Time } {
	return hostSchedule{s}
}

type hostSchedule struct{ Series }

func (h hostSchedule) Next(ref time.Time) time.Time {
	t, _ := Next(h.Series, ref)
	return t
}
