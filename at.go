package intervalok

import (
	"slices"
	"time"

	"github.com/intervalok/intervalok/internal/span"
)

// At returns the series of the given times, which may come in any order and
// may repeat.
//
// The result can't be stored or described. Package spec has a form that can.
func At(times ...time.Time) Series {
	list := make(instants, len(times))
	for i, t := range times {
		list[i] = t.Round(0)
	}
	slices.SortFunc(list, time.Time.Compare)
	return slices.CompactFunc(list, time.Time.Equal)
}

// instants is sorted and has no repeats.
type instants []time.Time

// before returns the number of instants strictly before t.
func (s instants) before(t time.Time) int {
	// Written out, as a comparison behind a func takes most of a holiday's look-up.
	unix, nanos := t.Unix(), t.Nanosecond()
	lo, hi := 0, len(s)
	for lo < hi {
		mid := (lo + hi) / 2
		if u := s[mid].Unix(); u < unix || u == unix && s[mid].Nanosecond() < nanos {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}

func (s instants) UntilNext(ref time.Time) time.Duration {
	if i := s.before(ref.Add(1)); i < len(s) {
		return span.Between(ref, s[i])
	}
	return Never
}

func (s instants) SincePrev(ref time.Time) time.Duration {
	if i := s.before(ref); i > 0 {
		return span.Between(s[i-1], ref)
	}
	return Never
}

func (s instants) Count(from, to time.Time) int {
	return s.before(to.Add(1)) - s.before(from.Add(1))
}
