// Package calendarfile is a recipe for reading .ics files with golang-ical. Copy it.
//
// A repeating event in a file is one main entry, and one more for each occurrence that
// was edited. Such an override has the main entry's UID, and a RECURRENCE-ID that says
// which occurrence it replaces. Say that a meeting is on Mondays at 09:00, and that of 12
// January has a new room. The override has RECURRENCE-ID 12 January 09:00, and the very
// same DTSTART. So that time is taken out of the main entry's rule, and the override
// becomes a rule of its own. As an RDATE in the same rule it would be lost, since EXDATE wins.
package calendarfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/rrule"
)

// An Event is an entry of a calendar, with the times at which it starts.
type Event struct {
	*ics.VEvent
	Rule *rrule.Rule
}

// Events returns the entries that are in force. One that can't be read is left out, and
// named in the error. Dates, and times with no zone, are taken to be in loc.
func Events(calendar *ics.Calendar, loc *time.Location) (events []Event, err error) {
	for uid, entries := range latest(calendar) {
		if main := entries[""]; main != nil && cancelled(main) {
			continue
		}
		for id, entry := range entries {
			if cancelled(entry) {
				continue
			}
			rule, fault := ruleOf(entry, id == "", entries, loc)
			if fault != nil {
				err = errors.Join(err, fmt.Errorf("event %s: %w", uid, fault))
				continue
			}
			events = append(events, Event{entry, rule})
		}
	}
	return events, err
}

// latest returns the entries by UID and RECURRENCE-ID. Of several, the highest SEQUENCE wins.
func latest(calendar *ics.Calendar) map[string]map[string]*ics.VEvent {
	sequence := func(e *ics.VEvent) int {
		n, _ := strconv.Atoi(value(e, ics.ComponentPropertySequence)) // 0 if it has none
		return n
	}
	all := map[string]map[string]*ics.VEvent{}
	for i, entry := range calendar.Events() {
		uid, id := cmp.Or(entry.Id(), fmt.Sprint("number ", i+1)), value(entry, ics.ComponentPropertyRecurrenceId)
		if all[uid] == nil {
			all[uid] = map[string]*ics.VEvent{}
		}
		if known := all[uid][id]; known == nil || sequence(entry) >= sequence(known) {
			all[uid][id] = entry
		}
	}
	return all
}

func ruleOf(entry *ics.VEvent, isMain bool, entries map[string]*ics.VEvent, loc *time.Location) (*rrule.Rule, error) {
	var lines []ics.IANAProperty
	for _, p := range entry.Properties {
		// Some programs copy the main entry's pattern into an override, where it doesn't count.
		if p.IANAToken == "DTSTART" || isMain && slices.Contains([]string{"RRULE", "RDATE", "EXRULE", "EXDATE"}, p.IANAToken) {
			lines = append(lines, p)
		}
	}
	for _, override := range entries {
		if p := override.GetProperty(ics.ComponentPropertyRecurrenceId); isMain && p != nil {
			if len(p.ICalParameters["RANGE"]) > 0 {
				return nil, errors.New("an override for this and all later occurrences isn't supported")
			}
			replaced := *p
			replaced.IANAToken = "EXDATE"
			lines = append(lines, replaced)
		}
	}
	var text strings.Builder
	for _, p := range lines {
		if err := p.SerializeTo(&text, &ics.SerializationConfiguration{MaxLength: 75, NewLine: "\r\n"}); err != nil {
			return nil, err
		}
	}
	return rrule.Parse(text.String(), rrule.WithLocation(loc))
}

func cancelled(e *ics.VEvent) bool {
	return strings.EqualFold(value(e, ics.ComponentPropertyStatus), "CANCELLED")
}

func value(e *ics.VEvent, name ics.ComponentProperty) string {
	if p := e.GetProperty(name); p != nil {
		return p.Value
	}
	return ""
}

// Starts returns one series of all the events' starts.
func Starts(events []Event) intervalok.Series {
	rules := make([]intervalok.Series, len(events))
	for i, e := range events {
		rules[i] = e.Rule
	}
	return intervalok.Earliest(rules...)
}

// Dates turns a holiday feed into the dates of a spec's window: every day of the all-day
// events that start in a range.
func Dates(events []Event, from, to time.Time) []string {
	dates := []string{}
	for _, e := range events {
		first, err := time.Parse("20060102", value(e.VEvent, ics.ComponentPropertyDtStart))
		if err != nil {
			continue // it has a time of day
		}
		days := 1
		if end, err := time.Parse("20060102", value(e.VEvent, ics.ComponentPropertyDtEnd)); err == nil {
			days = max(int(end.Sub(first).Hours()/24), 1) // DTEND is the day after the last
		}
		for start := range intervalok.Forward(intervalok.Between(e.Rule, from, to), from.Add(-1)) {
			for i := range days {
				dates = append(dates, start.AddDate(0, 0, i).Format(time.DateOnly))
			}
		}
	}
	slices.Sort(dates)
	return slices.Compact(dates)
}
