// Package sleep waits on a clock until a context ends.
package sleep

import (
	"context"
	"time"
)

// WallCheck is the longest that a wait for a wall-clock time may trust a
// timer: timers stand still during suspend and ignore clock steps.
const WallCheck = 30 * time.Second

// System is the system's clock, as a retry.Clock.
type System struct{}

// Now is time.Now.
func (System) Now() time.Time { return time.Now() }

// After is time.After.
func (System) After(d time.Duration) <-chan time.Time { return time.After(d) }

// Until waits for a time on the wall clock, or until ctx ends, and returns ctx's error.
func Until(ctx context.Context, target time.Time, clock func() time.Time) error {
	for {
		left := target.Round(0).Sub(clock())
		if err := Nap(ctx, left); err != nil || left <= 0 {
			return err
		}
	}
}

// Nap sleeps for d, or until it is time to look at the wall clock again.
func Nap(ctx context.Context, d time.Duration) error { return For(ctx, time.After, min(d, WallCheck)) }

// For waits for d on a clock's After, or until ctx ends, and returns ctx's error.
func For(ctx context.Context, after func(time.Duration) <-chan time.Time, d time.Duration) error {
	if d <= 0 || ctx.Err() != nil {
		return ctx.Err()
	}
	select {
	case <-after(d):
	case <-ctx.Done():
	}
	return ctx.Err()
}
