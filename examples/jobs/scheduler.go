package main

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/schedule"
)

// A scheduler runs jobs as robfig/cron does with Recover and SkipIfStillRunning.
type scheduler struct {
	ctx     context.Context // all jobs stop when this ends
	drain   time.Duration   // how long a running job then has to finish
	running sync.WaitGroup
}

// add starts to run job on a series, and returns a func that removes it. A run that
// is under way at that moment is left to finish.
func (s *scheduler) add(name string, when intervalok.Series, job func(context.Context) error) (remove func()) {
	ctx, remove := context.WithCancel(s.ctx)
	log := slog.With("job", name)
	plan := schedule.Plan{
		Series:      when,
		MaxAttempts: 1,                    // no retries
		CatchUp:     schedule.CatchUpNone, // skip the slots that pass while the job runs
	}
	s.running.Go(func() {
		defer remove()
		err := plan.Run(ctx, recovering(job), schedule.WithDrain(s.drain),
			schedule.WithNotify(func(e schedule.Event) { log.Info(e.String()) }))
		log.Info("stopped", "reason", err)
	})
	return remove
}

// wait returns when every job has stopped.
func (s *scheduler) wait() { s.running.Wait() }

// recovering turns a job's panic into an error.
func recovering(job func(context.Context) error) func(context.Context, time.Time) error {
	return func(ctx context.Context, _ time.Time) (err error) {
		defer func() {
			if p := recover(); p != nil {
				err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
			}
		}()
		return job(ctx)
	}
}
