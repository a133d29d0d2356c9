package spec

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/intervalok/intervalok/internal/english"
	"github.com/intervalok/intervalok/internal/expression"
	"github.com/intervalok/intervalok/internal/localtime/zone"
)

// Describe says in English when the schedule fires, as in "At 09:00 on the third
// working day of the month, not counting weekends and US holidays
// (America/New_York)". A window with a name is called by it, and long lists are
// summarised. The wording may change between releases.
func (s *Schedule) Describe() string {
	b := s.get()
	if b == never {
		return "Never"
	}
	at, saidRoll := b.describeAt()
	parts := []string{at, b.describeOffset()}
	switch {
	case b.rolls():
		parts = append(parts, b.describeRoll(saidRoll))
	case b.except.each != nil:
		parts = append(parts, "except "+strings.Join(b.phrases(b.except), ", and "))
	}
	switch {
	case b.during.each != nil:
		parts = append(parts, "only "+strings.Join(b.phrases(b.during), ", or "))
	case b.during.given:
		parts = append(parts, "but on no day")
	}
	parts = slices.DeleteFunc(append(parts, b.describeBounds()), func(part string) bool { return part == "" })
	return english.Sentence(strings.Join(parts, ", ")) + english.InZone(b.loc)
}

// describeAt says "the third working day of the month" where the roll makes it that.
func (b *built) describeAt() (text string, saidRoll bool) {
	if len(b.at) == 1 && b.rolls() && b.except.areDays() && b.offsetDays == 0 && b.offset == 0 && b.zoneOf(b.at[0]) == "" {
		if d := expression.Description(b.at[0]); d.Days != nil && d.Days.MonthEdge()*b.roll > 0 {
			return english.Clause(d.Times, "on", d.Days.OfMonths("the "+english.Position(b.roll)+" working day"), d.Rest), true
		}
	}
	return strings.Join(english.Few(len(b.at), func(i int) string {
		return expression.Description(b.at[i]).Whole + b.zoneOf(b.at[i])
	}, "on", "schedule"), ", and "), false
}

func (b *built) describeOffset() string {
	var amounts []string
	if b.offsetDays != 0 {
		amounts = append(amounts, english.Quantity(max(b.offsetDays, -b.offsetDays), "day"))
	}
	if b.offset != 0 {
		amounts = append(amounts, english.Elapsed(b.offset.Abs()))
	}
	switch {
	case amounts == nil:
		return ""
	case b.offsetDays < 0 || b.offset < 0:
		return "brought forward by " + english.List(amounts)
	}
	return "delayed by " + english.List(amounts)
}

// describeRoll speaks of working days if the windows are whole days.
func (b *built) describeRoll(saidRoll bool) string {
	side, way := "after", "later"
	if b.roll < 0 {
		side, way = "before", "earlier"
	}
	n, areDays := max(b.roll, -b.roll), b.except.areDays()
	nth := english.Position(n)
	var parts []string
	switch {
	case !areDays && n == 1:
		return "except " + strings.Join(b.phrases(b.except), ", and ") + ", when it moves to the nearest " + way + " day that is free"
	case !areDays:
		return "moved to the " + nth + " day on or " + side + " that when the time is free, which it is not " + strings.Join(b.phrases(b.except), ", or ")
	case saidRoll:
	case b.roll == 1:
		parts = append(parts, "moved to the next working day if need be")
	case b.roll == -1:
		parts = append(parts, "moved to the working day before if need be")
	default:
		parts = append(parts, "moved to the "+nth+" working day on or "+side+" that")
	}
	if each := b.except.each; each != nil {
		var names []string
		for _, w := range each {
			names = append(names, b.dayNames(w)...)
		}
		names = english.Few(len(names), func(i int) string { return names[i] }, "", "exception")
		parts = append(parts, "not counting "+english.List(names))
	}
	return strings.Join(parts, ", ")
}

