package intervalok

import (
	"context"
	"errors"
	"time"

	"github.com/intervalok/intervalok/internal/seek"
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
	searcher, q := seek.Of(s), seek.Beyond(clock(), seek.Forward)
	for {
		a := seek.Find(searcher, q)
		if a.At.Ended() {
			return time.Time{}, ErrNoNext
		}
		target := a.At.In(q.Zone)
		if !a.Found {
			target = span.Later(target, clock().Round(0).Add(seek.Pause))
		}
		if err := sleep.Until(ctx, target, clock); err != nil {
			return time.Time{}, err
		}
		if a.Found {
			return target, nil
		}
		q.From = a.At // the search gave up, and goes on from there
	}
}
