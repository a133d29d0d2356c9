package retry

import (
	"context"
	"fmt"
	"time"

	"github.com/intervalok/intervalok/internal/span"
)

// A loop doesn't wait for an attempt that would come after its time limit. For Do, that is
// the end. But a poll is there to use its time: with 60 s in all, and a delay of 28 s drawn at
// 35 s, it would miss something that is ready at 45 s. So Wait cuts that one delay short, and
// asks a last time at 59.9 s, or earlier if its attempts have been slow.

// A poll is what Wait knows of its attempts.
type poll struct {
	slowest   time.Duration // of the attempts so far
	shortened bool          // a delay has been, since any progress
}

// fit returns the delay to wait, or the limit that it would pass. hint is the least it may be.
func (l *loop) fit(ctx context.Context, delay, hint time.Duration) (time.Duration, error) {
	if err := contextError(ctx); err != nil {
		return 0, err
	}
	untilDeadline, untilLimit := span.Max, span.Max
	deadline, hasDeadline := ctx.Deadline()
	if hasDeadline { // It may be on either clock, so it counts as passed only if both say so.
		untilDeadline = max(time.Until(deadline), deadline.Sub(l.timeSource().Now()))
	}
	if l.maxElapsed > 0 {
		untilLimit = l.maxElapsed - (l.elapsed() - l.progressAt)
	}
	// A deadline also ends an attempt that starts just before it.
	if tooLate := hasDeadline && delay >= untilDeadline-l.slowest || delay > untilLimit; tooLate && l.polling && !l.shortened {
		if short := l.lastDelay(min(untilDeadline, untilLimit)); short > 0 && short >= hint && short < delay {
			l.shortened = true
			return short, nil
		}
	}
	switch {
	case hasDeadline && delay >= untilDeadline:
		return 0, fmt.Errorf("the next delay, %s, would pass the context's deadline: %w", span.Rough(delay), context.DeadlineExceeded)
	case delay > untilLimit:
		return 0, ErrMaxElapsedTime
	}
	return delay, nil
}

// lastDelay returns the delay that leaves an attempt a quarter more time than the slowest took,
// and a little for a timer that is late. It is negative if not even that much time is left.
func (l *loop) lastDelay(left time.Duration) time.Duration {
	spare := min(100*time.Millisecond, l.elapsed()/10+left/10)
	return left - l.slowest - l.slowest/4 - spare
}
