// Jobs does what a typical robfig/cron program does. It runs several jobs, survives a panic
// in one, skips a run while the last is still going, adds and removes jobs as it runs, and
// lets running jobs finish when it stops. It stops on Ctrl-C, or after four seconds.
package main

import (
	"context"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/intervalok/intervalok/cron"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, 4*time.Second)
	defer cancel()

	s := &scheduler{ctx: ctx, drain: 30 * time.Second}
	everySecond := cron.MustParse("* * * * * *")
	s.add("slow", everySecond, slow)
	removeBroken := s.add("broken", everySecond, func(context.Context) error { panic("out of range") })

	select {
	case <-time.After(1500 * time.Millisecond):
		removeBroken()
		s.add("ping", everySecond, func(context.Context) error { slog.Info("pong"); return nil })
	case <-ctx.Done():
	}
	s.wait()
}

// slow stands in for work that takes longer than the time between its slots.
func slow(ctx context.Context) error {
	select {
	case <-time.After(1500 * time.Millisecond):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
