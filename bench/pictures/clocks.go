package main

import (
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/rrule"
)

// clocks shows what each kind of expression does in a gap and in a fold.
func clocks() string {
	berlin := must(time.LoadLocation("Europe/Berlin"))
	rows := []struct {
		kind, text string
		series     intervalok.Series
	}{
		{"Standard, fixed", "30 2 * * *", cron.MustParse("30 2 * * *")},
		{"Standard, wild", "30 * * * *", cron.MustParse("30 * * * *")},
		{"Kubernetes", "30 2 * * *", cron.MustParse("30 2 * * *", cron.WithDialect(cron.Kubernetes))},
		{"Quartz", "0 30 2 * * ?", cron.MustParse("0 30 2 * * ?", cron.WithDialect(cron.Quartz))},
		{"A rule", "daily at 02:30", rrule.MustParse("FREQ=DAILY;BYHOUR=2;BYMINUTE=30")},
	}
	const top, rowHeight = 100.0, 48.0
	bottom := top + rowHeight*float64(len(rows)) - 20
	p := newPicture(bottom+20, "What five schedules do when the clocks change in Berlin")
	for i, row := range rows {
		p.heading(20, top+rowHeight*float64(i)-4, row.kind)
		p.text(20, top+rowHeight*float64(i)+12, grey, row.text)
	}
	for _, night := range []struct {
		heading, says string
		month         time.Month
		hoursAfter    time.Duration
		left, right   float64
	}{
		{"A gap: Berlin, 29 March 2026", "The clocks jump from 02:00 to 03:00.", time.March, 1, 180, 400},
		{"A fold: Berlin, 25 October 2026", "They go back at 03:00, and show an hour twice.", time.October, 2, 470, 830},
	} {
		_, change := time.Date(2026, night.month, 1, 0, 0, 0, 0, berlin).ZoneBounds()
		a := axis{change.Add(-night.hoursAfter * time.Hour), change.Add(night.hoursAfter * time.Hour), night.left, night.right}
		p.heading(a.left, 28, night.heading)
		p.text(a.left, 46, grey, night.says)
		if night.month == time.October {
			p.box(a.x(change.Add(-time.Hour)), 60, a.x(change.Add(time.Hour)), bottom, sand)
		}
		p.line(a.x(change), 60, a.x(change), bottom, orange)
		for i, row := range rows {
			y := top + rowHeight*float64(i)
			p.line(a.left, y, a.right, y, faint)
			if intervalok.Count(row.series, a.from, a.to) == 0 {
				p.text(a.x(change)+8, y-10, orange, "no run")
			}
			for t := range intervalok.Forward(intervalok.Between(row.series, a.from, a.to), a.from) {
				p.dot(a.x(t), y, 5, blue)
				if t.Equal(change) {
					p.text(a.x(t)+8, y-10, ink, t.Format("15:04 MST"))
				} else {
					p.centred(a.x(t), y-10, ink, t.Format("15:04 MST"))
				}
			}
		}
	}
	return p.done()
}
