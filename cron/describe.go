package cron

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Describe says in English when the schedule fires, as in "At 02:30 on Monday
// through Friday (Europe/Berlin)". It is written from the parsed fields, so it
// shows what a dialect made of the text, and the values of H. The wording may
// change between releases.
func (s *Schedule) Describe() string {
	switch {
	case s != nil && s.every != nil:
		return describeInterval(s.every)
	case s == nil || s.cal.days.month == 0:
		return "Never"
	}
	text, listed := describeTimes(&s.cal)
	d := &s.cal.days
	if listed && d.day == allDays && d.weekday == allWeekdays {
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
			parts = append(parts, quantity(int(n), u.name))
		}
		left %= u.length
	}
	text := "Every " + joinList(parts)
	if len(parts) == 1 {
		text = "Every " + strings.TrimPrefix(parts[0], "1 ")
	}
	if !every.anchor.IsZero() {
		text += ", counted from " + every.anchor.UTC().Format("2006-01-02 15:04:05.999999999 UTC")
	}
	return text
}

// describeTimes also reports whether it simply listed the times of day.
func describeTimes(c *calendar) (text string, listed bool) {
	const longestList = 6
	seconds, minutes, hours := members(c.second), members(c.minute), members(c.hour)
	perHour := len(seconds) * len(minutes)
	var times []string
	if perHour == 1 || perHour*len(hours) <= longestList {
		for _, h := range hours {
			for _, m := range minutes {
				for _, s := range seconds {
					times = append(times, clockText(h, m, s, c.second != 1))
				}
			}
		}
	}
	step, runs := stepOf(hours), stretches(hours, 24)
	switch {
	case perHour == 1 && c.opening == 0 && cadence(hours, 24) > 0 && len(hours) > 3:
		return everyN(step, "hour"), false
	case perHour == 1 && c.hour == allHours:
		return "at " + pastTheHour(minutes[0], seconds[0]) + " past every hour", false
	case perHour == 1 && step > 0 && len(hours) > 3:
		return everyN(step, "hour") + " from " + times[0] + " through " + times[len(times)-1], false
	case perHour == 1 && len(hours) > 3 && len(runs) == 1: // through midnight
		r := runs[0]
		return "every hour from " + times[slices.Index(hours, r[0])] + " through " + times[r[len(r)-1]], false
	case times != nil:
		return "at " + joinList(times), true
	}

	text, repeats := describeWithinHour(seconds, minutes)
	if !repeats {
		text += " of every hour"
	}
	if c.hour == allHours {
		return text, false
	}
	// Name each stretch of hours by its first and last time.
	var windows []string
	for _, r := range runs {
		first := clockText(r[0], minutes[0], seconds[0], c.second != 1)
		last := clockText(r[len(r)-1], minutes[len(minutes)-1], seconds[len(seconds)-1], c.second != 1)
		windows = append(windows, "from "+first+" through "+last)
	}
	if len(windows) <= 3 {
		return text + " " + joinList(windows), false
	}
	starts := listValues(hours, 24, func(h int) string { return clockText(h, 0, 0, false) })
	return strings.TrimSuffix(text, " of every hour") + " in the hours starting at " + starts, false
}

// describeWithinHour also reports whether its phrase has the form "every ...".
func describeWithinHour(seconds, minutes []int) (text string, repeats bool) {
	everySeconds, everyMinutes := cadence(seconds, 60), cadence(minutes, 60)
	if len(seconds) == 1 && seconds[0] == 0 {
		if everyMinutes > 0 {
			return everyN(everyMinutes, "minute"), true
		}
		return "at " + numbered("minute", minutes), false
	}
	text = "at " + numbered("second", seconds)
	if everySeconds > 0 {
		text = everyN(everySeconds, "second")
	}
	switch {
	case everyMinutes == 1 && everySeconds > 0:
		return text, true
	case everyMinutes == 1:
		return text + " of every minute", true
	case everyMinutes > 0:
		return text + " of every " + ordinal(everyMinutes) + " minute", true
	}
	return text + " of " + numbered("minute", minutes), false
}

func pastTheHour(minute, second int) string {
	switch {
	case second == 0:
		return quantity(minute, "minute")
	case minute == 0:
		return quantity(second, "second")
	}
	return quantity(minute, "minute") + " and " + quantity(second, "second")
}

func clockText(h, m, s int, withSeconds bool) string {
	if withSeconds {
		return fmt.Sprintf("%02d:%02d:%02d", h, m, s)
	}
	return fmt.Sprintf("%02d:%02d", h, m)
}
