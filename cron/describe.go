package cron

import (
	"strings"
	"time"

	"github.com/intervalok/intervalok/internal/civil"
	"github.com/intervalok/intervalok/internal/english"
)

// Describe says in English when the schedule fires, as in "At 02:30 on Monday
// through Friday (Europe/Berlin)". It is written from the parsed fields, so it
// shows what a dialect made of the text, and the values of H. The wording may
// change between releases.
func (s *Schedule) Describe() string {
	switch {
	case s != nil && s.every != nil:
		return describeInterval(s.every)
	case s == nil || s.cal.Days.Month == 0:
		return "Never"
	}
	text, listed := english.Times(&s.cal)
	d := &s.cal.Days
	if listed && d.Day == civil.AllDays && d.Weekday == civil.AllWeekdays {
		text += " every day"
	}
	if days := describeDays(d); days != "" {
		text += " " + days
	}
	if s.loc != nil {
		text += " (" + describeZone(s.loc) + ")"
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

func describeZone(loc *time.Location) string {
	if name := loc.String(); name != "" {
		return name
	}
	return time.Unix(0, 0).In(loc).Format("-07:00")
}

func describeInterval(every *interval) string {
	units := []struct {
		name   string
		length time.Duration
	}{
		{"hour", time.Hour}, {"minute", time.Minute}, {"second", time.Second},
		{"millisecond", time.Millisecond}, {"microsecond", time.Microsecond}, {"nanosecond", 1},
	}
	var parts []string
	left := every.length
	for _, u := range units {
		if n := left / u.length; n > 0 {
			parts = append(parts, english.Quantity(int(n), u.name))
		}
		left %= u.length
	}
	text := "Every " + english.List(parts)
	if len(parts) == 1 {
		text = "Every " + strings.TrimPrefix(parts[0], "1 ")
	}
	if !every.anchor.IsZero() {
		text += ", counted from " + every.anchor.UTC().Format("2006-01-02 15:04:05.999999999 UTC")
	}
	return text
}
