package english

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/intervalok/intervalok/internal/localtime/civil"
)

const (
	longestList = 6 // of times
	mostWindows = 3 // phrases of the form "from ... through ..."
)

// Times describes the times of day that have one of the hours, one of the
// minutes and one of the seconds. If it simply names them, listed is that list,
// as in "09:00 and 17:00".
//
// A stretch may run on through midnight only with everyDay, as otherwise the
// morning after the last day would seem to be included. A phrase that ends in
// a comma needs that comma before more text, and none otherwise.
func Times(hours, minutes, seconds uint64, everyDay bool) (text, listed string) {
	t := times{hours: civil.Members(hours), minutes: civil.Members(minutes), seconds: civil.Members(seconds)}
	for _, m := range t.minutes {
		for _, s := range t.seconds {
			t.inHour = append(t.inHour, 60*m+s)
		}
	}
	t.runs = Stretches(t.hours, 0)
	if everyDay {
		t.runs = Stretches(t.hours, 24)
	}
	if text, ok := t.hourly(); ok {
		return text, ""
	}
	if len(t.inHour)*len(t.hours) <= longestList {
		var all []string
		for _, h := range t.hours {
			for _, second := range t.inHour {
				all = append(all, t.clock(h, second))
			}
		}
		return "at " + List(all), List(all)
	}
	if text, ok := t.steady(); ok {
		return text, ""
	}
	return t.byField(), ""
}

type times struct {
	hours, minutes, seconds []int
	inHour                  []int   // the seconds into an hour
	runs                    [][]int // of neighbouring hours
}

func (t *times) clock(hour, second int) string {
	if len(t.seconds) > 1 || t.seconds[0] != 0 {
		return fmt.Sprintf("%02d:%02d:%02d", hour, second/60, second%60)
	}
	return fmt.Sprintf("%02d:%02d", hour, second/60)
}

// windows names each run of hours by its first and last time.
func (t *times) windows(runs [][]int) string {
	var parts []string
	for _, r := range runs {
		first, last := t.clock(r[0], t.inHour[0]), t.clock(r[len(r)-1], t.inHour[len(t.inHour)-1])
		if first == last {
			parts = append(parts, "at "+first)
		} else {
			parts = append(parts, "from "+first+" through "+last)
		}
	}
	return List(parts)
}

// hourly describes one time an hour, if the hours are too many to list and have a pattern.
func (t *times) hourly() (string, bool) {
	step := Step(t.hours)
	switch {
	case len(t.inHour) > 1 || len(t.hours) <= 3:
		return "", false
	case t.inHour[0] == 0 && t.hours[0] == 0 && step*len(t.hours) == 24:
		return Every(step, "hour"), true
	case len(t.hours) == 24:
		return "at " + inSeconds(t.inHour[0]) + " past every hour", true
	case step > 0:
		return Every(step, "hour") + " " + t.windows([][]int{t.hours}), true
	case len(t.runs) == 1 || len(t.runs) <= mostWindows && len(t.hours) > longestList && len(t.runs[0]) > 1:
		return "every hour " + t.windows(t.runs), true
	}
	return "", false
}

// steady describes times that are evenly spaced within an hour.
func (t *times) steady() (string, bool) {
	step, first := Step(t.inHour), t.inHour[0]
	if step == 0 || len(t.inHour) == 2 && first != 0 && len(t.runs) != 1 {
		return "", false
	}
	text := EveryDuration(time.Duration(step) * time.Second)
	switch unbroken := step*len(t.inHour) == 3600; {
	case !unbroken && len(t.inHour) > 2 && len(t.hours) <= mostWindows:
		return text + " " + t.windows(slices.Collect(slices.Chunk(t.hours, 1))), true
	case !unbroken || len(t.inHour) == 2 && first != 0 && len(t.hours) == 24:
		return "", false
	case len(t.hours) < 24 && len(t.runs) <= mostWindows:
		return text + " " + t.windows(t.runs), true
	case first != 0 && step == 60:
		return "", false
	case first != 0 && step < 60:
		text += ", starting at " + inSeconds(first) + " past the minute,"
	case first != 0:
		text += ", starting at " + inSeconds(first) + " past the hour,"
	}
	if len(t.hours) < 24 {
		text += " in " + t.hourNames()
	}
	return text, true
}

// byField names the seconds, the minutes and the hours in turn.
func (t *times) byField() string {
	text := within("minute", t.minutes)
	if len(t.seconds) > 1 || t.seconds[0] != 0 {
		text = within("second", t.seconds) + " of " + minuteNames(t.minutes)
	}
	wholeHours := len(t.minutes) == 60
	switch {
	case len(t.hours) == 24 && wholeHours:
		return text
	case len(t.hours) == 24:
		return text + " of every hour"
	case wholeHours && len(t.runs) <= mostWindows:
		return text + " " + t.windows(t.runs)
	case len(t.runs) == 1 && len(t.hours) > 2:
		return text + " of every hour " + t.windows(t.runs)
	}
	return text + " in " + t.hourNames()
}

// within returns "every 10 seconds", "every 7 minutes from minute 0 through 56"
// or "at minutes 5 and 35".
func within(unit string, values []int) string {
	switch step := Step(values); {
	case values[0] == 0 && step*len(values) == 60:
		return Every(step, unit)
	case step > 1 && len(values) > 4:
		return fmt.Sprintf("%s from %s %d through %d", Every(step, unit), unit, values[0], values[len(values)-1])
	}
	return "at " + Numbered(unit, values)
}

func minuteNames(minutes []int) string {
	switch step := Step(minutes); {
	case len(minutes) == 60:
		return "every minute"
	case minutes[0] == 0 && step*len(minutes) == 60 && len(minutes) > 4:
		return "every " + Ordinal(step) + " minute"
	}
	if text, ok := Spaced("minute", minutes, strconv.Itoa); ok {
		return text
	}
	return Numbered("minute", minutes)
}

func (t *times) hourNames() string {
	start := func(h int) string { return fmt.Sprintf("%02d:00", h) }
	if text, ok := Spaced("hour", t.hours, start); ok {
		return text
	}
	if len(t.hours) == 1 {
		return "the hour starting at " + start(t.hours[0])
	}
	return "the hours starting at " + Values(t.hours, 0, start)
}

// inSeconds is Elapsed for a positive number of seconds.
func inSeconds(n int) string { return Elapsed(time.Duration(n) * time.Second) }
