// Package spantext reads durations, and writes them for people.
package spantext

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/intervalok/intervalok/internal/span"
)

var errNotDuration = errors.New("must be a duration with a unit (ns, us, ms, s, m, h or d), such as 500ms, 1h30m or 3d")

// Parse is time.ParseDuration in any letter case, for text that may start with days of 24
// hours: "1d12h". Its error says what would be right, and leaves it to the caller to name the value.
func Parse(text string) (time.Duration, error) {
	const number = "0123456789."
	text = strings.ToLower(strings.TrimSpace(text))
	signed, rest, hasDays := strings.Cut(text, "d")
	unsigned := strings.TrimPrefix(signed, "-")
	days := strings.TrimPrefix(unsigned, "+")
	if hasDays && days != "" && strings.Trim(days, number) == "" && (rest == "" || strings.Contains(number, rest[:1])) {
		// Package time does the sums, and minds overflow.
		text = strings.TrimSuffix(signed, unsigned) + strings.Repeat(days+"h", 24) + rest
	}
	d, err := time.ParseDuration(text)
	if err != nil {
		return 0, errNotDuration
	}
	return d, nil
}

// ExactWithDays is Exact, but writes whole days as "3d".
func ExactWithDays(d time.Duration) string {
	if d > 0 && d%span.Day == 0 {
		return strconv.Itoa(int(d/span.Day)) + "d"
	}
	return Exact(d)
}

// Exact writes d as Duration.String does, less the trailing zero units: "1m".
func Exact(d time.Duration) string {
	s := d.String()
	if strings.HasSuffix(s, "m0s") {
		s = s[:len(s)-2]
	}
	if strings.HasSuffix(s, "h0m") {
		s = s[:len(s)-2]
	}
	return s
}

// Rough writes d for a message, without the digits that jitter makes up.
func Rough(d time.Duration) string {
	switch {
	case d > span.Max-time.Second:
		return "over 292 years"
	case d >= time.Minute:
		d = d.Round(time.Second)
	case d >= 10*time.Millisecond:
		d = d.Round(time.Millisecond)
	case d >= 10*time.Microsecond:
		d = d.Round(time.Microsecond)
	}
	return Exact(d)
}
