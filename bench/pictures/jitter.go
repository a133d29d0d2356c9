package main

import (
	"strconv"
	"time"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/jitter"
)

// jitters shows the delays that some clients draw under each strategy.
func jitters() string {
	const attempts, clients, longest = 6, 40, 16 * time.Second
	const top, bottom, left, panel, column = 70.0, 290.0, 60.0, 198.0, 30.0
	y := func(d time.Duration) float64 { return bottom - (bottom-top)*d.Seconds()/longest.Seconds() }
	p := newPicture(345, "The delays of 40 clients under four kinds of jitter")
	p.text(20, 26, grey, "Each dot is a delay of one of 40 clients, with base=1s and cap=16s. The shading is the range that is possible.")
	for d := time.Duration(0); d <= longest; d += 4 * time.Second {
		p.centred(32, y(d)+4, ink, d.String())
	}
	for i, name := range []string{"full", "equal", "percent", "decorrelated"} {
		policy := must(must(backoff.ParsePolicy(name + " base=1s cap=16s")).With(backoff.WithSource(jitter.Seeded(1))))
		x0 := left + panel*float64(i)
		p.heading(x0, 56, name)
		p.line(x0, bottom, x0+attempts*column-4, bottom, grey)
		var delays [clients]time.Duration
		for attempt := 1; attempt <= attempts; attempt++ {
			x := x0 + column*float64(attempt-1)
			lo, hi := policy.Range(attempt)
			p.box(x, y(hi), x+column-4, y(lo), sand)
			p.centred(x+column/2-2, bottom+18, ink, strconv.Itoa(attempt))
			for c := range delays {
				delays[c] = policy.Delay(attempt, delays[c])
				p.dot(x+3+(column-10)*float64(c)/clients, y(delays[c]), 1.6, blue)
			}
		}
		p.centred(x0+attempts*column/2, bottom+38, grey, "after attempt")
	}
	return p.done()
}
