package schedule

import (
	"math"
	"time"
)

// A moment is a time in Unix nanoseconds, cut off at the years 1678 and 2262.
type moment int64

const never moment = math.MaxInt64

func momentOf(t time.Time) moment {
	const farthest = math.MaxInt64/1_000_000_000 - 1
	return moment(min(max(t.Unix(), -farthest), farthest)*1e9 + int64(t.Nanosecond()))
}

// A queue is a heap of entries, the earliest first. The times are in the heap itself, so that
// ordering it reads no entry. Each item has four children, which halves the entries that a move writes to.
type queue struct{ items []queued }

type queued struct {
	at    moment
	entry *entry
}

const children = 4

// first returns the time of the earliest entry.
func (q *queue) first() moment {
	if len(q.items) == 0 {
		return never
	}
	return q.items[0].at
}

// put moves an entry here, from any queue that it is in.
func (q *queue) put(e *entry, at moment) {
	e.leaveQueue()
	e.queue, q.items = q, append(q.items, queued{})
	q.settle(len(q.items)-1, queued{at, e})
}

func (e *entry) leaveQueue() {
	q := e.queue
	if q == nil {
		return
	}
	n := len(q.items) - 1
	last := q.items[n]
	q.items[n], q.items, e.queue = queued{}, q.items[:n], nil
	if last.entry != e {
		q.settle(int(e.index), last)
	}
}

// settle moves a hole up or down until an item fits in it.
func (q *queue) settle(hole int, item queued) {
	for hole > 0 && item.at < q.items[(hole-1)/children].at {
		hole = q.fill(hole, (hole-1)/children)
	}
	for first := children*hole + 1; first < len(q.items); first = children*hole + 1 {
		least := first
		for i := first + 1; i < min(first+children, len(q.items)); i++ {
			if q.items[i].at < q.items[least].at {
				least = i
			}
		}
		if q.items[least].at >= item.at {
			break
		}
		hole = q.fill(hole, least)
	}
	q.items[hole], item.entry.index = item, int32(hole)
}

// fill moves an item into a hole, and returns the hole that it leaves.
func (q *queue) fill(hole, from int) int {
	q.items[hole] = q.items[from]
	q.items[hole].entry.index = int32(hole)
	return from
}
