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
	"regexp"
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
		series, fault := eventsOf(entries, loc)
		if fault != nil {
			err = errors.Join(err, fmt.Errorf("event %s: %w", uid, fault))
		}
		events = append(events, series...)
	}
	return events, err
}

// eventsOf reads the entries that share a UID, by their RECURRENCE-ID.
func eventsOf(entries map[string]*ics.VEvent, loc *time.Location) (events []Event, err error) {
	main := entries[""]
	if main != nil && cancelled(main) {
		return nil, nil
	}
	var pattern string // the main entry's rule, before any override
	if main != nil {
		if pattern, err = patternOf(main, loc); err != nil {
			main = nil // its overrides can still be read
		}
	}
	add := func(entry *ics.VEvent, text string) {
		rule, fault := rrule.Parse(text, rrule.WithLocation(loc))
		err = errors.Join(err, fault)
		if fault == nil {
			events = append(events, Event{entry, rule})
		}
	}
	left := pattern
	for id, override := range entries {
		if id == "" {
			continue
		}
		replaced := override.GetProperty(ics.ComponentPropertyRecurrenceId)
		left += line("EXDATE", replaced)
		if len(replaced.ICalParameters["RANGE"]) > 0 {
			return nil, errors.New("an override for this and all later occurrences isn't supported")
		}
		if cancelled(override) || main != nil && isGone(pattern, replaced, loc) {
			continue
		}
		// Some programs copy the main entry's pattern into an override, where it doesn't count.
		add(override, line("DTSTART", override.GetProperty(ics.ComponentPropertyDtStart)))
	}
	if main != nil {
		add(main, left)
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
		first, err := time.Parse(dateLayout, value(e.VEvent, ics.ComponentPropertyDtStart))
		if err != nil {
			continue // it has a time of day
		}
		days := min(max(length(e.VEvent, first), 1), int(to.Sub(from).Hours()/24)+366) // a feed may claim any length
		for start := range intervalok.Forward(intervalok.Between(e.Rule, from, to), from.Add(-1)) {
			for i := range days {
				dates = append(dates, start.AddDate(0, 0, i).Format(time.DateOnly))
			}
		}
	}
	slices.Sort(dates)
	return slices.Compact(dates)
}

var wholeDays = regexp.MustCompile(`(?i)^\+?P(\d+)([DW])`)

// length returns the days of an all-day event, from its DTEND or its DURATION, or else 0.
func length(e *ics.VEvent, first time.Time) (days int) {
	if end, err := time.Parse(dateLayout, value(e, ics.ComponentPropertyDtEnd)); err == nil {
		return int(end.Sub(first).Hours() / 24) // DTEND is the day after the last
	}
	if m := wholeDays.FindStringSubmatch(value(e, ics.ComponentPropertyDuration)); m != nil {
		days, _ = strconv.Atoi(m[1])
		if strings.EqualFold(m[2], "W") {
			days *= 7
		}
	}
	return days
}
