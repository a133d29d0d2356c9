package english

import (
	"fmt"
	"slices"
	"strings"

	"github.com/intervalok/intervalok/internal/civil"
)

// Times describes the times of day of a calendar. It also reports whether it simply listed the times of day.
func Times(c *civil.Calendar) (text string, listed bool) {
	const longestList = 6
	seconds, minutes, hours := civil.Members(c.Second), civil.Members(c.Minute), civil.Members(c.Hour)
	perHour := len(seconds) * len(minutes)
	var times []string
	if perHour == 1 || perHour*len(hours) <= longestList {
		for _, h := range hours {
			for _, m := range minutes {
				for _, s := range seconds {
					times = append(times, clockText(h, m, s, c.Second != 1))
				}
			}
		}
	}
	step, runs := Step(hours), Stretches(hours, 24)
	switch {
	case perHour == 1 && minutes[0] == 0 && seconds[0] == 0 && Cadence(hours, 24) > 0 && len(hours) > 3:
		return Every(step, "hour"), false
	case perHour == 1 && c.Hour == civil.AllHours:
		return "at " + pastTheHour(minutes[0], seconds[0]) + " past every hour", false
	case perHour == 1 && step > 0 && len(hours) > 3:
		return Every(step, "hour") + " from " + times[0] + " through " + times[len(times)-1], false
	case perHour == 1 && len(hours) > 3 && len(runs) == 1: // through midnight
		r := runs[0]
		return "every hour from " + times[slices.Index(hours, r[0])] + " through " + times[r[len(r)-1]], false
	case times != nil:
		return "at " + List(times), true
	}

	text, repeats := describeWithinHour(seconds, minutes)
	if !repeats {
		text += " of every hour"
	}
	if c.Hour == civil.AllHours {
		return text, false
	}
	// Name each stretch of hours by its first and last time.
	var windows []string
	for _, r := range runs {
		first := clockText(r[0], minutes[0], seconds[0], c.Second != 1)
		last := clockText(r[len(r)-1], minutes[len(minutes)-1], seconds[len(seconds)-1], c.Second != 1)
		windows = append(windows, "from "+first+" through "+last)
	}
	if len(windows) <= 3 {
		return text + " " + List(windows), false
	}
	starts := Values(hours, 24, func(h int) string { return clockText(h, 0, 0, false) })
	return strings.TrimSuffix(text, " of every hour") + " in the hours starting at " + starts, false
}

// describeWithinHour also reports whether its phrase has the form "every ...".
func describeWithinHour(seconds, minutes []int) (text string, repeats bool) {
	everySeconds, everyMinutes := Cadence(seconds, 60), Cadence(minutes, 60)
	if len(seconds) == 1 && seconds[0] == 0 {
		if everyMinutes > 0 {
			return Every(everyMinutes, "minute"), true
		}
		return "at " + Numbered("minute", minutes), false
	}
	text = "at " + Numbered("second", seconds)
	if everySeconds > 0 {
		text = Every(everySeconds, "second")
	}
	switch {
	case everyMinutes == 1 && everySeconds > 0:
		return text, true
	case everyMinutes == 1:
		return text + " of every minute", true
	case everyMinutes > 0:
		return text + " of every " + Ordinal(everyMinutes) + " minute", true
	}
	return text + " of " + Numbered("minute", minutes), false
}

func pastTheHour(minute, second int) string {
	switch {
	case second == 0:
		return Quantity(minute, "minute")
	case minute == 0:
		return Quantity(second, "second")
	}
	return Quantity(minute, "minute") + " and " + Quantity(second, "second")
}

func clockText(h, m, s int, withSeconds bool) string {
	if withSeconds {
		return fmt.Sprintf("%02d:%02d:%02d", h, m, s)
	}
	return fmt.Sprintf("%02d:%02d", h, m)
}
