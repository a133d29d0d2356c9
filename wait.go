package intervalok

import (
	"context"
	"errors"
	"time"

	"github.com/intervalok/intervalok/internal/facet"
	"github.com/intervalok/intervalok/internal/sleep"
	"github.com/intervalok/intervalok/internal/span"
)

// ErrNoNext reports that there is nothing left to wait for.
var ErrNoNext = errors.New("intervalok: the series has no next occurrence")

// Wait sleeps until the next occurrence of s, and returns it. It returns
// ctx's error if ctx ends first, and [ErrNoNext] at once if there is none.
//
// Wait fixes its target once and never returns before it. It looks at the wall
// clock at least every 30 seconds, so a suspend or a clock step delays it by
// no more than that.
func Wait(ctx context.Context, s Series) (time.Time, error) {
	return wait(ctx, s, time.Now)
}

func wait(ctx context.Context, s Series, clock func() time.Time) (time.Time, error) {
	target, ok := Next(s, clock())
	if !ok {
		return time.Time{}, ErrNoNext
	}
	for {
		left := target.Sub(clock())
		if err := nap(ctx, left); err != nil {
			return time.Time{}, err
		}
		if left <= 0 {
			return target, nil
		}
	}
}

// nap sleeps for d, or until it is time to look at the wall clock again.
func nap(ctx context.Context, d time.Duration) error {
	return sleep.For(ctx, time.After, min(d, sleep.WallCheck))
}

// Tick delivers the occurrences of s as they come, each at most once. It holds
// one for a slow receiver, and drops those that pass in the meantime. The
// channel closes when ctx or the series ends; end ctx to release its goroutine.
//
// Tick asks s again at least every 30 seconds, so it follows a series that
// changes. Of a backoff in s it delivers the retry, and never the failure. A
// receiver that is still busy when the retry comes round again isn't owed
// another, so that tick isn't held.
func Tick(ctx context.Context, s Series) <-chan time.Time {
	return tick(ctx, s, time.Now)
}

func tick(ctx context.Context, s Series, clock func() time.Time) <-chan time.Time {
	ticks := make(chan time.Time)
	ref := clock().Round(0) // nothing up to here is left to deliver
	go func() {
		defer close(ticks)
		looked := ref          // the latest look at s
		var answered time.Time // the last failure that a tick has followed
		for ctx.Err() == nil {
			now, work := clock().Round(0), facet.WorkOf(s)
			slot, ok := Next(work.Slots, ref)
			switch {
			case !ok:
				return
			case !slot.After(looked): // s has gained it after its time
				ref = looked
				continue
			case slot.After(now):
				looked = span.Later(looked, now)
				_ = nap(ctx, slot.Sub(now)) // the loop sees ctx's error
				continue
			case !answered.IsZero() && work.FailedAt.Equal(answered) && !occursAt(work.Scheduled, slot):
				select {
				case ticks <- slot:
				default:
				}
			default:
				select {
				case ticks <- slot:
				case <-ctx.Done():
				}
			}
			answered, ref = work.FailedAt, span.Later(slot, clock().Round(0)) // the clock may have been stepped back
		}
	}()
	return ticks
}
