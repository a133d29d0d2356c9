package cron

import (
	"cmp"
	"fmt"
	"time"
)

// A Warning is something legal but probably unintended. [Strict] makes it an error.
type Warning struct {
	Field   string // as in ParseError
	Offset  int    // in the expression, in bytes
	Message string
}

// String returns the message.
func (w Warning) String() string { return w.Message }

// Warnings reports a schedule that never fires, a step past its field, two
// restricted day fields, and a weekday number that Quartz would read otherwise.
func (s *Schedule) Warnings() []Warning {
	var warnings []Warning
	for _, d := range s.doubts() {
		message := d.reason
		if d.Field != "" {
			message = fmt.Sprintf("%s %q: %s", d.Field, d.part, d.reason)
		}
		warnings = append(warnings, Warning{d.Field, d.Offset, message})
	}
	return warnings
}

// doubts reads the expression again, which spares Parse the work.
func (s *Schedule) doubts() (doubts []*ParseError) {
	if s == nil || s.expr == "" || s.every != nil {
		return nil
	}
	body := word{s.expr, 0}.from(s.bodyAt).trim()
	if s.first(cmp.Or(s.loc, time.UTC), firstInstant) == forever {
		doubts = append(doubts, fault("", body, "the schedule never fires: no date and time matches all of its fields"))
	}
	var words layout
	if words.read(body, s.dialect) != nil {
		return doubts // a descriptor
	}
	for at := range atYear {
		doubts = append(doubts, longSteps(s.dialect.field(at), words[at])...)
	}
	day, weekday := words[atDay], words[atWeekday]
	if reason := s.bothDays(day, weekday); reason != "" {
		doubts = append(doubts, fault(weekdayName, weekday, "both day fields are restricted, "+reason))
	}
	if s.dialect == Standard && words[atSecond].text != "" && day.text == "?" && hasNumericWeekday(weekday) {
		doubts = append(doubts, fault(weekdayName, weekday,
			"this looks like Quartz, where Sunday is 1, but here Monday is 1: write names, or use the Quartz dialect"))
	}
	return doubts
}

func longSteps(f *field, list word) (doubts []*ParseError) {
	for more := true; more; {
		var item word
		item, list, more = list.cut(',')
		_, tail, _ := item.cut('/')
		if step, _ := tail.number(); step > f.size {
			doubts = append(doubts, fault(f.name, item, fmt.Sprintf(
				"the step is past the field's %d values, so only the first matches; for a fixed period use @every", f.size)))
		}
	}
	return doubts
}

// bothDays says what follows from restricting both day fields, unless only one
// is restricted or a + has made the choice.
func (s *Schedule) bothDays(day, weekday word) string {
	open := func(w word) bool { return w.text == "*" || w.text == "?" || w.text == "*/1" }
	switch {
	case open(day) || open(weekday) || s.dialect == Standard && weekday.startsWith('+'):
		return ""
	case s.dialect == Kubernetes && (s.cal.days.either || !starred(day) && !starred(weekday)):
		return "so a day that matches either one runs"
	case starred(day) || starred(weekday):
		return "and one starts with *, so a day must match both"
	}
	return "so a day that matches either one runs; put + before the weekday to require both"
}

func hasNumericWeekday(list word) bool {
	before := byte(',')
	for _, c := range []byte(list.text) {
		if c >= '0' && c <= '9' && (before == ',' || before == '-' || before == '+') {
			return true
		}
		before = c
	}
	return false
}
