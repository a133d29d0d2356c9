package main

import (
	"time"

	robfig "github.com/robfig/cron/v3"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/schedule"
)

// joinedTable times a schedule inside a combinator or a plan, beside robfig's bare Next.
func joinedTable() {
	printHead()
	for _, s := range settings[:2] {
		refs := s.references()
		until := func(series intervalok.Series) contender {
			return contender{"ours", len(refs), func() {
				for _, ref := range refs {
					sink += int64(series.UntilNext(ref))
				}
			}}
		}
		failed := backoff.NewEqualJitterBackoffInterval(time.Hour)
		failed.NextAt(refs[0].AddDate(-10, 0, 0))
		var rows [4]tally
		for _, e := range expressions {
			ours := cron.MustParse(e.text)
			r := race(until(intervalok.Earliest(ours, new(backoff.BackoffInterval))), until(intervalok.Earliest(ours, failed)),
				until(intervalok.Offset(ours, 5*time.Second)), steps(ours, refs), over(refs, library{"robfig", must(robfig.ParseStandard(e.text)).Next}))
			for i := range rows {
				rows[i] = append(rows[i], []timing{r[i], r[len(rows)]})
			}
		}
		for i, name := range []string{"`Earliest(cron, backoff).UntilNext`", "The same after a failure", "`Offset(cron, d).UntilNext`", "`Plan.Step`, waiting"} {
			printRow(name+", "+s.name, rows[i].ours(), beside(rows[i].ours(), rows[i].reference()))
		}
	}
}

// steps asks a plan that is waiting, once at each reference.
func steps(s intervalok.Series, refs []time.Time) contender {
	plan, states := schedule.Plan{Series: s}, make([]schedule.State, len(refs))
	for i, ref := range refs {
		states[i] = must(plan.Step(schedule.State{}, ref.Add(-time.Millisecond))).State
	}
	return contender{"ours", len(refs), func() {
		for i, ref := range refs {
			sink += int64(must(plan.Step(states[i], ref)).Wait)
		}
	}}
}
