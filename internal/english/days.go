package english

import (
	"math/bits"
	"slices"
	"strconv"

	"github.com/intervalok/intervalok/internal/localtime/civil"
)

// Days is a choice of dates, as cron and rules both make it. Start from EveryDay.
// In a list of positions, which is sorted, a negative one counts from the end.
type Days struct {
	// The days of the month: from its first, back from its last, and the Mondays to
	// Fridays nearest to either. The bits count from 0.
	Dates, FromEnd, Nearest, NearestFromEnd uint32
	NotFromLastSunday                       bool // see civil.RareRules
	// Missing says what stands in for a date that a month lacks.
	Missing Missing

	Weekdays uint8        // those that match in every week
	Numbered []NthWeekday // those that match by their place in the month or year
	InYear   bool

	Either bool // a day need match only the days of the month or the weekdays

	YearDays, Weeks []int
	Months          uint16
	Years           []int
	SomeYears       bool // the pattern passes over years, so no range runs on through the new year

	// Picks keeps only some of the days of each Period: "week", "month" or "year".
	Picks  []int
	Period string
}

// An NthWeekday is the second Tuesday, or with -1 the last.
type NthWeekday struct{ N, Weekday int }

// Missing is what becomes of the 31st in April.
type Missing int

// The ways to treat a missing date.
const (
	Omitted Missing = iota
	DayBefore
	DayAfter
)

// The weekdays from Monday to Friday, and the others.
const (
	MondayToFriday = 0b0111110
	Weekend        = 0b1000001
)

// EveryDay returns the choice of all days.
func EveryDay() *Days {
	return &Days{Dates: civil.AllDays, Weekdays: civil.AllWeekdays, Months: civil.AllMonths}
}

func (d *Days) anyDate() bool    { return d.Dates == civil.AllDays && d.YearDays == nil }
func (d *Days) anyWeekday() bool { return d.Weekdays == civil.AllWeekdays }
func (d *Days) anyTimeOfYear() bool {
	return d.Months == civil.AllMonths && d.Years == nil && d.Weeks == nil
}

// AnyDayOfTheMonth reports whether at most the months and years are chosen.
func (d *Days) AnyDayOfTheMonth() bool {
	return d.anyDate() && d.anyWeekday() && d.Weeks == nil && d.Picks == nil
}

// Every reports whether nothing is left out.
func (d *Days) Every() bool { return d.AnyDayOfTheMonth() && d.anyTimeOfYear() }

// OnlyWeekdays returns the weekdays if nothing else is chosen, and otherwise 0.
func (d *Days) OnlyWeekdays() uint8 {
	if !d.anyDate() || !d.anyTimeOfYear() || d.Numbered != nil || d.Picks != nil {
		return 0
	}
	return d.Weekdays
}

// MonthEdge returns 1 if the days are the first of their months, -1 if they are
// the last, and otherwise 0.
func (d *Days) MonthEdge() int {
	switch {
	case !d.anyWeekday() || d.Nearest|d.NearestFromEnd != 0 || d.YearDays != nil || d.Weeks != nil || d.Picks != nil:
	case d.Dates == 1 && d.FromEnd == 0:
		return 1
	case d.Dates == 0 && d.FromEnd == 1, d.Dates == 1<<30 && d.FromEnd == 0 && d.Missing == DayBefore:
		return -1
	}
	return 0
}

// Phrase returns "on the 1st of January", "in June", or nothing for every day.
func (d *Days) Phrase() string {
	if d.anyDate() && d.anyWeekday() && d.Picks == nil {
		return Clause(d.timeOfYear())
	}
	return "on " + d.Noun()
}

// Noun returns "the 1st of January", or "the days in June".
func (d *Days) Noun() string {
	days := *d
	days.simplify()
	if days.Picks != nil {
		return days.picked()
	}
	return days.noun()
}