// areDays reports whether the windows are all whole days, and each has a noun.
func (l *windows) areDays() bool {
	return !slices.ContainsFunc(l.each, func(w *parsedWindow) bool {
		return w.opens != nil || w.days != nil && w.label() == "" && expression.Description(w.days).DayNames == ""
	})
}

// dayNames returns a window of whole days as nouns: "weekends".
func (b *built) dayNames(w *parsedWindow) []string {
	const longestList = 3
	switch {
	case w.label() != "":
		return []string{w.label()}
	case w.days != nil:
		d := expression.Description(w.days)
		if d.Days != nil && d.Rest == "" && d.Days.OnlyWeekdays() == english.Weekend {
			return []string{"weekends" + b.zoneOf(w.days)}
		}
		return []string{d.DayNames + b.zoneOf(w.days)}
	case len(w.dates) > longestList:
		return []string{english.Quantity(len(w.dates), "listed date")}
	}
	names := make([]string, len(w.dates))
	for i, day := range w.dates {
		names[i] = english.Date(day)
	}
	return names
}

// label returns the window's name, fit to stand in a sentence.
func (w *parsedWindow) label() string {
	return strings.Join(strings.Fields(fmt.Sprintf("%.100s", strings.TrimSpace(w.name))), " ")
}

// phrases says when each of some windows is: "on Saturday and Sunday".
func (b *built) phrases(l windows) []string {
	return english.Few(len(l.each), func(i int) string { return b.phrase(l.each[i]) }, "in", "window")
}

func (b *built) phrase(w *parsedWindow) string {
	switch {
	case w.label() != "" && w.opens != nil:
		return "during " + w.label()
	case w.label() != "" || w.dates != nil:
		return "on " + english.List(b.dayNames(w))
	case w.days != nil:
		return expression.Description(w.days).OnDays + b.zoneOf(w.days)
	case w.closes == nil:
		return "for " + english.Elapsed(w.length) + " " + b.describeOpening(w.opens)
	}
	from, fromDaily := b.describeEdge(w.opens)
	to, toDaily := b.describeEdge(w.closes)
	if fromDaily != "" && toDaily != "" {
		from = fromDaily
	}
	if toDaily != "" {
		to = toDaily
	}
	return "from " + from + " to " + to
}

// describeOpening returns "from 02:00 on Sunday", or "every 10 minutes".
func (b *built) describeOpening(e *edge) string {
	if e.expression != nil {
		if d := expression.Description(e.expression); d.Listed == "" {
			return d.Whole + b.zoneOf(e.expression)
		}
	}
	moment, _ := b.describeEdge(e)
	return "from " + moment
}

// describeEdge returns an edge as it reads after "from" or "to". If it is the same
// times on every day, daily has just those.
func (b *built) describeEdge(e *edge) (moment, daily string) {
	if e.expression == nil {
		return english.DateTime(e.start), ""
	}
	d := expression.Description(e.expression)
	if d.Daily() {
		daily = d.Listed + b.zoneOf(e.expression)
	}
	return d.AsMoment() + b.zoneOf(e.expression), daily
}

// zoneOf names an expression's zone, if that isn't the spec's.
func (b *built) zoneOf(e expression.Schedule) string {
	if e.Location().String() == b.loc.String() {
		return ""
	}
	return english.InZone(e.Location())
}

func (b *built) describeBounds() string {
	startsDay := func(t time.Time) bool {
		start, _ := zone.Day(b.loc, t.Unix())
		return t.Equal(time.Unix(start, 0))
	}
	var from, until string
	switch {
	case b.start.IsZero():
	case startsDay(b.start):
		from = "from " + english.Date(b.start)
	default:
		from = "from " + english.DateTime(b.start)
	}
	switch {
	case b.end.IsZero():
	case startsDay(b.end):
		until = "until the end of " + english.Date(b.end.Add(-1))
	default:
		until = "until " + english.DateTime(b.end)
	}
	return english.Clause(from, until)
}
