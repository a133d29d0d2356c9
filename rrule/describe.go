package rrule

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/intervalok/intervalok/internal/english"
	"github.com/intervalok/intervalok/internal/localtime/civil"
	"github.com/intervalok/intervalok/internal/localtime/zone"
)

var unitNames = strings.Fields("second minute hour day week month year")

// Describe says in English when the rule fires, as in "At 09:00 on Monday, every
// 2 weeks from 5 January 2026 (Europe/Berlin)". Long lists are summarised. The
// wording may change between releases.
func (r *Rule) Describe() string {
	if r.isZero() {
		return "Never"
	}
	return english.Sentence(r.description().Whole) + english.InZone(r.loc)
}

func (r *Rule) description() (d english.Description) {
	listed := r.rdates
	if r.allDay() {
		listed.dates = sorted(slices.Concat(listed.dates, r.startAsListed()))
	} else {
		listed.walls = sorted(slices.Concat(listed.walls, r.startAsListed()))
	}
	if len(r.recurs) == 1 && r.exrules == nil && listed.size()+r.exdates.size() == 0 {
		return r.describePattern(r.recurs[0])
	}
	// say puts the rule together from one of each pattern's phrases.
	say := func(phrase func(english.Description) string) string {
		patterns := func(recurs []*recur) []string {
			return english.Few(len(recurs), func(i int) string { return phrase(r.describePattern(recurs[i])) }, "by", "pattern")
		}
		text := cmp.Or(strings.Join(append(patterns(r.recurs), listed.describe(r.loc)...), "; and "), "never")
		if excluded := append(r.exdates.describe(r.loc), patterns(r.exrules)...); excluded != nil {
			text += ", except " + strings.Join(excluded, "; and ")
		}
		return text
	}
	d.Whole = say(func(d english.Description) string { return d.Whole })
	d.OnDays = say(func(d english.Description) string { return d.OnDays })
	d.PicksWeekdays = slices.ContainsFunc(r.recurs, (*recur).picksWeekdays)
	return d
}

func (r *recur) picksWeekdays() bool {
	return r.freq > daily && r.has(bySetPos) && len(r.byDay) > 1 && !r.hasNumberedDays()
}

// describe returns one phrase that lists the stamps or counts them, or none.
func (s *stamps) describe(loc *time.Location) []string {
	switch n := s.size(); {
	case n == 0:
		return nil
	case n > 3:
		return []string{"on " + english.Quantity(n, "listed date")}
	}
	var parts []string
	for _, t := range s.dates {
		parts = append(parts, english.Date(civil.Time(t)))
	}
	for _, t := range s.walls {
		parts = append(parts, english.DateTime(civil.Time(t)))
	}
	for _, t := range s.instants {
		parts = append(parts, describeInstant(t, loc))
	}
	return []string{"on " + english.List(parts)}
}

func describeInstant(t int64, loc *time.Location) string {
	if loc == nil {
		return english.DateTime(civil.Time(t)) + " UTC"
	}
	return english.DateTime(civil.Time(t).In(loc))
}

// describePattern says the times, the days, how often, and from when until when.
func (r *Rule) describePattern(written *recur) (d english.Description) {
	rec := written.withDefaults(r.startWall())
	d.PicksWeekdays = rec.picksWeekdays()
	variants := rec.withoutTimePicks()
	if variants == nil || rec.clockValues()[2] == 0 {
		return english.Description{Whole: "at a time that never comes", OnDays: "on no day", DayNames: "no day"}
	}
	days := variants[0].chosenDays()
	if !r.allDay() || rec.freq < daily {
		d.Times, d.Listed = variants[0].describeTimes(days.Every())
	}
	subject := english.Clause(d.Times, days.Phrase())
	if len(variants) == 1 {
		d.Days = days
	} else {
		subject = english.List(english.Few(len(variants), func(i int) string {
			times, _ := variants[i].describeTimes(false)
			return english.Clause(times, variants[i].chosenDays().Phrase())
		}, "at", "time"))
		days = rec.chosenDays()
		days.Picks = nil
	}

	var rhythm, daysRhythm string
	switch {
	case rec.freq < daily:
	case rec.interval > 1 || rec.freq == weekly && !days.Every() || rec.freq == yearly:
		rhythm = ", " + english.Every(int(rec.interval), unitNames[rec.freq])
		daysRhythm = rhythm
	case days.Every():
		daysRhythm = "every day"
		if d.Listed != "" || d.Times == "" {
			rhythm = daysRhythm
		}
	}
	bounds := r.describeBounds(rec, rhythm != "")
	d.Whole = english.Clause(subject, rhythm, bounds)
	if bounds != "" || rec.interval > 1 || rec.freq == yearly {
		d.Rest = rhythm + " " + bounds
	}
	switch {
	case rec.freq < daily:
		d.OnDays = "on the days of a run " + d.Whole
	case d.Rest == "":
		d.OnDays, d.DayNames = cmp.Or(english.Clause(days.Phrase()), "every day"), english.Clause(days.Noun())
	default:
		bounds = r.describeBounds(rec, daysRhythm != "")
		d.OnDays = english.Clause(days.Phrase(), daysRhythm, bounds)
		if bounds == "" && rec.interval == 1 {
			d.DayNames = english.Clause(days.Noun())
		}
	}
	return d
}

