package schedule

import (
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/internal/follow"
	"github.com/intervalok/intervalok/internal/seek"
	"github.com/intervalok/intervalok/internal/span"
	"github.com/intervalok/intervalok/window"
)

// A lookout asks the questions of one decision, at one moment and on one budget.
// Each question may spend half of what is left, so the last one is never starved.
type lookout struct {
	seek.Work
	blackout window.Set
	spent    *seek.Budget // nil until a question needs one
	now      time.Time
}

func (l *lookout) open(p *Plan, now time.Time) {
	if s := seek.WithoutBackoff(p.Series); s != nil { // as below, but with less to copy
		l.Slots, l.Scheduled = s, s
	} else {
		l.Work = seek.WorkOf(p.Series)
	}
	l.blackout, l.now = p.Blackout, now
}

// close reports whether the questions were too much work to repeat at every look at the clock.
func (l *lookout) close() (costly bool) {
	if b := l.spent; b != nil {
		costly, l.spent = b.Costly(), nil
		b.Release()
	}
	return costly
}

func (l *lookout) budget() *seek.Budget {
	if l.spent == nil {
		l.spent = seek.NewBudget()
	}
	return l.spent
}

func (l *lookout) ask(s seek.Searcher, q seek.Query) seek.Answer {
	b := l.budget()
	return b.Ask(s, q, b.Left()/2)
}

// await sets Next to the first occurrence after a time, or to where the search for
// it gave up. It reports false if there is sure to be none.
func (l *lookout) await(s *State, series seek.Searcher, after time.Time) bool {
	if direct, ok := series.(seek.Direct); ok { // such as a cron schedule, which needs no budget
		if d := direct.Direct().UntilNext(after); d > 0 && d < span.Far {
			s.Next, s.Searching = after.Add(d), false
			return true
		}
	}
	a := l.ask(series, seek.Beyond(after, seek.Forward))
	if a.At.Ended() {
		s.Next, s.Searching = s.Slot, false
		return false
	}
	s.Next, s.Searching = a.At.In(l.now.Location()), !a.Found
	return true
}

// latest returns the last occurrence in (from, to], if it finds any. Otherwise
// there is none up to quiet, which is short of to if the search gave up.
//
// If millions of edges lie between the last occurrence and to, it makes do with the first.
func (l *lookout) latest(series seek.Searcher, from, to time.Time) (last time.Time, ok bool, quiet time.Time) {
	if !to.After(from) {
		return last, false, to
	}
	forward := seek.Range(from, to)
	q := forward.Look(seek.Backward, forward.Limit, forward.From)
	a := l.ask(series, q)
	if !q.Settled(a) {
		q = forward.Through(a.At)
		a = l.ask(series, q)
	}
	switch {
	case q.Holds(a):
		return a.At.In(l.now.Location()), true, from
	case q.Settled(a):
		return last, false, to
	}
	return last, false, a.At.In(l.now.Location()).Add(-1)
}

// count returns the number of occurrences in (from, to], or a lower bound.
func (l *lookout) count(series seek.Searcher, from, to time.Time) int {
	b := l.budget()
	defer b.Restore(b.Allow(b.Left() / 2))
	return series.Tally(b, seek.Range(from, to))
}

// always has every instant, so that without a blackout it has those that are free.
var always = intervalok.Every(time.Nanosecond, time.Time{})

// freeFrom returns the first time from t on that is outside the blackout, and
// whether that is t. If the search gives up, it returns a time to look again at.
func (l *lookout) freeFrom(t time.Time) (_ time.Time, free bool) {
	if l.blackout == (window.Set{}) {
		return t, true
	}
	a := l.ask(seek.Of(window.Except(always, l.blackout)), seek.Beyond(t.Add(-1), seek.Forward))
	switch at := a.At.In(t.Location()); {
	case a.Found:
		return at, at.Equal(t)
	case a.At.Ended():
		return t.Add(span.Far), false
	default:
		return span.Later(at, l.now.Add(follow.Pause)), false
	}
}
