package cron

import (
	"cmp"

	"github.com/intervalok/intervalok/internal/english"
	"github.com/intervalok/intervalok/internal/localtime/civil"
)

// Describe says in English when the schedule fires, as in "At 02:30 on Monday
// through Friday (Europe/Berlin)". It is written from the parsed fields, so it
// shows what a dialect made of the text, and the values of H. The wording may
// change between releases.
func (s *Schedule) Describe() string {
	if s == nil || s.every == nil && s.cal.Days.Month == 0 {
		return "Never"
	}
	text := english.Sentence((*searcher)(s).Description().Whole)
	if s.every != nil {
		return text
	}
	return text + english.InZone(s.loc)
}

func (s *searcher) Description() english.Description {
	if s.every != nil {
		whole := english.EveryDuration(s.every.length)
		if !s.every.anchor.IsZero() {
			whole += ", counted from " + s.every.anchor.UTC().Format("2006-01-02 15:04:05.999999999 UTC")
		}
		return english.Description{Whole: whole, Times: whole, OnDays: "on the days of a run " + whole}
	}
	if s.cal.Days.Month == 0 {
		return english.Description{Whole: "never", OnDays: "on no day", DayNames: "no day"}
	}
	d := english.Description{Days: chosenDays(&s.cal.Days)}
	d.Times, d.Listed = english.Times(s.cal.Hour, s.cal.Minute, s.cal.Second, d.Days.Every())
	var daily string
	if d.Listed != "" && d.Days.AnyDayOfTheMonth() {
		daily = "every day"
	}
	d.Whole = english.Clause(d.Times, daily, d.Days.Phrase())
	d.OnDays, d.DayNames = cmp.Or(english.Clause(d.Days.Phrase()), "every day"), english.Clause(d.Days.Noun())
	return d
}

func chosenDays(set *civil.Days) *english.Days {
	d := &english.Days{Dates: set.Day, Weekdays: set.Weekday, Months: set.Month, Either: set.Either}
	rare := set.Rare
	if rare == nil {
		return d
	}
	d.FromEnd, d.Nearest, d.NearestFromEnd, d.NotFromLastSunday = rare.FromEnd, rare.Nearest, rare.NearestFromEnd, rare.NotFromLastSunday
	for _, n := range civil.Members(rare.Nth) {
		d.Numbered = append(d.Numbered, english.NthWeekday{N: n/7 + 1, Weekday: n % 7})
	}
	for _, weekday := range civil.Members(uint64(rare.Last)) {
		d.Numbered = append(d.Numbered, english.NthWeekday{N: -1, Weekday: weekday})
	}
	for _, year := range rare.Years {
		d.Years = append(d.Years, int(year))
	}
	return d
}
