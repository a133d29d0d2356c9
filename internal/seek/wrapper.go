package seek

import (
	"time"

	"github.com/intervalok/intervalok/internal/span"
)

// A wrapper is a user's Composite. Its code knows nothing of queries, so the
// search rebuilds it over parts that spend the query's budget, and then asks it
// through the two public methods.
//
// The query's limit can't be handed to those parts, as the wrapper may move
// their occurrences by any amount. Each part gets an allowance of steps instead.
// Nearly always that is enough, and the wrapper's answer is exact.
//
// A part whose allowance runs out still has to say something. So the wrapper is
// asked twice: once with the part claiming an occurrence at the point that it
// reached, and once with the part claiming none. The truth lies between the two
// answers. If they agree, or both are past the limit, the part doesn't matter.
// If not, the allowance grows, until the budget is spent and the nearer of the
// two is the lower bound.
type wrapper[S Series] struct{ rebuilder[S] }

// A loan is the use of a budget by a wrapper's parts.
type loan struct {
	budget    *Budget
	allowance int
	parts     []*lent
	cutIsNone bool // a part that was cut short answers Never
}

// lend rebuilds the wrapper over parts that spend b.
func (w wrapper[S]) lend(b *Budget) (Plain, *loan) {
	const rebuilding = 8 // steps
	b.Spend(rebuilding)
	b.lent = true
	l := &loan{budget: b}
	return Plain{w.Rebuild(func(part S) S {
		p := &lent{loan: l, part: Of(part)}
		l.parts = append(l.parts, p)
		return Series(p).(S)
	})}, l
}

func (w wrapper[S]) Seek(b *Budget, q Query) Answer {
	rebuilt, l := w.lend(b)
	for l.allowance = firstAllowance; ; l.allowance = min(8*l.allowance, Steps) {
		a, exact := l.try(rebuilt, q)
		if exact || q.Settled(a) || b.Spent() {
			return a
		}
	}
}

// try asks the rebuilt wrapper with the present allowance.
func (l *loan) try(rebuilt Plain, q Query) (_ Answer, exact bool) {
	for _, p := range l.parts {
		p.cut, p.asked = false, false
	}
	l.cutIsNone = false
	soonest := rebuilt.Seek(l.budget, q)
	cut, walked := false, span.Far
	for _, p := range l.parts {
		if p.cut {
			cut, walked = true, min(walked, q.Dir.Distance(p.first, q.Dir.Farther(p.first, p.last)))
		}
	}
	switch {
	case !cut:
		return soonest, true
	case l.budget.overdrawn():
		// The wrapper kept on asking, as a filter does that lets nothing pass. It
		// has ruled out as much time as it has moved on by.
		return Answer{At: q.Dir.Nearer(soonest.At, q.Dir.Move(q.From, walked))}, false
	}
	l.cutIsNone = true
	latest := rebuilt.Seek(l.budget, q)
	return Answer{q.Dir.Nearer(soonest.At, latest.At), soonest.Found && soonest == latest}, false
}

func (w wrapper[S]) Tally(b *Budget, q Query) int {
	if _, counts := w.rebuilder.(counter); !counts {
		return stepThrough(b, w, q)
	}
	if b.renews {
		return Plain{w.rebuilder}.Tally(b, q)
	}
	rebuilt, l := w.lend(b)
	l.allowance, l.cutIsNone = Steps, true
	return rebuilt.Tally(b, q)
}

func (wrapper[S]) DayKind(*Budget, Query) (uint64, bool) { return 0, false }

// A lent series stands in for one part of a wrapper.
type lent struct {
	*loan
	part        Searcher
	cut, asked  bool
	first, last Instant // the references of the first question and the latest
}

func (p *lent) UntilNext(ref time.Time) time.Duration { return p.distance(ref, Forward) }
func (p *lent) SincePrev(ref time.Time) time.Duration { return p.distance(ref, Backward) }

func (p *lent) Count(from, to time.Time) int {
	if q := Range(from, to); !q.Past(q.From) && !p.budget.Spent() {
		return p.part.Tally(p.budget, q)
	}
	return 0
}

func (p *lent) distance(ref time.Time, dir Direction) time.Duration {
	p.last = At(ref)
	if !p.asked {
		p.asked, p.first = true, p.last
	}
	p.budget.Spend(1)
	if p.budget.overdrawn() || p.cut && p.cutIsNone {
		p.cut = true
		return span.Max
	}
	q := Beyond(ref, dir)
	a := p.budget.Ask(p.part, q, p.allowance)
	p.cut = p.cut || !q.Settled(a)
	if a.At.Ended() || !a.Found && p.cutIsNone {
		return span.Max
	}
	return dir.Distance(p.last, a.At)
}
