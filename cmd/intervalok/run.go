package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/errwrap"
	"github.com/intervalok/intervalok/retry"
	"github.com/intervalok/intervalok/schedule"
)

// A job is what run's arguments ask for.
type job struct {
	plan      schedule.Plan
	cron      *cron.Schedule // nil to run once
	stateFile string
	argv      []string
}

func parseJob(args []string) (j job, err error) {
	c := newCommand("run", "[flags] -- COMMAND...", "--cron '30 2 * * *' --retry 'equal base=1m' --state backup.json -- ./backup.sh")
	var reading cronFlags
	reading.register(c)
	expr := c.String("cron", "", "run on this `expression`, until stopped (default: run once, now)")
	policy := c.String("retry", backoff.Policy{}.String(), "the backoff `policy`")
	c.IntVar(&j.plan.MaxAttempts, "attempts", 10, "the `number` of attempts for each run, or -1 for no limit")
	c.StringVar(&j.stateFile, "state", "", "keep the state in this `file`, to continue after a restart")
	if err := c.parse(args); err != nil {
		return j, err
	}
	j.argv = c.Args()
	switch dashes := slices.Index(args, "--"); {
	case dashes >= len(args)-c.NArg():
		return j, fmt.Errorf("stray argument %q before --: %s", c.Arg(0), quoteHint)
	case c.NArg() == 0:
		return j, errors.New("no command: try intervalok run -- ./backup.sh")
	case j.plan.MaxAttempts < 1 && j.plan.MaxAttempts != retry.Unlimited:
		return j, fmt.Errorf("--attempts %d: must be 1 or more, or -1 for no limit", j.plan.MaxAttempts)
	case c.given("state") && j.stateFile == "":
		return j, errors.New("--state is empty: must be a file's path")
	}
	if j.plan.Retry, err = backoff.ParsePolicy(*policy); err != nil || !c.given("cron") {
		return j, err
	}
	j.cron, err = reading.parse(*expr)
	if err != nil && !slices.Contains(args, "--") && len(j.argv) > 1 {
		err = fmt.Errorf("%w\nIf it was cut short, %s", err, quoteHint)
	}
	return j, err
}

func run(args []string) error {
	j, err := parseJob(args)
	if err != nil {
		return err
	}
	state, err := loadState(j.stateFile)
	if err != nil {
		return err
	}
	child, err := newChild(j.argv)
	if err != nil {
		return err
	}
	if j.cron != nil {
		j.plan.Series = j.cron
		for _, w := range j.cron.Warnings() {
			fmt.Fprintln(os.Stderr, "intervalok: warning:", w)
		}
	} else {
		// A single run is a slot that has begun, in a series with no more.
		j.plan.Series = intervalok.At()
		if !state.Running && state.Retry.Attempt == 0 {
			state = schedule.State{Slot: time.Now(), Running: true}
		}
	}

	ctx, stop := child.relaySignals(context.Background())
	defer stop()
	err = j.plan.Run(ctx, child.run, schedule.WithState(state), schedule.WithNotify(j.log),
		schedule.WithSave(func(s schedule.State) error { return saveState(j.stateFile, s) }))
	switch ended := errors.Is(err, intervalok.ErrNoNext); {
	case j.cron == nil && ended, errors.Is(err, context.Canceled):
		return &exitError{code: child.exitCode(j.cron == nil)}
	default:
		return &exitError{1, err}
	}
}

func (j job) log(e schedule.Event) {
	switch {
	case j.cron != nil:
		fmt.Fprintln(os.Stderr, "intervalok:", e)
	case e.Kind == schedule.Retrying:
		fmt.Fprintln(os.Stderr, "intervalok:", &errwrap.Error{Err: e.Err, Attempt: e.Attempt, Interval: max(time.Until(e.RetryAt), 0)})
	case e.Kind == schedule.GaveUp:
		fmt.Fprintln(os.Stderr, "intervalok:", e.Err)
	}
}
