package sleep_test

import (
	"testing"
	"time"

	"github.com/intervalok/intervalok/internal/sleep"
)

// steppingClock moves by step during its first wait, unseen by the timer.
type steppingClock struct {
	now  time.Time
	step time.Duration
}

func (c *steppingClock) Now() time.Time { return c.now }

func (c *steppingClock) After(d time.Duration) <-chan time.Time {
	c.now, c.step = c.now.Add(d+c.step), 0
	rung := make(chan time.Time, 1)
	rung <- c.now
	return rung
}

func TestUntilFollowsTheWallClock(t *testing.T) {
	start := time.Unix(1e9, 0)
	for step, want := range map[time.Duration]time.Duration{-time.Hour: time.Hour, 5 * time.Hour: 5*time.Hour + 30*time.Second} {
		c := &steppingClock{start, step}
		if err := sleep.Until(t.Context(), c, start.Add(time.Hour)); err != nil || c.now.Sub(start) != want {
			t.Errorf("after a step of %v: woke at %v, %v", step, c.now.Sub(start), err)
		}
	}
}
