package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/internal/span"
	"github.com/intervalok/intervalok/jitter"
)

func delays(args []string) error {
	c := newCommand("backoff", "POLICY [flags]", "'equal base=500ms cap=1m multiplier=1.5' -n 15")
	n := 10
	c.rows(&n, "attempts")
	seed := c.Uint64("seed", 0, "show one sequence, drawn from this `number`")
	operands, err := c.parseMixed(args)
	if err != nil {
		return err
	}
	if len(operands) == 0 {
		return errors.New("no policy: try intervalok backoff 'full base=500ms cap=1m'")
	}
	p, err := backoff.ParsePolicy(strings.Join(operands, " "))
	if err == nil {
		p, err = p.With(backoff.WithSource(jitter.Seeded(*seed)))
	}
	if err != nil {
		return err
	}

	table := [][]string{{"attempt", "delay", "total", ""}}
	_, longest := p.Range(n)
	var totalLo, totalHi, drawn time.Duration
	for attempt := 1; attempt <= n; attempt++ {
		lo, hi := p.Range(attempt)
		if c.given("seed") {
			drawn = p.Delay(attempt, drawn)
			lo, hi = drawn, drawn
		}
		totalLo, totalHi = span.Add(totalLo, lo), span.Add(totalHi, hi)
		table = append(table, []string{strconv.Itoa(attempt), between(lo, hi), between(totalLo, totalHi), bar(lo, hi, longest)})
	}
	fmt.Fprintln(stdout, p)
	return printTable(table)
}

func between(lo, hi time.Duration) string {
	switch {
	case lo == hi:
		return span.Rough(hi)
	case lo < hi/1e4: // full jitter starts just above nothing
		lo = 0
	}
	return span.Rough(lo) + " to " + span.Rough(hi)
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
