// Manyplans drives 100,000 plans from one goroutine and one heap, and runs
// their jobs on a bounded number of workers. A goroutine for each Plan.Run
// would work too, at many times the memory. It stops after two seconds.
package main

import (
	"container/heap"
	"context"
	"errors"
	"fmt"
	"log"
	"sync/atomic"
	"time"

	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/schedule"
)

const plans, workers = 100_000, 16

func main() {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	var calls atomic.Int64
	// send stands in for work that fails now and then.
	send := func(context.Context, int, time.Time) error {
		if calls.Add(1)%10 == 0 {
			return errors.New("mailbox is busy")
		}
		return nil
	}
	outcomes := map[schedule.EventKind]int{}
	drive(ctx, load(plans), send, func(e schedule.Event) { outcomes[e.Kind]++ })
	fmt.Printf("%d plans on %d workers: %d succeeded, %d retrying\n", plans, workers, outcomes[schedule.Succeeded], outcomes[schedule.Retrying])
}

// An entry is all that one plan costs. The other fields of its Plan are the
// same for everyone, so they aren't kept.
type entry struct {
	id     int
	series *cron.Schedule
	state  schedule.State
	wake   time.Time
}

func (e *entry) plan() schedule.Plan { return schedule.Plan{Series: e.series, MaxAttempts: 3} }

// load stands in for reading each customer's schedule and state from a database.
func load(n int) queue {
	q := make(queue, n)
	for id := range q {
		q[id] = &entry{id: id, series: cron.MustParse("H * * * * *", cron.WithHashKey(fmt.Sprint("customer-", id)))}
	}
	return q
}

// A queue is a heap of the entries that aren't running, by wake.
type queue []*entry

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].wake.Before(q[j].wake) }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(e any)        { *q = append(*q, e.(*entry)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

type result struct {
	*entry
	err error
}

// drive runs the plans until ctx ends, and then waits for the jobs in flight.
// To survive a restart, store an entry's state wherever it is assigned here.
func drive(ctx context.Context, q queue, job func(ctx context.Context, id int, slot time.Time) error, notify func(schedule.Event)) {
	results, busy := make(chan result), 0
	for ctx.Err() == nil {
		nap := 30 * time.Second // timers don't see a suspend or a clock step
		if len(q) > 0 && busy < workers {
			nap = min(nap, time.Until(q[0].wake))
		}
		if nap > 0 {
			select {
			case r := <-results:
				var outcome schedule.Event
				r.state, outcome = r.plan().Record(r.state, r.err, time.Now())
				notify(outcome)
				heap.Push(&q, r.entry) // its wake has passed, so it is stepped again
				busy--
			case <-time.After(nap):
			case <-ctx.Done():
			}
			continue
		}

		e, now := heap.Pop(&q).(*entry), time.Now().Round(0)
		step, err := e.plan().Step(e.state, now)
		e.state = step.State
		for _, event := range step.Events {
			notify(event)
		}
		switch {
		case err != nil:
			log.Printf("plan %d has ended: %v", e.id, err)
		case step.Run:
			busy++
			go func() { results <- result{e, job(ctx, e.id, step.Slot)} }()
		default:
			e.wake = now.Add(step.Wait)
			heap.Push(&q, e)
		}
	}
	for range busy {
		<-results // left unrecorded, so a restart repeats it
	}
}
