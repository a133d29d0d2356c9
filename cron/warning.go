package cron

import (
	"cmp"
	"fmt"
	"time"

	"github.com/intervalok/intervalok/internal/localtime/civil"
	"github.com/intervalok/intervalok/internal/localtime/wallclock"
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
func (s *Schedule) Warnings() []Warning { return asWarnings(s.strictFaults()) }

func asWarnings(faults []*ParseError) (warnings []Warning) {
	for _, f := range faults {
		message := f.reason
		if f.Field != "" {
			message = fmt.Sprintf("%s %q: %s", f.Field, f.part, f.reason)
		}
		warnings = append(warnings, Warning{f.Field, f.Offset, message})
	}
	return warnings
}

// strictFaults returns the warnings as the errors that Strict makes of them.
// It reads the expression again, which spares Parse the work.
func (s *Schedule) strictFaults() (faults []*ParseError) {
	if !s.hasFields() || s.body.text == "" {
		return nil
	}
	if s.neverFires() {
		faults = append(faults, fault("", s.body, "the schedule never fires: no date and time matches all of its fields"))
	}
	x := dialects[s.dialect]
	var words layout
	if words.read(s.body, x) != nil {
		return faults // a descriptor
	}
	for at := range atYear {
		faults = append(faults, longSteps(x, x.field(at), words[at])...)
	}
	if x.warnings != nil {
		faults = append(faults, x.warnings(s, &words)...)
	}
	return faults
}

func (s *Schedule) neverFires() bool {
	return s.in(cmp.Or(s.loc, time.UTC)).First(wallclock.FirstInstant, wallclock.LastInstant) == civil.Forever
}

// mostOfAKind keeps a list of a thousand items from getting a thousand remarks.
const mostOfAKind = 3

func longSteps(x *syntax, f *field, list word) (faults []*ParseError) {
	for item := range list.items {
		_, tail, _ := item.cut('/')
		if step, _ := tail.number(); step > f.size && len(faults) < mostOfAKind {
			faults = append(faults, fault(f.name, item, fmt.Sprintf(
				"the step is past the field's %d values, so only the first matches", f.size)+x.advise("; for a fixed period use @every")))
		}
	}
	return faults
}

// What follows from restricting both day fields.
const (
	eitherRuns    = "so a day that matches either one runs"
	mustMatchBoth = "and one starts with *, so a day must match both"
)

func bothRestricted(day, weekday word) bool {
	open := func(w word) bool { return w.text == "*" || w.text == "?" || w.text == "*/1" }
	return !open(day) && !open(weekday)
}

func bothDaysFault(weekday word, consequence string) *ParseError {
	return fault(weekdayName, weekday, "both day fields are restricted, "+consequence)
}
