package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/errwrap"
	"github.com/intervalok/intervalok/schedule"
)

func run(args []string) error {
	j, err := parseJob(args)
	if err != nil {
		return err
	}
	if err := checkCommand(j.child.argv[0]); err != nil {
		return err
	}
	opts := []schedule.Option{schedule.WithNotify(j.log)}
	var state schedule.State
	if j.stateFile != "" {
		file, err := openStateFile(j.stateFile)
		if err != nil {
			return err
		}
		defer file.close()
		if state, err = file.load(); err != nil {
			return err
		}
		opts = append(opts, schedule.WithSave(file.save))
	}

	plan := j.plan
	if j.once() {
		// A single run is a slot that has begun, in a series with no more.
		plan.Series = intervalok.At()
		if !state.Running && state.Retry.Attempt == 0 {
			state = schedule.State{Slot: time.Now(), Running: true}
		}
	}
	if state.Slot.After(time.Now()) {
		j.warnings = append(j.warnings, fmt.Sprintf("the last slot in %s, %s, is in the future, and no earlier one will run: if the clock is right, remove the file",
			j.stateFile, state.Slot.Format(time.RFC3339)))
	}

	ctx := j.child.supervise()
	for _, w := range j.warnings {
		warn(w)
	}
	err = plan.Run(ctx, j.child.run, append(opts, schedule.WithState(state))...)
	if exit, ok := errors.AsType[*exitError](context.Cause(ctx)); ok {
		return exit
	}
	if j.once() && errors.Is(err, intervalok.ErrNoNext) || errors.Is(err, context.Canceled) {
		return &exitError{code: j.child.exitCode(ctx, j.once())}
	}
	return &exitError{1, err}
}

func (j *job) log(e schedule.Event) {
	level := map[schedule.EventKind]slog.Level{schedule.Retrying: slog.LevelWarn, schedule.Missed: slog.LevelWarn, schedule.GaveUp: slog.LevelError}[e.Kind]
	switch {
	case !j.once() || jsonLog != nil:
		say(level, e.String(), e.LogValue().Group()...)
	case e.Kind == schedule.Retrying:
		say(level, (&errwrap.Error{Err: e.Err, Attempt: e.Attempt, Interval: max(time.Until(e.RetryAt), 0)}).Error())
	case e.Kind == schedule.GaveUp:
		say(level, e.Err.Error())
	}
}
