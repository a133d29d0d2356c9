package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/intervalok/intervalok/cron"
)

// wall returns what t's clock shows, as a time in UTC.
func wall(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// instantsShowing returns, in order, the instants at which a zone's clocks
// show a time: none in a gap, and two in a fold.
func instantsShowing(shown time.Time, zone *time.Location) (instants []time.Time) {
	for _, days := range []int{-2, 0, 2} {
		_, offset := shown.AddDate(0, 0, days).In(zone).Zone()
		if t := shown.Add(-time.Duration(offset) * time.Second).In(zone); wall(t).Equal(shown) {
			instants = append(instants, t)
		}
	}
	return slices.CompactFunc(instants, time.Time.Equal)
}

// parseTime reads --from. A time with no offset is in zone, and must be there just once.
func parseTime(typed string, zone *time.Location) (time.Time, error) {
	text := strings.ToUpper(strings.Join(strings.Fields(typed), "T"))
	for _, layout := range []string{"2006-1-2T15:04:05", "2006-1-2T15:04", "2006-1-2"} {
		if t, err := time.Parse(layout+"Z07:00", text); err == nil {
			return t.In(zone), nil
		}
		shown, err := time.Parse(layout, text)
		if err != nil {
			continue
		}
		instants, dateOnly := instantsShowing(shown, zone), !strings.Contains(text, "T")
		switch {
		case len(instants) == 1 || len(instants) == 2 && dateOnly:
			return instants[0], nil
		case len(instants) == 2:
			return shown, fmt.Errorf("--from %q is in a fold, and happens twice in %v: write %s or %s",
				typed, zone, instants[0].Format(time.RFC3339), instants[1].Format(time.RFC3339))
		case dateOnly: // the day starts as the gap ends
			eve := time.Date(shown.Year(), shown.Month(), shown.Day()-1, 12, 0, 0, 0, zone)
			return cron.MustParse("@midnight").Next(eve), nil
		}
		return shown, fmt.Errorf("--from %q is in a gap, which the clocks skip in %v: give another time, or an offset", typed, zone)
	}
	return time.Time{}, fmt.Errorf("--from %q: must be like 2026-03-29, \"2026-03-29 14:30\" or 2026-03-29T14:30:00+02:00", typed)
}

// A marker explains what gaps and folds did to a schedule's occurrences.
type marker struct {
	zone *time.Location
	// fields is the schedule with no zone, and running in gaps. Asked in UTC, it
	// gives what the fields match on a clock. It is nil for a fixed period.
	fields *cron.Schedule
}

var (
	fixedPeriod = regexp.MustCompile(`(?i)@every|rate ?\(`)
	zoneAndGap  = regexp.MustCompile(`\b(CRON_TZ|GAP)=\S+ `)
)

func newMarker(s *cron.Schedule, fallback *time.Location) marker {
	m, text := marker{zone: cmp.Or(s.Location(), fallback)}, s.String()
	if !fixedPeriod.MatchString(text) {
		m.fields, _ = cron.Parse(zoneAndGap.ReplaceAllString(text, ""), cron.WithGap(cron.GapRunAtEnd))
	}
	return m
}

// note describes the occurrence t, whose neighbour in the table is last.
func (m marker) note(last, t time.Time) string {
	if m.fields == nil {
		return ""
	}
	t, last = t.In(m.zone), last.In(m.zone)
	if instants := instantsShowing(wall(t), m.zone); len(instants) > 1 {
		if t.Equal(instants[0]) {
			return "fold: first of two passes"
		}
		return "fold: second of two passes"
	}
	// A gap ends at t itself, or at a run between the rows that the schedule left out.
	gapEnd := m.fields.Next(last)
	if t.Before(last) {
		gapEnd = m.fields.Prev(last)
	}
	if lost := m.fields.Next(wall(gapEnd.Add(-1))); lost.Before(wall(gapEnd)) {
		return "gap: the clocks skip " + lost.Format("2006-01-02 15:04")
	}
	return ""
}
