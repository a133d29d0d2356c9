// Package sleep waits on a clock until a context ends.
package sleep

import (
	"context"
	"time"
)

// WallCheck is the longest that a wait for a wall-clock time may trust a
// timer: timers stand still during suspend and ignore clock steps.
const WallCheck = 30 * time.Second

// A Clock is a user's source of time. Here, nil stands for the system's.
type Clock interface {
	Now() time.Time
	After(d time.Duration) <-chan time.Time
}

// Now reads c.
func Now(c Clock) time.Time {
	if c == nil {
		return time.Now()
	}
	return c.Now()
}

// For waits on c for d, or until ctx ends, and returns ctx's error.
func For(ctx context.Context, c Clock, d time.Duration) error {
	if d <= 0 || ctx.Err() != nil {
		return ctx.Err()
	}
	var rung <-chan time.Time
	if c == nil {
		timer := time.NewTimer(d)
		defer timer.Stop()
		rung = timer.C
	} else {
		rung = c.After(d)
	}
	select {
	case <-rung:
	case <-ctx.Done():
	}
	return ctx.Err()
}

// Until waits until c's wall clock shows target, and returns ctx's error.
func Until(ctx context.Context, c Clock, target time.Time) error {
	for {
		left := target.Round(0).Sub(Now(c))
		if err := For(ctx, c, min(left, WallCheck)); err != nil || left <= 0 {
			return err
		}
	}
}
