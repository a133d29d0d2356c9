package main

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/jitter"
)

// A strategy is one curve in the experiment. An empty policy means no backoff.
type strategy struct{ name, policy string }

var strategies = []strategy{
	{"no backoff", ""},
	{"none", "none base=10ms cap=2s"},
	{"equal", "equal base=10ms cap=2s"},
	{"full", "full base=10ms cap=2s"},
	{"decorrelated", "decorrelated base=5ms cap=2s"},
	{"percent", "percent base=10ms cap=2s"},
}

// A client has one request on its way to the server: a read, or a write.
type client struct {
	arrives time.Duration
	writing bool
	version int // that it read
	backoff backoff.State
}

// An outcome is the mean cost of getting every client's write through.
type outcome struct{ calls, milliseconds float64 }

// simulate runs the experiment repeatedly, from a fixed seed.
func simulate(s strategy, clients, runs int) (mean outcome, err error) {
	src := jitter.Seeded(1)
	advance := func(s backoff.State, _ time.Time) backoff.State { return s }
	if s.policy != "" {
		p, err := backoff.ParsePolicy(s.policy)
		if err == nil {
			p, err = p.With(backoff.WithSource(src))
		}
		if err != nil {
			return mean, err
		}
		advance = p.Advance
	}
	for range runs {
		calls, end := contend(clients, advance, rand.New(src))
		mean.calls += float64(calls) / float64(runs)
		mean.milliseconds += end.Seconds() * 1000 / float64(runs)
	}
	return mean, nil
}

// contend has n clients each get one write into a versioned row. It returns
// the number of writes tried, and the time of the last reply.
func contend(n int, advance func(backoff.State, time.Time) backoff.State, rng *rand.Rand) (calls int, end time.Duration) {
	hop := func() time.Duration {
		return time.Duration(math.Abs(10+2*rng.NormFloat64()) * float64(time.Millisecond))
	}
	var queue []*client // by arrival, with the earliest last
	send := func(c *client) {
		i, _ := slices.BinarySearchFunc(queue, c, func(a, b *client) int { return cmp.Compare(b.arrives, a.arrives) })
		queue = slices.Insert(queue, i, c)
	}
	for range n {
		send(&client{arrives: hop()})
	}
	for version := 0; len(queue) > 0; {
		c := queue[len(queue)-1]
		queue = queue[:len(queue)-1]
		replied := c.arrives + hop()
		c.arrives = replied + hop()
		switch {
		case !c.writing:
			c.version = version
		case c.version == version:
			calls, version, end = calls+1, version+1, max(end, replied)
			continue
		default:
			calls++
			c.backoff = advance(c.backoff, time.Time{}.Add(replied))
			c.arrives += c.backoff.Interval
		}
		c.writing = !c.writing
		send(c)
	}
	return calls, end
}
