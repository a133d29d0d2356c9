package attempt

import (
	"cmp"
	"errors"
	"time"

	"github.com/intervalok/intervalok/internal/span/draw"
)

// Do, Wait and a plan all decide here what follows a failure that is worth retrying.
//
// Two counts are kept apart: the failures, which the limit applies to, and the position on
// the curve, which gives the delay. Take "none base=1s reset-after=1m" and a limit of 4:
//
//	the attempt                    failures  position  wait
//	fails                          1         1         1s
//	fails                          2         2         2s
//	fails after two minutes        3         1         1s    reset-after restarts the curve
//	fails, but has made progress   0         0         1s    and progress restarts both
//	fails                          1         1         1s

// The causes for stopping that a Streak knows. Package retry exports them.
var (
	ErrExhausted   = errors.New("no attempts left")
	ErrHintTooLong = errors.New("the server asked for too long a wait")
)

// A Position is a backoff.State, which this package can't import.
type Position struct {
	Attempt  int
	Interval time.Duration // the last wait, with any hint
	FailedAt time.Time
}

// A Streak is the failures since the start, or since the last progress.
type Streak struct {
	Failures int
	Position
}

// Limits are those of one loop.
type Limits struct {
	Attempts int           // negative for no limit; 0 for the default
	Hint     time.Duration // the longest to wait out; 0 for the default
}

// Exhausted reports whether so many failures leave no attempt.
func (l Limits) Exhausted(failures int) bool {
	return l.Attempts >= 0 && failures >= cmp.Or(l.Attempts, DefaultLimit)
}

// Honoured returns how much of a hint is waited out. One that is no longer than the
// loop's own delay costs nothing, whatever the limit.
func (l Limits) Honoured(hint, delay time.Duration) time.Duration {
	if limit := cmp.Or(l.Hint, time.Hour); hint > max(limit, delay) {
		return limit
	}
	return hint
}

// Fail records a failure, given its marks. It returns why there will be no retry, or else
// leaves the wait in Interval. advance returns the position that follows another on the curve.
func (s *Streak) Fail(progress bool, hint time.Duration, limits Limits, advance func(Position) Position) error {
	if progress {
		*s = Streak{}
	} else {
		s.Failures = After(s.Failures)
	}
	if limits.Exhausted(s.Failures) {
		return ErrExhausted
	}
	s.Position = advance(s.Position)
	if progress {
		s.Attempt = 0
	}
	if limits.Honoured(hint, s.Interval) < hint {
		return ErrHintTooLong
	}
	s.Interval = draw.AtLeast(s.Interval, hint)
	return nil
}

// Ended wraps an error that leaves a loop, so that its mark of progress means nothing to the next.
type Ended struct{ Err error }

func (e *Ended) Error() string { return e.Err.Error() }
func (e *Ended) Unwrap() error { return e.Err }
