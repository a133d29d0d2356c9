// Package httpretry retries HTTP requests. For most programs this is all:
//
//	client := &http.Client{Transport: &httpretry.Transport{}}
//
// For an API with rules of its own, set [Transport.Decide].
// Reach for [Check] inside an operation of your own for package [retry], when
// reading the body should be retried too.
package httpretry

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/intervalok/intervalok/retry"
)

// A StatusError is a response with a status of 400 or above, or one that
// [Transport.Decide] said to retry.
type StatusError struct {
	StatusCode int
}

// Error reads like "HTTP 503 Service Unavailable".
func (e *StatusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("HTTP %d %s", e.StatusCode, http.StatusText(e.StatusCode)))
}

// Check returns nil for a status below 400, and otherwise an error that holds
// a [*StatusError]. These are transient: 408, 429, all from 500 up but 501, and
// a 403 or 413 that has a Retry-After. The rest are permanent.
//
// A transient error carries the server's hint, as from [retry.After]. That is
// Retry-After, or else Retry-After-Ms, or else the reset of a rate limit that is
// spent: X-RateLimit-Reset, RateLimit-Reset or the IETF's RateLimit field.
//
// Check leaves the body to the caller, and doesn't know whether the request is
// safe to repeat.
func Check(resp *http.Response) error {
	code := resp.StatusCode
	if code < http.StatusBadRequest {
		return nil
	}
	err := &StatusError{code}
	transient := code == http.StatusRequestTimeout || code == http.StatusTooManyRequests ||
		code >= http.StatusInternalServerError && code != http.StatusNotImplemented
	if code == http.StatusForbidden || code == http.StatusRequestEntityTooLarge {
		_, transient = retryAfter(resp.Header)
	}
	if !transient {
		return retry.Permanent(err)
	}
	if d, ok := hint(resp); ok {
		return retry.After(err, d)
	}
	return retry.MarkTransient(err)
}
