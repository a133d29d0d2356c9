package seek

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/intervalok/intervalok/internal/localtime/civil"
)

// To count a union is to find the occurrences that its members share, which
// means stepping through all members but the densest. Where that is many steps
// a day, it is done once for each kind of day. A year of "every 2 seconds" and
// "every 3 seconds" in Berlin has five kinds or so: winter, summer, and the days
// around the two clock changes.

// Tally implements Searcher.
func (u *union) Tally(b *Budget, q Query) int {
	c := countEach(b, u.members, q)
	days := (q.Limit.Sec - q.From.Sec) / civil.SecondsPerDay
	if days < 2 || int64(c.rest)/days <= int64(len(c.members)/2) {
		return c.merge(b, q)
	}
	n, counted := 0, map[string]int{}
	var kind []byte
	for ; !q.Past(q.From) && b.MayContinue(); q.From.Sec += civil.SecondsPerDay {
		day := dayFrom(q)
		var usual bool
		kind, usual = kindOfDay(b, kind[:0], c.members, day)
		usual = usual && !q.Past(day.Limit)
		count, known := counted[string(kind)]
		if !known || !usual {
			day = day.Through(q.Limit)
			count = countEach(b, c.members, day).merge(b, day)
		}
		if !known && usual {
			counted[string(kind)] = count
		}
		n = AddCounts(n, count)
	}
	return max(n, c.first) // which is more only if the budget ran out
}

// dayFrom returns the query for the 24 hours from q's start.
func dayFrom(q Query) Query {
	q.Limit = Backward.Step(q.From.Shift(civil.SecondsPerDay))
	return q
}

// kindOfDay appends the members' kinds of day, if each has one or doesn't occur.
func kindOfDay(b *Budget, kind []byte, members []Searcher, day Query) (_ []byte, ok bool) {
	b.Spend(len(members))
	for _, m := range members {
		if k, ok := m.DayKind(b, day); ok {
			kind = binary.AppendUvarint(append(kind, 1), k)
		} else if day.Past(m.Seek(b, day).At) {
			kind = append(kind, 0)
		} else {
			return kind, false
		}
	}
	return kind, true
}

// A memberCounts is the members that occur in some range, each counted alone.
type memberCounts struct {
	members     []Searcher // the densest is first
	first, rest int        // its count, and the sum of the others'
}

func countEach(b *Budget, members []Searcher, q Query) (c memberCounts) {
	for _, m := range members {
		if !b.MayContinue() {
			break
		}
		n := m.Tally(b, q)
		if n == 0 {
			continue
		}
		c.members = append(c.members, m)
		if last := len(c.members) - 1; n > c.first {
			c.members[0], c.members[last] = m, c.members[0]
			n, c.first = c.first, n
		}
		c.rest = AddCounts(c.rest, n)
	}
	return c
}

// merge steps through all members but the densest in time order, on a heap.
func (c memberCounts) merge(b *Budget, q Query) int {
	if c.rest == 0 {
		return c.first
	}
	var heap []cursor
	for _, m := range c.members[1:] {
		if at, ok := Reach(b, m, q); ok {
			heap = append(heap, cursor{m, at})
		}
	}
	slices.SortFunc(heap, func(x, y cursor) int { return x.at.Compare(y.at) }) // which makes a heap of it
	n, seen := c.first, Backward.End()
	for len(heap) > 0 && n < math.MaxInt && b.MayContinue() {
		top := &heap[0]
		if top.at != seen {
			// A search that got no further than the instant may yet find it.
			if at, shared := Reach(b, c.members[0], q.Look(Forward, top.at, top.at)); !shared && at != top.at {
				n++
			}
		}
		seen = top.at
		var more bool
		top.at, more = Reach(b, top.member, q.Start(Forward.Step(seen)))
		if !more {
			*top, heap = heap[len(heap)-1], heap[:len(heap)-1]
		}
		sink(heap)
		b.Spend(min(len(heap), 2))
	}
	return n
}

// A cursor is a member's next occurrence.
type cursor struct {
	member Searcher
	at     Instant
}

// sink restores a heap whose first cursor has moved on. Unlike container/heap, it allocates nothing.
func sink(heap []cursor) {
	for i, child := 0, 1; child < len(heap); i, child = child, 2*child+1 {
		if child+1 < len(heap) && Forward.Before(heap[child+1].at, heap[child].at) {
			child++
		}
		if !Forward.Before(heap[child].at, heap[i].at) {
			return
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
}

// AddCounts returns a+b, at most the largest int. Neither may be negative.
func AddCounts(a, b int) int { return a + min(b, math.MaxInt-a) }
