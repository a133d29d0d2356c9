package main

import (
	"fmt"
	"time"

	robfig "github.com/robfig/cron/v3"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/cron"
)

// sink keeps the compiler from dropping the work.
var sink int64

func over(refs []time.Time, lib library) contender {
	return contender{lib.name, len(refs), func() {
		var sum int64
		for _, ref := range refs {
			sum += lib.next(ref).Unix()
		}
		sink = sum
	}}
}

// nextRows returns a table of the same races by expression.
func nextRows() string {
	head, rule, rows := "| Next: ours, and over the fastest peer |", "|---|", make([]string, len(expressions))
	for _, s := range settings {
		refs := s.references()
		var all tally
		for i, e := range expressions {
			var contenders []contender
			for _, lib := range libraries(e, refs[0].Location()) {
				contenders = append(contenders, over(refs, lib))
			}
			r := race(contenders...)
			best := fastest(r[1:])
			rows[i] += fmt.Sprintf(" %s, %s %s |", duration(r[0].ns), times(best.ns/r[0].ns), best.name)
			all = append(all, r)
		}
		printRow("`Next`, "+s.name, all.ours(),
			fmt.Sprintf("%s the fastest peer, %s robfig", times(all.overFastest()), times(all.overReference())),
			fmt.Sprintf("%vx, %vx", s.overFastest, s.overRobfig),
			all.overFastest() >= s.overFastest && all.overReference() >= s.overRobfig && all.ours().allocs == 0)
		head, rule = head+" "+s.name+" |", rule+"---|"
	}
	table := head + "\n" + rule + "\n"
	for i, e := range expressions {
		table += "| `" + e.text + "` |" + rows[i] + "\n"
	}
	return table
}

func prevRow() {
	var all tally
	for _, s := range settings {
		refs := s.references()
		for _, e := range expressions {
			ours := cron.MustParse(e.text)
			all = append(all, race(over(refs, library{"Prev", ours.Prev}), over(refs, library{"Next", ours.Next})))
		}
	}
	ratio := 1 / all.overReference()
	printRow("`Prev`, in all three settings", all.ours(), times(ratio)+" the time of our `Next`", "at most 1.3x", ratio <= 1.3)
}

func parseRows() {
	refs := settings[1].references()
	// Enough copies of the zone that none is seen twice before it is forgotten.
	fresh := make([]time.Time, 16384)
	for i := range fresh {
		fresh[i] = refs[i%len(refs)].In(must(time.LoadLocation(settings[1].zone)))
	}
	var parse, reconcile, reload tally
	for _, e := range expressions {
		parse = append(parse, race(
			repeat("ours", func() { cron.MustParse(e.text) }),
			repeat("robfig", func() { must(robfig.ParseStandard(e.text)) })))
		zoned := "CRON_TZ=America/New_York " + e.text
		reconcile = append(reconcile, race(
			over(refs, library{"ours", func(t time.Time) time.Time { return cron.MustParse(zoned).Next(t) }}),
			over(refs, library{"robfig", func(t time.Time) time.Time { return must(robfig.ParseStandard(zoned)).Next(t) }})))
		libs := libraries(e, time.UTC)
		reload = append(reload, race(over(fresh, libs[0]), over(fresh, libs[1])))
	}
	printRow("`Parse`", parse.ours(), times(parse.overReference())+" robfig", "5x, 2 allocations", parse.overReference() >= 5 && parse.ours().allocs <= 2)
	printRow("`Parse` with `CRON_TZ=`, then `Next`", reconcile.ours(), times(reconcile.overReference())+" robfig", "1x", reconcile.overReference() >= 1)
	printRow("`Next` with a fresh `*time.Location`", reload.ours(),
		fmt.Sprintf("%s robfig; %s on `* * * * *`", times(reload.overReference()), times(reload[:1].overReference())), "1x", reload.overReference() >= 1)
}

func countRow() {
	const expr = "CRON_TZ=Europe/Berlin * * * * *"
	ours, theirs := cron.MustParse(expr), must(robfig.ParseStandard(expr))
	from := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	to := from.AddDate(1, 0, 0)
	r := race(
		repeat("ours", func() { sink = int64(intervalok.Count(ours, from, to)) }),
		contender{"robfig", 1, func() {
			for t := theirs.Next(from); !t.After(to); t = theirs.Next(t) {
				sink++
			}
		}})
	printRow("`Count`, a year of minutes in Berlin", r[0], times(r[1].ns/r[0].ns)+" stepping robfig", "1000x", r[1].ns >= 1000*r[0].ns)
}
