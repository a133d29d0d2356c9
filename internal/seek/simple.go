package seek

import (
	"time"

	"github.com/intervalok/intervalok/internal/span"
)

// Times is a list of occurrences, in order and without repeats.
type Times []Instant

// Before returns the number of occurrences strictly before t.
func (s Times) Before(t Instant) int {
	// Written out, as a comparison behind a func takes most of a holiday's look-up.
	lo, hi := 0, len(s)
	for lo < hi {
		if mid := (lo + hi) / 2; Forward.Before(s[mid], t) {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}

// Find is Seek without a budget.
func (s Times) Find(from Instant, dir Direction) Answer {
	i := s.Before(from)
	if dir == Backward && (i == len(s) || s[i] != from) {
		i--
	}
	if i < 0 || i == len(s) {
		return None(dir)
	}
	return Answer{s[i], true}
}

// Seek implements Searcher.
func (s Times) Seek(b *Budget, q Query) Answer {
	b.Spend(1)
	return s.Find(q.From, q.Dir)
}

// Tally implements Searcher.
func (s Times) Tally(b *Budget, q Query) int {
	b.Spend(1)
	return s.Before(Forward.Step(q.Limit)) - s.Before(q.From)
}

// DayKind implements Searcher.
func (Times) DayKind(*Budget, Query) (uint64, bool) { return 0, false }

// Offset is a series with every occurrence moved by a fixed duration.
type Offset struct {
	Series Searcher
	By     time.Duration
}

func (s *Offset) undo(q Query) Query {
	q.From, q.Limit = Backward.Move(q.From, s.By), Backward.Move(q.Limit, s.By)
	return q
}

// Seek implements Searcher.
func (s *Offset) Seek(b *Budget, q Query) Answer {
	a := s.Series.Seek(b, s.undo(q))
	return Answer{Forward.Move(a.At, s.By), a.Found}
}

// Tally implements Searcher.
func (s *Offset) Tally(b *Budget, q Query) int { return s.Series.Tally(b, s.undo(q)) }

// DayKind implements Searcher.
func (s *Offset) DayKind(b *Budget, q Query) (uint64, bool) { return s.Series.DayKind(b, s.undo(q)) }

// Between is the occurrences of a series from First through Last. A side that
// is open has the Horizon of its direction.
type Between struct {
	Series      Searcher
	First, Last Instant
}

// clip returns the part of q inside the bounds, and the bound that q runs into.
func (s *Between) clip(q Query) (_ Query, exit Instant) {
	entry, exit := s.First, s.Last
	if q.Dir == Backward {
		entry, exit = exit, entry
	}
	q.From, q.Limit = q.Dir.Farther(q.From, entry), q.Dir.Nearer(q.Limit, exit)
	return q, exit
}

// Seek implements Searcher.
func (s *Between) Seek(b *Budget, q Query) Answer {
	q, exit := s.clip(q)
	a := Answer{At: q.From}
	if !q.Past(q.From) {
		a = s.Series.Seek(b, q)
	}
	if q.Dir.Before(exit, a.At) {
		return None(q.Dir)
	}
	return a
}

// Tally implements Searcher.
func (s *Between) Tally(b *Budget, q Query) int {
	q, _ = s.clip(q)
	if q.Past(q.From) {
		return 0
	}
	return s.Series.Tally(b, q)
}

// DayKind implements Searcher.
func (s *Between) DayKind(b *Budget, q Query) (uint64, bool) {
	if day, _ := s.clip(dayFrom(q)); day != dayFrom(q) {
		return 0, false
	}
	return s.Series.DayKind(b, q)
}

// Plain asks a series through its public methods.
type Plain struct{ Series Series }

// A counter is a series with the optional method that intervalok.Count looks for.
type counter interface {
	Count(from, to time.Time) int
}

// Seek implements Searcher.
func (s Plain) Seek(b *Budget, q Query) Answer {
	for {
		b.Spend(1)
		ref := (-q.Dir).Step(q.From)
		d := ask(s.Series, ref.In(q.Zone), q.Dir)
		if d == span.Max {
			return None(q.Dir)
		}
		// An occurrence that is too far for a Duration is reached in hops.
		q.From = q.Dir.Move(ref, max(d, 1))
		if a := (Answer{q.From, d < span.Far}); q.Settled(a) || b.Spent() {
			return a
		}
	}
}

func ask(s Series, ref time.Time, dir Direction) time.Duration {
	if dir == Backward {
		return s.SincePrev(ref)
	}
	return s.UntilNext(ref)
}

// Tally implements Searcher.
func (s Plain) Tally(b *Budget, q Query) int {
	c, ok := s.Series.(counter)
	if !ok {
		return stepThrough(b, s, q)
	}
	b.Spend(1)
	return c.Count(Backward.Step(q.From).In(q.Zone), q.Limit.In(q.Zone))
}

// DayKind implements Searcher.
func (Plain) DayKind(*Budget, Query) (uint64, bool) { return 0, false }
