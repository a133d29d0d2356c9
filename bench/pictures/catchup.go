package main

import (
	"errors"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/schedule"
)

// catchUp follows an hourly plan through failures and downtime, under each rule.
func catchUp() string {
	midnight := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	at := func(minutes time.Duration) time.Time { return midnight.Add(minutes * time.Minute) }
	hourly, a := cron.MustParse("@hourly"), axis{at(-15), at(315), 150, 835}
	down, up := at(50), at(210)
	const top, rowHeight, bottom, jobTime = 100.0, 56.0, 240.0, 8 * time.Minute

	p := newPicture(290, "An hourly plan under the three catch-up modes")
	p.box(a.x(down), 44, a.x(up), bottom, shade)
	p.centred(a.x(at(90)), 64, grey, "downtime")
	p.heading(20, 30, "Slots")
	for slot := range intervalok.Forward(intervalok.Between(hourly, a.from, a.to), a.from) {
		p.centred(a.x(slot), 30, ink, slot.Format("15:04"))
		p.line(a.x(slot), 38, a.x(slot), bottom, faint)
	}
	for i, name := range []string{"CatchUpLatest", "CatchUpNone", "CatchUpAll"} {
		y := top + rowHeight*float64(i)
		p.heading(20, y+4, name)
		p.line(a.left, y, a.right, y, faint)
		plan := schedule.Plan{Series: hourly, Retry: must(backoff.ParsePolicy("5m,15m")), CatchUp: schedule.CatchUp(i)}
		var state schedule.State
		for now := a.from; now.Before(a.to); {
			if now.After(down) && now.Before(up) {
				now = up
			}
			step := must(plan.Step(state, now))
			for _, e := range step.Events {
				for n, slot := 0, e.Slot; n < e.Missed; n, slot = n+1, hourly.Prev(slot) {
					p.ring(a.x(slot), y)
				}
			}
			if !step.Run {
				state, now = step.State, now.Add(step.Wait)
				continue
			}
			var result error
			if step.Slot.Equal(midnight) && step.Attempt < 3 {
				result = errors.New("it failed")
				p.cross(a.x(now), y)
			} else {
				p.dot(a.x(now), y, 5, blue)
			}
			if step.Attempt == 1 && now.After(step.Slot) {
				lift := 6 + 7*(up.Sub(step.Slot).Hours()+0.5) // each at its own height
				p.line(a.x(step.Slot), y, a.x(step.Slot), y-lift, blue)
				p.line(a.x(step.Slot), y-lift, a.x(now), y-lift, blue)
				p.line(a.x(now), y-lift, a.x(now), y, blue)
			}
			now = now.Add(jobTime)
			state, _ = plan.Record(step.State, result, now)
		}
	}
	const legend = 266
	p.dot(60, legend, 5, blue)
	p.text(72, legend+4, ink, "an attempt that succeeds")
	p.cross(275, legend)
	p.text(287, legend+4, ink, "one that fails, and is retried")
	p.ring(510, legend)
	p.text(522, legend+4, ink, "a missed slot")
	p.line(645, legend, 669, legend, blue)
	p.text(675, legend+4, ink, "a slot that runs late")
	return p.done()
}
