package httpretry

import (
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/intervalok/intervalok/internal/span"
)

// retryAfter returns the longest wait that the header asks for. A proxy may have
// repeated it, or joined its values with commas.
func retryAfter(h http.Header) (longest time.Duration, found bool) {
	for _, line := range h.Values("Retry-After") {
		for item := range strings.SplitSeq(dayName.ReplaceAllString(line, ""), ",") {
			if d, ok := wait(strings.TrimSpace(item), h); ok {
				longest, found = max(longest, d), true
			}
		}
	}
	return longest, found
}

var (
	// dayName matches what starts a date. It says nothing more, and its comma is not a list's.
	dayName = regexp.MustCompile(`(?i)\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s*`)
	seconds = regexp.MustCompile(`^\d+(\.\d*)?$`)
	utcName = regexp.MustCompile(`(?i) (GMT|UTC?|Z)$`)
)

func wait(item string, h http.Header) (time.Duration, bool) {
	if seconds.MatchString(item) {
		return duration(item, "s"), true
	}
	date, ok := parseDate(item)
	return until(date, h), ok
}

// duration reads a number that seconds matches.
func duration(number, unit string) time.Duration {
	d, err := time.ParseDuration(number + unit)
	if err != nil {
		return span.Max // all that can be wrong with it is its size
	}
	return d
}

// until measures from the server's clock where that is known, as t is by that clock.
func until(t time.Time, h http.Header) time.Duration {
	if sent, ok := parseDate(dayName.ReplaceAllString(h.Get("Date"), "")); ok {
		return t.Sub(sent)
	}
	return time.Until(t)
}

// parseDate reads HTTP's three forms of a date, less the day's name, and with
// UTC or an offset in place of GMT.
func parseDate(text string) (time.Time, bool) {
	text = utcName.ReplaceAllString(strings.TrimSpace(text), " +0000")
	for _, layout := range []string{"2 Jan 2006 15:04:05 -0700", "2 Jan 2006 15:04:05 -07:00", "02-Jan-06 15:04:05 -0700", "Jan _2 15:04:05 2006"} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}
