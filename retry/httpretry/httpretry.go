// Package httpretry tells package retry which HTTP responses are worth another
// try. Reach for it inside an operation that makes a request.
package httpretry

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/intervalok/intervalok/internal/span"
	"github.com/intervalok/intervalok/retry"
)

// A StatusError is a response with a status of 400 or above.
type StatusError struct {
	StatusCode int
}

// Error reads like "HTTP 503 Service Unavailable".
func (e *StatusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("HTTP %d %s", e.StatusCode, http.StatusText(e.StatusCode)))
}

// Check returns nil for a status below 400, and otherwise an error that holds
// a [*StatusError]. 408, 429 and any 5xx but 501 are transient, and carry their
// Retry-After as a hint. The rest are permanent.
//
// Check leaves the body to the caller, and doesn't know whether the request is
// safe to repeat.
func Check(resp *http.Response) error {
	code := resp.StatusCode
	if code < http.StatusBadRequest {
		return nil
	}
	err := &StatusError{code}
	if code != http.StatusRequestTimeout && code != http.StatusTooManyRequests && (code/100 != 5 || code == http.StatusNotImplemented) {
		return retry.Permanent(err)
	}
	if d, ok := retryAfter(resp.Header); ok {
		return retry.After(err, d)
	}
	return retry.MarkTransient(err)
}

func retryAfter(h http.Header) (time.Duration, bool) {
	value := strings.TrimSpace(h.Get("Retry-After"))
	if seconds, err := strconv.ParseUint(value, 10, 64); err == nil || errors.Is(err, strconv.ErrRange) {
		return span.Times(time.Second, seconds), true
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0, false
	}
	// The date is by the server's clock, so measure from that where it is known.
	if sent, err := http.ParseTime(h.Get("Date")); err == nil {
		return until.Sub(sent), true
	}
	return time.Until(until), true
}
