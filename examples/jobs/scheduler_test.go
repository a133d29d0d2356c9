package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"github.com/intervalok/intervalok/cron"
)

func TestTheSchedulerBehavesAsRobfigs(t *testing.T) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	const second = time.Second
	for _, tt := range []struct {
		name               string
		takes, removeAfter time.Duration
		result             func() error
		want               string // when each run began and ended
	}{
		{"a failure isn't retried", 0, time.Hour, func() error { return errors.New("failed") }, "[60 60 120 120 180 180]"},
		{"a panic ends only its run", 0, time.Hour, func() error { panic("oh") }, "[60 60 120 120 180 180]"},
		{"a slot is skipped while the job runs, and a stop waits for it", 70 * second, time.Hour, func() error { return nil }, "[60 130 180 250]"},
		{"removing a job lets its run finish", 20 * second, 130 * second, func() error { return nil }, "[60 80 120 140]"},
		{"the drain has a limit", time.Hour, time.Hour, func() error { return nil }, "[60 290]"},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 200*second)
			defer cancel()
			s, start := &scheduler{ctx: ctx, drain: 90 * second}, time.Now()
			var seconds []float64
			remove := s.add("job", cron.MustParse("* * * * *"), func(ctx context.Context) error {
				seconds = append(seconds, time.Since(start).Seconds())
				select {
				case <-time.After(tt.takes):
				case <-ctx.Done():
				}
				seconds = append(seconds, time.Since(start).Seconds())
				return tt.result()
			})
			defer time.AfterFunc(tt.removeAfter, remove).Stop()
			s.wait()
			if got := fmt.Sprint(seconds); got != tt.want {
				t.Errorf("%s: got %s", tt.name, got)
			}
		})
	}
}
