package main

import (
	"time"

	"github.com/intervalok/intervalok/spec"
)

// roll shows where a run on the 25th lands around a holiday weekend.
func roll() string {
	day := func(n int) time.Time { return time.Date(2026, 12, n, 0, 0, 0, 0, time.UTC) }
	a := axis{day(21), day(32), 180, 840}
	noon := func(t time.Time) float64 { return a.x(day(t.Day()).Add(12 * time.Hour)) }
	payday := spec.Spec{At: []string{"0 9 25 * *"}}
	due := must(payday.Build()).Next(a.from)
	payday.Except = []spec.Window{{Days: "0 0 * * SAT,SUN"}, {Dates: []string{"2026-12-25", "2026-12-28"}}}
	const top, rowHeight, bottom = 100.0, 40.0, 242.0

	p := newPicture(bottom+44, "A run on 25 December 2026, rolled out of a holiday weekend")
	p.heading(20, 30, "December 2026")
	closed := must(payday.Build()).Except()
	for t := a.from; t.Before(a.to); t = t.AddDate(0, 0, 1) {
		if closed.Contains(t) {
			p.box(a.x(t), 42, a.x(t.AddDate(0, 0, 1)), bottom, sand)
			p.centred(noon(t), 62, grey, "closed")
		}
		p.centred(noon(t), 30, ink, t.Format("Mon 2"))
		p.line(a.x(t), 42, a.x(t), bottom, faint)
	}
	p.line(a.right, 42, a.right, bottom, faint)
	for i, row := range []struct {
		label, way string
		nth        int
	}{{"roll: forward", "forward", 1}, {"roll: back", "back", 1}, {"roll: forward, nth: 3", "forward", 3}, {"roll: back, nth: 3", "back", 3}} {
		y := top + rowHeight*float64(i)
		payday.Roll, payday.Nth = row.way, row.nth
		landed := must(payday.Build()).Next(a.from)
		p.heading(20, y+4, row.label)
		p.line(noon(due), y, noon(landed), y, blue)
		p.ring(noon(due), y)
		p.dot(noon(landed), y, 6, blue)
	}
	const legend = bottom + 24
	p.ring(186, legend)
	p.text(198, legend+4, grey, "when the run was due")
	p.dot(366, legend, 6, blue)
	p.text(378, legend+4, grey, "where the roll puts it")
	p.box(540, legend-7, 554, legend+7, sand)
	p.text(562, legend+4, grey, "a weekend or a holiday")
	return p.done()
}
