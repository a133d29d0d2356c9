package main

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/internal/attempt"
	"github.com/intervalok/intervalok/retry"
	"github.com/intervalok/intervalok/schedule"
)

const defaultKillAfter = 10 * time.Second

// A job is what run's arguments ask for.
type job struct {
	plan      schedule.Plan // with no series, to run once
	stateFile string
	child     child
	warnings  []string
}

func (j *job) once() bool { return j.plan.Series == nil }

func parseJob(args []string) (*job, error) {
	j := &job{child: child{killAfter: defaultKillAfter}}
	c := newCommand("run", "[flags] -- COMMAND...", "--cron '30 2 * * *' --retry 'equal base=1m' --state backup.json -- ./backup.sh")
	flags := c.sourceFlags("run on the spec in this JSON `file`, in place of --cron")
	expr := c.String("cron", "", "run on this cron `expression` or rule, until stopped (default: run once, now)")
	policy := c.String("retry", backoff.Policy{}.String(), "the backoff `policy`")
	c.IntVar(&j.plan.MaxAttempts, "attempts", attempt.DefaultLimit, "the `number` of attempts for each run, or -1 for no limit")
	c.StringVar(&j.stateFile, "state", "", "keep the state in this `file`, to continue after a restart")
	c.duration(&j.child.timeout, "timeout", "end an attempt with SIGTERM after this `duration`, as a failure")
	c.duration(&j.child.killAfter, "kill-after", "follow that with SIGKILL after this `duration` (default 10s)")
	c.duration(&j.plan.MaxLateness, "max-lateness", "drop a slot that is older than this `duration` when its turn comes")
	c.Func("stop-on", "don't retry these exit `codes`, such as 2,64-78", j.child.stopOn.add)
	c.choice("catch-up", "the `rule` for slots that passed during downtime", []string{"latest", "none", "all"}, func(i int) {
		j.plan.CatchUp = schedule.CatchUp(i)
	})
	c.choice("log", "the `format` of intervalok's own messages", []string{"text", "json"}, func(i int) {
		jsonLog = []*slog.Logger{nil, slog.New(slog.NewJSONHandler(os.Stderr, nil))}[i]
	})
	if err := c.parse(args); err != nil {
		return nil, err
	}
	j.child.argv = c.Args()
	switch dashes := slices.Index(args, "--"); {
	case dashes >= len(args)-c.NArg():
		return nil, fmt.Errorf("stray argument %q before --: %s", c.Arg(0), quoteHint)
	case c.NArg() == 0:
		return nil, errors.New("no command: try intervalok run -- ./backup.sh")
	case j.plan.MaxAttempts < 1 && j.plan.MaxAttempts != retry.Unlimited:
		return nil, fmt.Errorf("--attempts %d: must be 1 or more, or -1 for no limit", j.plan.MaxAttempts)
	case c.given("state") && j.stateFile == "":
		return nil, errors.New("--state is empty: must be a file's path")
	}
	var err error
	if j.plan.Retry, err = backoff.ParsePolicy(*policy); err != nil {
		return nil, err
	}
	if err := j.readSchedule(flags, *expr); err != nil {
		if c.given("cron") && !slices.Contains(args, "--") && c.NArg() > 1 {
			err = fmt.Errorf("%w; if it was cut short, %s", err, quoteHint)
		}
		return nil, err
	}
	j.dropIdleFlags(c)
	return j, nil
}

func (j *job) readSchedule(flags *sourceFlags, expr string) (err error) {
	var s source
	switch {
	case flags.given("cron") && flags.given("spec"):
		return errSpecAndExpression
	case flags.given("cron"):
		s, err = flags.fromText(expr)
	case flags.specPath == "-":
		return errors.New("--spec -: under run, standard input is the command's: give a file")
	case flags.given("spec"):
		s, err = flags.fromSpec()
	default:
		return nil
	}
	j.plan.Series, j.plan.Blackout, j.warnings = s.series, s.blackout, slices.Concat(s.warnings, s.idleFlags)
	if err == nil && flags.reading.Zone != nil && s.zone.String() != flags.reading.Zone.String() {
		j.warnings = append(j.warnings, flags.noEffect("on a schedule that has its own zone", "tz")...)
	}
	return err
}

// dropIdleFlags warns of the flags that have nothing to act on.
func (j *job) dropIdleFlags(c command) {
	if j.once() {
		j.warnings = append(j.warnings, c.noEffect("without --cron or --spec", "tz", "dialect", "hash-key", "catch-up", "max-lateness")...)
		j.plan.CatchUp, j.plan.MaxLateness = 0, 0
	}
	if j.plan.MaxAttempts == 1 {
		j.warnings = append(j.warnings, c.noEffect("with --attempts 1", "retry", "stop-on")...)
	}
	if j.child.timeout == 0 {
		j.warnings = append(j.warnings, c.noEffect("without --timeout", "kill-after")...)
		j.child.killAfter = defaultKillAfter
	}
}

// exitCodes is a list of ranges, each with both of its ends.
type exitCodes [][2]int

func (c *exitCodes) add(list string) error {
	for item := range strings.SplitSeq(list, ",") {
		from, to, isRange := strings.Cut(item, "-")
		if !isRange {
			to = from
		}
		lo, errLo := strconv.Atoi(strings.TrimSpace(from))
		hi, errHi := strconv.Atoi(strings.TrimSpace(to))
		if errLo != nil || errHi != nil || lo < 1 || hi < lo || hi > highestExitCode {
			return fmt.Errorf("%q must be an exit code from 1 to %d, or a rising range such as 64-78", item, highestExitCode)
		}
		*c = append(*c, [2]int{lo, hi})
	}
	return nil
}

func (c exitCodes) has(code int) bool {
	return slices.ContainsFunc(c, func(r [2]int) bool { return code >= r[0] && code <= r[1] })
}
