package main

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"time"
)

const (
	rounds       = 15
	shortestTurn = 5 * time.Millisecond
)

// A contender does ops operations in each call of batch.
type contender struct {
	name  string
	ops   int
	batch func()
}

// A timing is the cost of one operation.
type timing struct {
	name              string
	ns, allocs, bytes float64
}

func (t timing) named(name string) timing { t.name = name; return t }

// race gives the contenders turns in rounds, so that a change in the machine's
// load falls on all alike, and returns each one's median.
func race(contenders ...contender) []timing {
	timings := make([]timing, len(contenders))
	batches := make([]int, len(contenders))
	for i, c := range contenders {
		c.batch() // warms the caches
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		start := time.Now()
		c.batch()
		batches[i] = int(shortestTurn/(time.Since(start)+1)) + 1
		runtime.ReadMemStats(&after)
		timings[i] = timing{name: c.name, allocs: math.Round(float64(after.Mallocs-before.Mallocs) / float64(c.ops)), bytes: float64(after.TotalAlloc-before.TotalAlloc) / float64(c.ops)}
	}
	samples := make([][]float64, len(contenders))
	for range rounds {
		for i, c := range contenders {
			runtime.GC() // nobody pays for another's garbage
			start := time.Now()
			for range batches[i] {
				c.batch()
			}
			samples[i] = append(samples[i], float64(time.Since(start))/float64(batches[i]*c.ops))
		}
	}
	for i := range timings {
		slices.Sort(samples[i])
		timings[i].ns = samples[i][rounds/2]
	}
	return timings
}

// repeat makes a contender of one operation.
func repeat(name string, op func()) contender {
	const ops = 256
	return contender{name, ops, func() {
		for range ops {
			op()
		}
	}}
}

func fastest(timings []timing) timing {
	return slices.MinFunc(timings, func(a, b timing) int { return cmp.Compare(a.ns, b.ns) })
}

// A tally sums up races over several expressions, in each of which the first
// timing is ours and the second is the reference's.
type tally [][]timing

func (t tally) geomean(of func(race []timing) float64) float64 {
	sum := 0.0
	for _, race := range t {
		sum += math.Log(of(race))
	}
	return math.Exp(sum / float64(len(t)))
}

func (t tally) ours() timing {
	ours := timing{ns: t.geomean(func(r []timing) float64 { return r[0].ns })}
	for _, race := range t {
		ours.allocs = max(ours.allocs, race[0].allocs)
	}
	return ours
}

func (t tally) reference() timing {
	return timing{name: t[0][1].name, ns: t.geomean(func(r []timing) float64 { return r[1].ns })}
}

func (t tally) fastestPeer() timing {
	return timing{name: "the fastest peer", ns: t.geomean(func(r []timing) float64 { return fastest(r[1:]).ns })}
}
