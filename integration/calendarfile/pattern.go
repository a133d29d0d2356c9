package calendarfile

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"

	"github.com/intervalok/intervalok/rrule"
)

const dateLayout = "20060102"

// line writes a property's value and zone under some name, for rrule.Parse. golang-ical's own
// SerializeTo would escape the colon in a zone such as "+05:30", where it needs quotes.
func line(name string, p *ics.IANAProperty) string {
	if p == nil {
		return ""
	}
	for _, key := range []string{"TZID", "VALUE"} {
		if values := p.ICalParameters[key]; values != nil {
			name += ";" + key + `="` + strings.Join(values, ",") + `"`
		}
	}
	return name + ":" + p.Value + "\n"
}

// patternOf returns the text of a main entry's rule, with the occurrences that a calendar shows.
func patternOf(main *ics.VEvent, loc *time.Location) (string, error) {
	start := main.GetProperty(ics.ComponentPropertyDtStart)
	if start == nil {
		return "", errors.New("it has no DTSTART")
	}
	first, err := rrule.Parse(line("DTSTART", start), rrule.WithLocation(loc))
	if err != nil {
		return "", err
	}
	at := first.Next(time.Time{})
	// A calendar shows the start even if the pattern doesn't match it, and a rule doesn't.
	text := line("DTSTART", start) + line("RDATE", start)
	for _, p := range main.Properties {
		if p.IANAToken == "RRULE" && p.Value != "" {
			if len(start.Value) == len(dateLayout) {
				p.Value = untilAsDate(p.Value)
			}
			pattern, err := rrule.Parse(line("DTSTART", start)+line("RRULE", &p), rrule.WithLocation(loc))
			if err != nil {
				return "", err
			}
			if !pattern.Next(at.Add(-1)).Equal(at) {
				p.Value = oneFewer(p.Value)
			}
		}
		if slices.Contains([]string{"RRULE", "RDATE", "EXRULE", "EXDATE"}, p.IANAToken) {
			text += line(p.IANAToken, &p)
		}
	}
	return text, nil
}

var (
	count    = regexp.MustCompile(`(?i)\bCOUNT=(\d+)`)
	utcUntil = regexp.MustCompile(`(?i)\bUNTIL=(\d{8}T\d{6})Z`)
)

// oneFewer is for a pattern that doesn't match its start. By RFC 5545, the start still
// counts as the first occurrence.
func oneFewer(pattern string) string {
	m := count.FindStringSubmatch(pattern)
	if m == nil {
		return pattern
	}
	n, _ := strconv.Atoi(m[1]) // Parse has accepted it
	if n == 1 {
		return ""
	}
	return strings.Replace(pattern, m[0], "COUNT="+strconv.Itoa(n-1), 1)
}

// untilAsDate is for an all-day series, whose last day is the same in every zone. Exchange
// writes the start of that day in UTC, and other programs its last second. The calendar's
// zone isn't given, but from UTC-10 to UTC+13 the time of day tells which midnight is meant.
func untilAsDate(pattern string) string {
	m := utcUntil.FindStringSubmatch(pattern)
	if m == nil {
		return pattern
	}
	t, err := time.Parse("20060102T150405", strings.ToUpper(m[1]))
	if err != nil {
		return pattern // for Parse to refuse
	}
	if t.Second() == 59 {
		t = t.Add(time.Second - 24*time.Hour)
	}
	return strings.Replace(pattern, m[0], "UNTIL="+t.Add(13*time.Hour).Format(dateLayout), 1)
}

// isGone reports whether the occurrence that an override replaces is no longer in the series,
// as it was deleted or cut off after it had been edited. Then leaving it out changes nothing.
func isGone(pattern string, replaced *ics.IANAProperty, loc *time.Location) bool {
	day, errDay := time.Parse(dateLayout, replaced.Value[:min(len(replaced.Value), len(dateLayout))])
	with, errWith := rrule.Parse(pattern, rrule.WithLocation(loc))
	without, errWithout := rrule.Parse(pattern+line("EXDATE", replaced), rrule.WithLocation(loc))
	from, to := day.AddDate(0, 0, -2), day.AddDate(0, 0, 3) // which holds it in any zone
	return errors.Join(errDay, errWith, errWithout) == nil && with.Count(from, to) == without.Count(from, to)
}