// simplify puts two idioms as people would say them.
func (d *Days) simplify() {
	noRareDates := d.FromEnd|d.Nearest|d.NearestFromEnd == 0
	// The last of the 28th to the 30th is the 30th, or the last day of February.
	if d.Period == "month" && slices.Equal(d.Picks, []int{-1}) && d.anyWeekday() && noRareDates && d.Missing == Omitted {
		if run := d.Dates >> 27; d.Dates == run<<27 && run > 1 && run&(run+1) == 0 {
			d.Dates, d.Missing, d.Picks = 1<<civil.Highest(uint64(d.Dates)), DayBefore, nil
		}
	}
	if d.Dates == 1<<30 && noRareDates && d.Missing == DayBefore {
		d.Dates, d.FromEnd, d.Missing = 0, 1, Omitted
		return
	}
	// The 1st to the 7th, if that is a Monday, is the first Monday.
	if d.Either || bits.OnesCount8(d.Weekdays) != 1 || !noRareDates || d.Numbered != nil {
		return
	}
	var whole uint32
	var numbered []NthWeekday
	for week := range 4 {
		if days := uint32(civil.AllWeekdays) << (7 * week); d.Dates&days == days {
			whole, numbered = whole|days, append(numbered, NthWeekday{week + 1, int(civil.Lowest(uint64(d.Weekdays)))})
		}
	}
	if whole == d.Dates {
		d.Dates, d.Weekdays, d.Numbered, d.InYear = civil.AllDays, 0, numbered, false
	}
}

// picked describes days of which each period keeps only some.
func (d *Days) picked() string {
	which := "the " + Positions(d.Picks)
	if !d.anyDate() || d.Numbered != nil || d.Weeks != nil {
		return which + " in each " + d.Period + " of these days: " + Clause(d.noun()) + ","
	}
	switch d.Weekdays {
	case civil.AllWeekdays:
		which += " day"
	case MondayToFriday:
		which += " weekday"
	default:
		which += " " + Choice(WeekdayNames(d.Weekdays))
	}
	if d.Period == "month" {
		return d.OfMonths(which)
	}
	return which + " of the " + d.Period + d.timeOfYear()
}

func (d *Days) noun() string {
	dates, plain, numbered := d.dates(), WeekdayNames(d.Weekdays), d.numbered()
	weekdays := func(join func([]string) string) string {
		switch {
		case numbered == nil:
			return join(plain)
		case d.InYear:
			return join(append(plain, numbered...)) + " of the year"
		}
		return join(append(plain, numbered...)) + " of the month"
	}
	noDates, noWeekdays := d.Dates != civil.AllDays && dates == "", plain == nil && numbered == nil
	switch {
	case noDates && noWeekdays || !d.Either && (noDates || noWeekdays):
		return "no day" // robfig reads "," as an empty list
	case d.anyDate() && d.anyWeekday():
		return "the days" + d.timeOfYear()
	case (d.anyDate() || noDates) && plain == nil && !d.InYear:
		return d.OfMonths(List(numbered))
	case d.anyDate() || noDates:
		return weekdays(List) + d.timeOfYear()
	case d.Either && !noWeekdays:
		return dates + " of the month or on " + weekdays(List) + "," + d.timeOfYear()
	}
	// The first choice of days is the subject, and the others are conditions on it.
	var choices []string
	if dates != "" {
		choices = append(choices, d.OfMonths(dates)+d.missing())
	}
	if d.YearDays != nil {
		choices = append(choices, "the "+Positions(d.YearDays)+" day of the year")
	}
	if dates == "" {
		choices[0] += d.timeOfYear()
	}
	switch {
	case d.anyWeekday() || noWeekdays:
	case plain != nil:
		choices = append(choices, "a "+weekdays(Choice))
	default:
		choices = append(choices, weekdays(Choice))
	}
	if len(choices) == 1 {
		return choices[0]
	}
	return choices[0] + ", if that is " + List(choices[1:]) + ","
}

