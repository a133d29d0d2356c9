package intervalok

import (
	"context"
	"errors"
	"time"

	"github.com/intervalok/intervalok/internal/sleep"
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
	return waitAfter(ctx, s, time.Now())
}

func waitAfter(ctx context.Context, s Series, ref time.Time) (time.Time, error) {
	target, ok := Next(s, ref)
	if !ok {
		return time.Time{}, ErrNoNext
	}
	if err := sleep.Until(ctx, nil, target); err != nil {
		return time.Time{}, err
	}
	return target, nil
}

// Tick delivers the occurrences of s as they come, each at most once. It holds
// one for a slow receiver, and drops those that pass in the meantime. The
// channel closes when ctx or the series ends; end ctx to release its goroutine.
func Tick(ctx context.Context, s Series) <-chan time.Time {
	ticks := make(chan time.Time)
	ref := time.Now()
	go func() {
		defer close(ticks)
		for {
			slot, err := waitAfter(ctx, s, ref)
			if err != nil {
				return
			}
			select {
			case ticks <- slot:
			case <-ctx.Done():
				return
			}
			if ref = time.Now(); ref.Before(slot) {
				ref = slot // the clock was stepped back
			}
		}
	}()
	return ticks
}
