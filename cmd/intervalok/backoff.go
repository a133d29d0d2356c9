package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/internal/english"
	"github.com/intervalok/intervalok/internal/span"
	"github.com/intervalok/intervalok/internal/span/spantext"
	"github.com/intervalok/intervalok/jitter"
)

func delays(out *console, args []string) error {
	c := newCommand("backoff", "POLICY [flags]", "'equal base=500ms cap=1m multiplier=1.5' -n 15")
	c.footnote = policyHelp
	n := 10
	c.rows(&n, "waits")
	seed := c.Uint64("seed", 0, "show one sequence, drawn from this `number`")
	operands, err := c.parse(args)
	if err != nil {
		return err
	}
	if len(operands) == 0 {
		return errors.New("no policy: try intervalok backoff 'full base=500ms cap=1m'")
	}
	p, err := backoff.ParsePolicy(strings.Join(operands, " "))
	if err != nil {
		return err
	}
	// A source can't make a valid policy invalid.
	shown, _ := p.With(backoff.WithSource(jitter.Seeded(*seed)))
	p, _ = p.With(backoff.WithSource(jitter.Seeded(1)))

	table := [][]string{{"before attempt", "delay", "total", "median", "99th percentile", ""}}
	_, longest := p.Range(n)
	var totalLo, totalHi, drawn time.Duration
	runs := newSample(p, n)
	for wait := 1; wait <= n; wait++ {
		lo, hi := p.Range(wait)
		if c.Changed("seed") {
			drawn = shown.Delay(wait, drawn)
			lo, hi = drawn, drawn
		}
		totalLo, totalHi = span.Add(totalLo, lo), span.Add(totalHi, hi)
		median, p99 := runs.wait(wait)
		table = append(table, []string{strconv.Itoa(wait + 1), between(lo, hi), between(totalLo, totalHi), spantext.Rough(median), spantext.Rough(p99), bar(lo, hi, longest)})
	}
	fmt.Fprintln(out.stdout, p)
	printTable(out.stdout, table)
	fmt.Fprintf(out.stdout, "\nAttempt 1 starts at once, so --attempts %[2]d has %[1]s.\nThe median and the 99th percentile are of the total, over %[3]d seeded runs.\n",
		english.Quantity(n, "wait"), n+1, len(runs.totals))
	return nil
}

// A sample is many runs along a policy's curve, side by side.
type sample struct {
	policy         backoff.Policy
	delays, totals []time.Duration
}

func newSample(p backoff.Policy, waits int) *sample {
	runs := min(max(2_000_000/waits, 100), 20_000) // fewer for a long table, whose totals vary little
	return &sample{p, make([]time.Duration, runs), make([]time.Duration, runs)}
}

// wait adds the delay after an attempt to every run, and sums up their totals.
func (s *sample) wait(attempt int) (median, p99 time.Duration) {
	for i := range s.totals {
		s.delays[i] = s.policy.Delay(attempt, s.delays[i])
		s.totals[i] = span.Add(s.totals[i], s.delays[i])
	}
	sorted := slices.Clone(s.totals)
	slices.Sort(sorted)
	return sorted[len(sorted)/2], sorted[len(sorted)*99/100]
}

func between(lo, hi time.Duration) string {
	switch {
	case lo == hi:
		return spantext.Rough(hi)
	case lo < hi/1e4: // full jitter starts just above nothing
		lo = 0
	}
	return spantext.Rough(lo) + " to " + spantext.Rough(hi)
}

// bar draws the wait that is certain as #, and the wait that is possible as -.
func bar(lo, hi, longest time.Duration) string {
	const width = 40
	cells := func(d time.Duration) int { return int(width*float64(d)/float64(longest) + 0.5) }
	certain, possible := cells(lo), max(cells(hi), 1)
	if lo == hi {
		certain = possible
	}
	return strings.Repeat("#", certain) + strings.Repeat("-", possible-certain)
}
