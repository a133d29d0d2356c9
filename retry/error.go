package retry

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/intervalok/intervalok/internal/attempt"
)

// The causes for which a loop gives up, besides its context's error.
var (
	ErrPermanent         = errors.New("the error is permanent")
	ErrExhausted         = attempt.ErrExhausted
	ErrMaxElapsedTime    = errors.New("the next attempt would pass the limit on elapsed time")
	ErrBudget            = errors.New("the retry budget is spent")
	ErrRetryAfterTooLong = attempt.ErrHintTooLong
)

// An Error says why a loop gave up, and what last failed. [errors.Is] and
// [errors.As] match either.
type Error struct {
	LastErr  error // the last error that an attempt returned; nil if none did
	Cause    error // one of this package's Err values, or the context's error
	Attempts int
	Elapsed  time.Duration

	notTemporary bool // the Cause is ErrPermanent only because a Config wants a temporary error
}

// Error reads like "retry: stopped after 3 attempts (no attempts left): EOF".
func (e *Error) Error() string {
	attempts := "attempts"
	if e.Attempts == 1 {
		attempts = "attempt"
	}
	cause := fmt.Sprint(e.Cause)
	if e.notTemporary {
		cause = "the Config retries only temporary errors: mark this one as transient, or set its Policy to all"
	}
	text := fmt.Sprintf("retry: stopped after %d %s (%s)", e.Attempts, attempts, cause)
	if e.LastErr != nil {
		text += ": " + e.LastErr.Error()
	}
	return text
}

// Unwrap returns LastErr and Cause.
func (e *Error) Unwrap() []error {
	return slices.DeleteFunc([]error{e.LastErr, e.Cause}, func(err error) bool { return err == nil })
}
