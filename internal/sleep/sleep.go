// Package sleep waits on a clock until a context ends.
package sleep

import (
	"context"
	"time"
)

// WallCheck is the longest that a wait for a wall-clock time may trust a
// timer: timers stand still during suspend and ignore clock steps.
const WallCheck = 30 * time.Second

// Slack is how far two clocks may disagree before that counts as a step of one.
const Slack = time.Second

// A Clock is a retry.Clock.
type Clock interface {
	Now() time.Time
	After(d time.Duration) <-chan time.Time
}

// System is the system's Clock.
type System struct{}

// Now is time.Now.
func (System) Now() time.Time { return time.Now() }

// After is time.After.
func (System) After(d time.Duration) <-chan time.Time { return time.After(d) }

// Until waits for a time on the wall clock, or until ctx ends, and returns ctx's error.
func Until(ctx context.Context, clock Clock, target time.Time) error {
	for {
		left := target.Round(0).Sub(clock.Now())
		if err := For(ctx, clock.After, min(left, WallCheck)); err != nil || left <= 0 {
			return err
		}
	}
}

// Delay is Until, but if the clock is set back, the target moves back with it.
func Delay(ctx context.Context, clock Clock, target time.Time) error {
	for left := target.Sub(clock.Now()); left > 0 && ctx.Err() == nil; {
		d := min(left, WallCheck)
		_ = For(ctx, clock.After, d) // the loop sees ctx's error
		now := clock.Now().Round(0)
		if target.Sub(now) > left-d+Slack {
			target = now.Add(left - d)
		}
		left = target.Sub(now)
	}
	return ctx.Err()
}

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
