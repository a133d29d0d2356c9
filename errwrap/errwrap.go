// Package errwrap attaches to an error the time until the next try. Reach for
// it when a caller or a log should know when failed work runs again.
package errwrap

import (
	"fmt"
	"log/slog"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/internal/seek"
	"github.com/intervalok/intervalok/internal/span"
	"github.com/intervalok/intervalok/internal/span/spantext"
)

// An Error is an error with a snapshot of the series that times its retry.
// It reads like "connection refused (attempt 3, retry in 1.2s)".
type Error struct {
	Err      error
	Attempt  int           // failures so far; 0 if they aren't counted
	Interval time.Duration // the delay before the retry, or [intervalok.Never]
	RetryAt  time.Time     // zero if no retry is due

	orLater bool // the search gave up at RetryAt
}

// WrapError returns err as an [*Error] that holds the next occurrence of s
// after ref, or nil if err is nil. Of a backoff in s that is the retry,
// and never the failure itself. A series counts no attempts; a
// BackoffInterval's own WrapError method fills them in.
//
// If the search gives up, as with [intervalok.ErrTooCostly], the error has the time
// that it got to, and reads like "retry in 278h or later".
func WrapError(err error, s intervalok.Series, ref time.Time) error {
	if err == nil {
		return nil
	}
	e := &Error{Err: err, Interval: intervalok.Never}
	if a := seek.Advance(seek.WorkOf(s).Slots, seek.Beyond(ref, seek.Forward)); !a.At.Ended() {
		e.RetryAt, e.orLater = a.At.In(ref.Location()), !a.Found
		e.Interval = span.Between(ref, e.RetryAt)
	}
	return e
}

// Error returns Err's message, followed by the attempt and the rounded delay.
func (e *Error) Error() string {
	retry := "no retry"
	if e.Interval != intervalok.Never {
		retry = "retry in " + spantext.Rough(e.Interval)
	}
	if e.orLater {
		retry += " or later"
	}
	if e.Attempt > 0 {
		return fmt.Sprintf("%v (attempt %d, %s)", e.Err, e.Attempt, retry)
	}
	return fmt.Sprintf("%v (%s)", e.Err, retry)
}

// Unwrap returns Err.
func (e *Error) Unwrap() error { return e.Err }

// LogValue logs e as a group: error, attempt and, where there is a retry,
// interval and retry_at.
func (e *Error) LogValue() slog.Value {
	attrs := []slog.Attr{slog.String("error", fmt.Sprint(e.Err)), slog.Int("attempt", e.Attempt)}
	if e.Interval != intervalok.Never {
		attrs = append(attrs, slog.Duration("interval", e.Interval))
	}
	if !e.RetryAt.IsZero() {
		attrs = append(attrs, slog.Time("retry_at", e.RetryAt))
	}
	return slog.GroupValue(attrs...)
}
