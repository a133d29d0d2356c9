package httpretry

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// hint returns how long a response asks its client to wait.
func hint(resp *http.Response) (time.Duration, bool) {
	if d, ok := retryAfter(resp.Header); ok {
		return max(d, 0), true
	}
	if ms := strings.TrimSpace(resp.Header.Get("Retry-After-Ms")); seconds.MatchString(ms) {
		return duration(ms, "ms"), true
	}
	var longest time.Duration
	var found bool
	for _, l := range limits(resp.Header) {
		// A server that doesn't say how many requests remain says with a 429 that none does.
		remaining, err := strconv.ParseFloat(l.remaining, 64)
		spent := err == nil && remaining < 1 || l.remaining == "" && resp.StatusCode == http.StatusTooManyRequests
		if d, ok := untilReset(l.reset, resp.Header); ok && spent {
			longest, found = max(longest, d), true
		}
	}
	return longest, found
}

// A limit is the state of one rate limit, as text.
type limit struct{ remaining, reset string }

var quoted = regexp.MustCompile(`"(\\.|[^"\\])*"`)

func limits(h http.Header) (all []limit) {
	for _, prefix := range []string{"X-RateLimit-", "X-Rate-Limit-", "RateLimit-"} {
		// With several limits, each header is a list of them in the same order.
		remaining := append(strings.Split(strings.Join(h.Values(prefix+"Remaining"), ","), ","), "")
		for i, reset := range strings.Split(dayName.ReplaceAllString(strings.Join(h.Values(prefix+"Reset"), ","), ""), ",") {
			all = append(all, limit{strings.TrimSpace(remaining[min(i, len(remaining)-1)]), strings.TrimSpace(reset)})
		}
	}
	// The IETF's drafts have had two forms of their field. One is a list of named
	// limits, `"day";r=0;t=30`, and the other one limit, `limit=9, remaining=0, reset=30`.
	var single limit
	for item := range strings.SplitSeq(quoted.ReplaceAllString(strings.Join(h.Values("RateLimit"), ","), ""), ",") {
		var named limit
		fields := map[string]*string{"r": &named.remaining, "t": &named.reset, "remaining": &single.remaining, "reset": &single.reset}
		for pair := range strings.SplitSeq(item, ";") {
			key, value, _ := strings.Cut(pair, "=")
			if field := fields[strings.ToLower(strings.TrimSpace(key))]; field != nil {
				*field = strings.TrimSpace(value)
			}
		}
		all = append(all, named)
	}
	return append(all, single)
}

// untilReset reads seconds from now, a Unix time in seconds or milliseconds, or a
// date. No limit takes 28 years to reset, so the size of a number says which it is. The
// line lies before the year 2000, in which the clock of testing/synctest starts.
func untilReset(reset string, h http.Header) (time.Duration, bool) {
	const unixSeconds, unixMilliseconds, tooLarge = 9e8, 9e11, 1e15
	n, _ := strconv.ParseFloat(reset, 64)
	switch {
	case !seconds.MatchString(reset) || n < unixSeconds || n >= tooLarge:
		return wait(reset, h)
	case n < unixMilliseconds:
		n *= 1000
	}
	return until(time.UnixMilli(int64(n)), h), true
}