// describeBounds says from when until when, and how weeks are counted.
func (r *Rule) describeBounds(rec *recur, afterRhythm bool) (text string) {
	switch start := civil.Time(r.startWall()); {
	case !r.hasStart() && rec.interval == 1 && rec.count == 0:
	case rec.freq < daily:
		text = ", from " + english.DateTime(start)
	case afterRhythm:
		text = "from " + english.Date(start)
	default:
		text = ", from " + english.Date(start)
	}
	switch {
	case rec.count > 0:
		text += ", " + english.HowOften(rec.count)
	case rec.until != nil && text != "":
		text += " until " + rec.until.describeUntil(r.loc)
	case rec.until != nil:
		text = ", until " + rec.until.describeUntil(r.loc)
	}
	if rec.weekStartMatters(r.startWall()) {
		text += ", with weeks starting on " + rec.weekStart.String()
	}
	return text
}

// weekStartMatters reports whether the pattern would differ with weeks from Monday.
// A weekly one does only if WKST comes between two of the days that it goes by.
func (r *recur) weekStartMatters(start int64) bool {
	if r.weekStart == time.Monday || r.freq != weekly || r.interval == 1 && !r.has(bySetPos) {
		return r.weekStart != time.Monday && r.has(byWeekNo)
	}
	days := slices.Clone(r.byDay)
	if r.interval > 1 {
		days = append(days, weekday{day: civil.Time(start).Weekday()})
	}
	early := func(w weekday) bool { return (w.day+6)%7 < (r.weekStart+6)%7 }
	return slices.ContainsFunc(days, early) && slices.ContainsFunc(days, func(w weekday) bool { return !early(w) })
}

func (s *stamp) describeUntil(loc *time.Location) string {
	switch {
	case s.endsDay():
		return "the end of " + english.Date(civil.Time(s.wall))
	case s.loc == nil:
		return english.DateTime(civil.Time(s.wall))
	}
	if _, end := zone.Day(cmp.Or(loc, time.UTC), s.wall); loc != nil && end == s.wall+1 {
		return "the end of " + english.Date(civil.Time(s.wall).In(loc))
	}
	return describeInstant(s.wall, loc)
}

// withoutTimePicks returns patterns whose union is r, and in which BYSETPOS picks
// only among days. So a description never lists a time and then takes it back.
// With two times a day, the third position is the first time of the second day.
func (r *recur) withoutTimePicks() (variants []*recur) {
	values, fields := r.clockValues(), r.unitFields()
	times := newProduct(values[fields:])
	n := times.size()
	if !r.has(bySetPos) || n == 0 {
		return []*recur{r}
	}
	dayPicks := map[int][]int{} // by the index of the time
	for _, position := range r.by[bySetPos] {
		day, index := (position-1)/n+1, (position-1)%n
		if position < 0 {
			day, index = (position+1)/n-1, n-1+(position+1)%n
		}
		if r.freq > daily || day == 1 || day == -1 {
			dayPicks[index] = append(dayPicks[index], day)
		}
	}
	for _, index := range slices.Sorted(maps.Keys(dayPicks)) {
		v, offset := *r, int(times.at(index))
		for i := fields; i < len(clockParts); i++ {
			v.by[clockParts[i]] = []int{offset / int(clockUnits[i]) % 60}
		}
		v.by[bySetPos] = nil
		if r.freq > daily {
			v.by[bySetPos] = dayPicks[index]
		}
		variants = append(variants, &v)
	}
	return variants
}

// describeTimes is english.Times, also for units that drift against the clock.
func (r *recur) describeTimes(everyDay bool) (text, listed string) {
	if r.freq >= daily || r.interval == 1 {
		values := r.clockValues()
		return english.Times(values[0], values[1], values[2], everyDay && r.interval == 1)
	}
	parts := []string{english.Every(int(r.interval), unitNames[r.freq])}
	for i, part := range clockParts {
		switch unit := hourly - frequency(i); {
		case unit >= r.freq && r.has(part):
			parts = append(parts, "in "+english.Numbered(unitNames[unit], r.by[part]))
		case unit < r.freq && !slices.Equal(r.by[part], []int{0}):
			parts = append(parts, "at "+english.Numbered(unitNames[unit], r.by[part]))
		}
	}
	return strings.Join(parts, " "), ""
}

func (r *recur) chosenDays() *english.Days {
	d := english.EveryDay()
	d.Months, d.SomeYears = uint16(r.months()), r.freq == yearly && r.interval > 1
	d.YearDays, d.Weeks, d.InYear = r.by[byYearDay], r.by[byWeekNo], r.freq == yearly && !r.has(byMonth)
	if r.freq > daily {
		d.Picks, d.Period = r.by[bySetPos], unitNames[r.freq]
	}
	if r.has(byMonthDay) {
		dates := newEnds(r.by[byMonthDay])
		d.Dates, d.FromEnd = uint32(dates.fromStart), uint32(dates.fromEnd)
	}
	if r.movesDates() {
		d.Missing = map[skipRule]english.Missing{skipBackward: english.DayBefore, skipForward: english.DayAfter}[r.skip]
	}
	if r.byDay != nil {
		d.Weekdays = 0
	}
	var fromEnd []english.NthWeekday
	for _, w := range r.byDay {
		switch nth := (english.NthWeekday{N: w.n, Weekday: int(w.day)}); {
		case w.n == 0:
			d.Weekdays |= 1 << w.day
		case w.n > 0:
			d.Numbered = append(d.Numbered, nth)
		default:
			fromEnd = append(fromEnd, nth)
		}
	}
	d.Numbered = append(d.Numbered, fromEnd...)
	return d
}
