package retry

import (
	"context"
	"fmt"
	"time"

	"github.com/intervalok/intervalok/internal/span"
	"github.com/intervalok/intervalok/internal/span/draw"
	"github.com/intervalok/intervalok/internal/span/spantext"
)

// A loop doesn't wait for an attempt that would come after its time limit. For Do, that is
// the end. But a poll is there to use its time: with 60 s in all, and a delay of 28 s drawn at
// 35 s, it would miss something that is ready at 45 s. So Wait cuts that one delay short, and
// asks a last time at 59.9 s, or earlier if its attempts have been slow.
//
// If one attempt has taken 10 s, a regular one at 55 s may not finish, so Wait asks early, at
// 47.4 s. But the regular one may well be quick, and must lose nothing by that. So the early
// attempt is an extra: it draws no delay, costs no token, and gives way at 55 s if it is still
// running. Under a limit on attempts it would take another's place, and isn't made.

// A poll is what Wait knows of its attempts.
type poll struct {
	quickest, slowest time.Duration // of the attempts so far
	shortened         bool          // a delay has been, since any progress
	regularAt         time.Duration // while an extra attempt is planned, the elapsed time at which the next is due
}

func (l *loop) tryPoll(ctx context.Context, work workFunc) (done, timedOut bool, err error) {
	began, own := l.elapsed(), ctx
	// There is no use in giving way to an attempt that even the quickest so far wouldn't finish.
	if lead := l.regularAt - began; l.regularAt > 0 && lead+l.quickest < l.untilDeadline(ctx) {
		var cancel context.CancelFunc
		own, cancel = context.WithTimeout(ctx, lead)
		defer cancel()
	}
	done, timedOut, err = attemptWithin(own, l.attemptTimeout, work)
	if gaveWay := own.Err() != nil && ctx.Err() == nil; gaveWay && err != nil {
		done, err = false, nil
	}
	took := l.elapsed() - began
	if l.attempts == 0 || took < l.quickest {
		l.quickest = took
	}
	l.slowest = max(l.slowest, took)
	return done, timedOut, err
}

// afterExtra returns what is left of the delay that an extra attempt was made in.
func (l *loop) afterExtra(ctx context.Context, hint time.Duration) (time.Duration, error) {
	left := max(l.regularAt-l.elapsed(), 0)
	l.regularAt = 0
	if l.limits().Honoured(hint, left) < hint {
		return 0, ErrRetryAfterTooLong
	}
	return l.fit(ctx, draw.AtLeast(left, hint), hint)
}

// fit returns the delay to wait, or the limit that it would pass. hint is the least it may be.
func (l *loop) fit(ctx context.Context, delay, hint time.Duration) (time.Duration, error) {
	if err := contextError(ctx); err != nil {
		return 0, err
	}
	untilDeadline, untilLimit := l.untilDeadline(ctx), span.Max
	hasDeadline := untilDeadline < span.Max
	if l.maxElapsed > 0 {
		untilLimit = l.maxElapsed - (l.elapsed() - l.progressAt)
	}
	var cause error
	switch {
	case hasDeadline && delay >= untilDeadline:
		cause = fmt.Errorf("the next delay, %s, would pass the context's deadline: %w", spantext.Rough(delay), context.DeadlineExceeded)
	case delay > untilLimit:
		cause = ErrMaxElapsedTime
	}
	extra := cause == nil && hasDeadline && delay >= untilDeadline-l.slowest && l.limits().Attempts == Unlimited
	if l.polling && !l.shortened && (cause != nil || extra) {
		if short := l.lastDelay(min(untilDeadline, untilLimit)); short > 0 && short >= hint && short < delay {
			l.shortened = true
			if extra {
				l.regularAt = l.elapsed() + delay
			}
			return short, nil
		}
	}
	if cause != nil {
		return 0, cause
	}
	return delay, nil
}

// untilDeadline returns the largest duration if ctx has no deadline. One may be on either
// clock, so it counts as passed only if both say so.
func (l *loop) untilDeadline(ctx context.Context) time.Duration {
	deadline, ok := ctx.Deadline()
	if !ok {
		return span.Max
	}
	return max(time.Until(deadline), deadline.Sub(l.timeSource().Now()))
}

// lastDelay returns the delay that leaves an attempt a quarter more time than the slowest took,
// and a little for a timer that is late. It is negative if not even that much time is left.
func (l *loop) lastDelay(left time.Duration) time.Duration {
	spare := min(100*time.Millisecond, l.elapsed()/10+left/10)
	return left - l.slowest - l.slowest/4 - spare
}
