// Package window has stretches of time, and series filtered by them. Reach for
// it when a schedule has exceptions: not on holidays, not in the change freeze,
// only in office hours, or on the working day before. Package spec holds the
// same as plain data, which can be stored and described.
//
// A window includes its opening and not its closing. A [Set] is any number of
// them, and those that touch or overlap are one. The package has no holiday
// data: pass dates or rules, or take them from a calendar library.
//
// # From edge to edge
//
// A set is never listed, as it may go on for ever. It answers one question: is
// this instant inside, and for how long at least does that stay so? A filter
// takes the series' next occurrence and asks. If that is on the wrong side, it
// asks the series again from the edge, so a year of excluded seconds costs one
// step. Counting hands each stretch on the right side to the series' own Count.
//
// Nothing can tell that two endless sets never meet. So that nothing hangs,
// after a million edges in a row with no answer, the answer is intervalok.Never.
package window

import (
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/internal/facet"
	"github.com/intervalok/intervalok/internal/minheap"
	"github.com/intervalok/intervalok/internal/span"
)

const maxEdges = 1_000_000

// A Set is a set of windows. It is immutable and safe to share, if the series
// that it was made from are. The zero value is empty. Two sets are == if one is
// a copy of the other.
type Set struct {
	union *[]part // behind a pointer, to be comparable
}

// A part is a set made from series.
type part interface {
	// stretch reports whether t is inside, and that the same holds for the
	// instants less than length beyond it. The length is positive, and
	// intervalok.Never only if it holds for good.
	stretch(t time.Time, dir facet.Direction) (inside bool, length time.Duration)
}

func setOf(parts ...part) Set { return Set{&parts} }

func (w Set) parts() []part {
	if w.union == nil {
		return nil
	}
	return *w.union
}

// Union returns the set of the instants that are in any of the sets.
func Union(sets ...Set) Set {
	var parts []part
	for _, w := range sets {
		parts = append(parts, w.parts()...)
	}
	if parts == nil {
		return Set{}
	}
	return setOf(parts...)
}

// stretch is the method of a part.
func (w Set) stretch(t time.Time, dir facet.Direction) (inside bool, length time.Duration) {
	covered, free := time.Duration(0), intervalok.Never
	for _, p := range w.parts() {
		if inside, length := p.stretch(t, dir); inside {
			covered = max(covered, length)
		} else {
			free = min(free, length)
		}
	}
	if covered > 0 {
		return true, covered
	}
	return false, free
}

// Contains reports whether t is inside a window.
func (w Set) Contains(t time.Time) bool {
	inside, _ := w.stretch(t.Round(0), facet.Forward)
	return inside
}

// UntilInside returns the time from ref to the next opening: 0 if ref is inside,
// and intervalok.Never if it never will be.
func (w Set) UntilInside(ref time.Time) time.Duration { return w.until(ref, true) }

// UntilOutside returns the time from ref to the end of its window: 0 if ref is
// outside, and intervalok.Never if the window stays open.
func (w Set) UntilOutside(ref time.Time) time.Duration { return w.until(ref, false) }

func (w Set) until(ref time.Time, wanted bool) (passed time.Duration) {
	if w.union == nil && !wanted {
		return 0 // every plan asks this of its blackout, and most have none
	}
	for t, walk := ref.Round(0), (walker{set: w, dir: facet.Forward}); walk.edges <= maxEdges; {
		inside, length := walk.stretch(t)
		if inside == wanted {
			return min(passed, span.Far)
		}
		if length == intervalok.Never {
			break
		}
		t, passed = t.Add(length), span.Add(passed, length)
	}
	return intervalok.Never
}

// A walker asks a set about one instant after another, and counts the edges.
// On a long walk through a union, it asks only the parts that may have changed.
type walker struct {
	set   Set
	dir   facet.Direction
	edges int
	heap  []outside // the part that may be inside soonest comes first
}

// An outside is a part that is known not to hold anything short of a time.
type outside struct {
	part
	until time.Time
}

func (w *walker) stretch(t time.Time) (inside bool, length time.Duration) {
	const shortWalk = 16 // edges, for which a heap isn't worth making
	if w.edges++; w.heap == nil {
		if w.edges <= shortWalk || len(w.set.parts()) == 1 {
			return w.set.stretch(t, w.dir)
		}
		for _, p := range w.set.parts() {
			w.heap = append(w.heap, outside{p, t})
		}
	}
	sooner := func(a, b outside) bool { return a.until.Compare(b.until) == -int(w.dir) }
	for len(w.heap) > 0 && !sooner(outside{until: t}, w.heap[0]) {
		top := &w.heap[0]
		inside, length := top.stretch(t, w.dir)
		switch {
		case inside:
			// Let the others go first next time: one of them may reach further.
			top.until = t
			minheap.Fix(w.heap, 0, sooner)
			return true, length
		case length == intervalok.Never:
			*top, w.heap = w.heap[len(w.heap)-1], w.heap[:len(w.heap)-1]
		default:
			top.until = w.dir.Move(t, length)
		}
		minheap.Fix(w.heap, 0, sooner)
	}
	if len(w.heap) == 0 {
		return false, intervalok.Never
	}
	return false, w.dir.Between(t, w.heap[0].until)
}