// OfMonths puts days into their months: "the 1st of January and July".
func (d *Days) OfMonths(days string) string {
	runs := Stretches(civil.Members(uint64(d.Months)), d.monthCycle())
	if slices.ContainsFunc(runs, func(run []int) bool { return len(run) > 2 }) {
		return days + " of the month" + d.timeOfYear()
	}
	days += " of " + MonthNames(d.Months, d.monthCycle() != 0)
	if len(d.Years) == 1 && bits.OnesCount16(d.Months) == 1 {
		return days + " " + strconv.Itoa(d.Years[0])
	}
	rest := Days{Months: civil.AllMonths, Weeks: d.Weeks, Years: d.Years}
	return days + rest.timeOfYear()
}

func (d *Days) monthCycle() int {
	if d.SomeYears || d.Years != nil {
		return 0
	}
	return 12
}

// timeOfYear returns " in June in 2027", or nothing.
func (d *Days) timeOfYear() (text string) {
	if d.Weeks != nil {
		text += " in the " + Positions(d.Weeks) + " week of the year"
	}
	if d.Months != civil.AllMonths {
		text += " in " + MonthNames(d.Months, d.monthCycle() != 0)
	}
	if d.Years == nil {
		return text
	}
	if years, ok := Spaced("year", d.Years, strconv.Itoa); ok {
		return text + " in " + years
	}
	return text + " in " + List(summarised(Ranges(d.Years, 0, strconv.Itoa)))
}

// summarised cuts a list that is too long to read.
func summarised(parts []string) []string {
	const longest = 16
	if len(parts) <= longest {
		return parts
	}
	return append(parts[:longest/2], strconv.Itoa(len(parts)-longest/2)+" more")
}

func (d *Days) dates() string {
	if d.Dates == civil.AllDays {
		return ""
	}
	fromEnd := func(n int) string {
		switch n {
		case 0:
			return "the last day"
		case 1:
			return "the day before the last"
		}
		return "the " + Ordinal(n) + " day before the last"
	}
	parts := dayNames(d.Dates)
	for _, day := range civil.Members(uint64(d.Nearest)) {
		part := "the weekday nearest the " + Ordinal(day+1)
		if d.NotFromLastSunday && day >= 27 {
			part += " (unless that is a Sunday and the last day)"
		}
		parts = append(parts, part)
	}
	for _, run := range Stretches(civil.Members(uint64(d.FromEnd)), 0) {
		if run[0] == 0 && len(run) > 2 {
			parts = append(parts, "the last "+Quantity(len(run), "day"))
			continue
		}
		for _, n := range run {
			parts = append(parts, fromEnd(n))
		}
	}
	for _, n := range civil.Members(uint64(d.NearestFromEnd)) {
		if n == 0 {
			parts = append(parts, "the last weekday")
		} else {
			parts = append(parts, "the weekday nearest "+fromEnd(n))
		}
	}
	return List(parts)
}

func (d *Days) missing() string {
	switch {
	case d.Missing == Omitted || (d.Dates|d.FromEnd)>>28 == 0:
		return ""
	case d.FromEnd>>28 != 0:
		return " (or, in a shorter month, the nearest day " + []string{DayBefore: "before", DayAfter: "after"}[d.Missing] + " that)"
	case d.Missing == DayBefore:
		return " (or the last day of a shorter month)"
	}
	return " (or the day after a shorter month)"
}

func (d *Days) numbered() (parts []string) {
	for _, n := range d.Numbered {
		parts = append(parts, "the "+Position(n.N)+" "+Weekdays[n.Weekday])
	}
	return summarised(parts)
}

// Positions returns "first, third and last".
func Positions(positions []int) string {
	split, _ := slices.BinarySearch(positions, 0)
	return List(summarised(append(Ranges(positions[split:], 0, Position), Ranges(positions[:split], 0, Position)...)))
}
