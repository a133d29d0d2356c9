package main

import (
	"fmt"
	"time"

	teambition "github.com/teambition/rrule-go"

	"github.com/intervalok/intervalok/rrule"
	"github.com/intervalok/intervalok/spec"
)

const ruleStart = "DTSTART;TZID=Europe/Berlin:20260105T090000\nRRULE:"

var (
	rules = []string{
		"FREQ=DAILY", "FREQ=WEEKLY;INTERVAL=2;BYDAY=MO", "FREQ=MONTHLY;BYDAY=2TU",
		"FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1", "FREQ=YEARLY", "FREQ=HOURLY",
	}
	started = time.Date(2026, 1, 5, 9, 0, 0, 0, must(time.LoadLocation("Europe/Berlin")))
)

// ruleReferences returns instants in some months from so many years after the start.
func ruleReferences(years, months int) []time.Time {
	return randomTimes(started.AddDate(years, 0, 0), started.AddDate(years, months, 0))
}

func ruleLibraries(text string) (ours *rrule.Rule, theirs library) {
	peer := must(teambition.StrToRRuleSet(ruleStart + text))
	return rrule.MustParse(ruleStart + text), library{"rrule-go", func(t time.Time) time.Time { return peer.After(t, false) }}
}

func ruleTables() {
	var early, later, far, back tally
	table := "| `Next`, ten years on | Time | rrule-go |\n|---|---|---|\n"
	for _, text := range rules {
		r, peer := ruleLibraries(text)
		next, refs := library{"Next", r.Next}, ruleReferences(10, 12)
		early = append(early, race(over(ruleReferences(0, 1), next), over(ruleReferences(0, 1), peer)))
		tenYears := race(over(refs, next), over(refs[:8], peer))
		later = append(later, tenYears)
		far = append(far, race(over(ruleReferences(100, 12), next), over(ruleReferences(0, 12), next)))
		back = append(back, race(over(refs, library{"Prev", r.Prev}), over(refs, next)))
		table += fmt.Sprintf("| `%s` | %s | %s |\n", text, duration(tenYears[0].ns), duration(tenYears[1].ns))
	}
	printHead()
	printRow("`Next`, in the first month", early.ours(), beside(early.ours(), early.reference()))
	printRow("`Next`, ten years on", later.ours(), beside(later.ours(), later.reference()))
	printRow("`Next`, a hundred years on", far.ours(), beside(far.ours(), far.reference().named("in the first year")))
	printRow("`Prev`, ten years on", back.ours(), beside(back.ours(), back.reference().named("`Next`")))
	for _, text := range []string{"FREQ=SECONDLY;BYMONTH=2;BYMONTHDAY=30", "FREQ=MINUTELY;INTERVAL=2;BYMINUTE=1", "FREQ=DAILY;COUNT=1000000000"} {
		r := race(contender{"", 1, func() { sink = rrule.MustParse(ruleStart + text).Next(started).Unix() }})[0]
		printRow("`Parse` and `Next` for `"+text+"`", r, fmt.Sprintf("it allocates %.0f kB", r.bytes/1000))
	}
	year := func(name string, count func(from, to time.Time) int) contender {
		return contender{name, 1, func() { sink = int64(count(started, started.AddDate(1, 0, 0))) }}
	}
	union := func(at ...string) *spec.Schedule { return must(spec.Spec{At: at, Zone: "Europe/Berlin"}.Build()) }
	r := race(year("", union(ruleStart+"FREQ=SECONDLY;INTERVAL=2", ruleStart+"FREQ=SECONDLY;INTERVAL=3").Count), year("", union("*/2 * * * * *", "*/3 * * * * *").Count))
	printRow("`Count` of a year of every 2 and every 3 seconds", r[0], fmt.Sprintf("%s the time of the same as cron, %s", times(r[0].ns/r[1].ns), duration(r[1].ns)))
	fmt.Print("\n" + table)
}
