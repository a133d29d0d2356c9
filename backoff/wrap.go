package backoff

import (
	"time"

	"github.com/intervalok/intervalok/errwrap"
)

// A loop may call WrapError before Next or after it, so WrapError has to work out whether its
// error is the failure that Next recorded last, or a new one. It is new if none is recorded, or
// if the last one has been wrapped already and its retry has come:
//
//	WrapError  none is recorded      draws 1s for attempt 1
//	Next       returns that 1s       (attempt 1 now counts as wrapped)
//	WrapError  no retry has come     says 1s for attempt 1 again
//	           a second passes
//	WrapError  the retry has come    draws 2s for attempt 2

// wrapping is what WrapError knows of the last failure and the next.
type wrapping struct {
	wrapped bool
	retried bool  // a follower has started an attempt since, as it does for a schedule that comes first
	drawn   State // what Next is to record, if WrapError has drawn it
}

// WrapError returns err as an [*errwrap.Error], with the number of the attempt that has just
// failed and the delay that follows it. It returns nil if err is nil.
//
// It records nothing, and may be called before Next or after it. If it comes first, it draws
// the delay that Next then returns. Keep to one order, and call it for every failure.
func (b *BackoffInterval) WrapError(err error) error {
	if err == nil {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.setUp()
	s, now := b.state, time.Now()
	if s.Attempt <= 0 || b.drawn.Attempt > 0 || b.wrapped && (b.retried || untilRetry(s, b.recorded, now) <= 0) {
		s, _ = b.following(now)
		b.drawn = s
	}
	b.wrapped = true
	return &errwrap.Error{Err: err, Attempt: s.Attempt, Interval: s.Interval, RetryAt: s.RetryAt()}
}
