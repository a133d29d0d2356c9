package intervalok

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/intervalok/intervalok/internal/facet"
	"github.com/intervalok/intervalok/internal/minheap"
	"github.com/intervalok/intervalok/internal/span"
)

const day = 24 * time.Hour

// Earliest returns the union of the series. An instant that several share is
// one occurrence. With no arguments it is empty.
//
// The result can't be stored or described. Package spec has a form that can.
func Earliest(series ...Series) Series {
	u := make(union, 0, len(series))
	for _, s := range series {
		if members, ok := s.(union); ok {
			u = append(u, members...)
		} else {
			u = append(u, s)
		}
	}
	return u
}

type union []Series

func (u union) UntilNext(ref time.Time) time.Duration { return u.Nearest(ref, facet.Forward, Never) }
func (u union) SincePrev(ref time.Time) time.Duration { return u.Nearest(ref, facet.Backward, Never) }

func (u union) Nearest(ref time.Time, dir facet.Direction, within time.Duration) time.Duration {
	d := Never
	for _, s := range u {
		d = min(d, facet.Nearest(s, ref, dir, within))
	}
	if d > within && within < span.Far {
		return Never // a member that gave up may have had a nearer one
	}
	return d
}

func (u union) Rebuild(replace func(facet.Series) facet.Series) facet.Series {
	rebuilt := make(union, len(u))
	for i, s := range u {
		rebuilt[i] = replace(s)
	}
	return rebuilt
}

// Count has to look at the occurrences of all members but one, to find those
// that they share. Where they are many, it does so once for each kind of day.
func (u union) Count(from, to time.Time) int {
	t := u.tally(from, to)
	if days := int((to.Unix() - from.Unix()) / int64(day/time.Second)); days < 2 || t.rest/days <= len(t.members)/2 {
		return t.merge(from, to)
	}
	n, counted := 0, map[string]int{}
	var kind []byte
	for ; to.Sub(from) > day; from = from.Add(day) {
		var usual bool
		kind, usual = t.members.kindOfDay(kind[:0], from)
		count, ok := counted[string(kind)]
		if !ok || !usual {
			if count = t.members.Count(from, from.Add(day)); usual {
				counted[string(kind)] = count
			}
		}
		n = span.AddCounts(n, count)
	}
	return span.AddCounts(n, t.members.Count(from, to))
}

// kindOfDay appends the members' patterns for the day after t, if all have one.
func (u union) kindOfDay(kind []byte, t time.Time) (_ []byte, ok bool) {
	for _, s := range u {
		if pattern, ok := facet.Pattern(s, t); ok {
			kind = binary.AppendUvarint(append(kind, 1), pattern)
		} else if Count(s, t, t.Add(day)) == 0 {
			kind = append(kind, 0)
		} else {
			return kind, false
		}
	}
	return kind, true
}

// A tally is the members that occur in some range, each counted alone.
type tally struct {
	members     union // the densest is first
	first, rest int   // its count, and the sum of the others'
}

func (u union) tally(from, to time.Time) (t tally) {
	for _, s := range u {
		n := Count(s, from, to)
		if n == 0 {
			continue
		}
		t.members = append(t.members, s)
		if last := len(t.members) - 1; n > t.first {
			t.members[0], t.members[last] = s, t.members[0]
			n, t.first = t.first, n
		}
		t.rest = span.AddCounts(t.rest, n)
	}
	return t
}

// merge steps through all members but the densest in time order, on a heap.
func (t tally) merge(from, to time.Time) int {
	type cursor struct {
		series Series
		at     time.Time
	}
	if t.rest == 0 {
		return t.first
	}
	sooner := func(a, b cursor) bool { return a.at.Before(b.at) }
	var heap []cursor
	for _, s := range t.members[1:] {
		if at, ok := facet.Reach(s, from, facet.Forward, to); ok {
			heap = append(heap, cursor{s, at})
		}
	}
	minheap.Init(heap, sooner)
	n := t.first
	for seen := from; len(heap) > 0 && n < math.MaxInt; minheap.Fix(heap, 0, sooner) {
		top := &heap[0]
		if top.at.After(seen) && !occursAt(t.members[0], top.at) {
			n++
		}
		seen = top.at
		var more bool
		if top.at, more = facet.Reach(top.series, seen, facet.Forward, to); !more {
			*top, heap = heap[len(heap)-1], heap[:len(heap)-1]
		}
	}
	return n
}
