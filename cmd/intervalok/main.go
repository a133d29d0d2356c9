// Intervalok shows and checks when a schedule fires, shows what a backoff policy
// waits, and runs a command with retries, on a schedule if one is given.
// Run "intervalok --help" for its usage.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"
	"strings"
	_ "time/tzdata" // for machines with no zone files
)

const usage = `intervalok: cron schedules and retry backoff

An EXPR is a cron expression or a recurrence rule. --spec FILE may stand for it.

Usage:
  intervalok next EXPR [flags]          the coming occurrences
  intervalok prev EXPR [flags]          the past occurrences
  intervalok check [EXPR...] [flags]    what may surprise in them, for CI and code review
  intervalok backoff POLICY [flags]     the delays of a retry policy
  intervalok run [flags] -- COMMAND...  run a command with retries, once or on a schedule
  intervalok --version

Examples:
  intervalok next '30 2 * * MON-FRI' --tz Europe/Berlin
  intervalok prev 'cron(0 12 L * ? *)' --dialect eventbridge -n 3 --json
  intervalok next 'DTSTART:20260105T090000 RRULE:FREQ=WEEKLY;INTERVAL=2'
  intervalok check --dialect kubernetes --tz Europe/Berlin < schedules.txt
  intervalok backoff 'full base=500ms cap=1m' --seed 1
  intervalok run --attempts 5 -- curl -fsS localhost:8080/health
  intervalok run --cron '30 2 * * *' --retry 'equal base=1m' --state backup.json -- ./backup.sh

For a command's flags: intervalok COMMAND --help
`

const exitBadInput = 2

// An exitError ends the program with a code other than exitBadInput. Its error
// is nil where there is nothing to add to what has been printed.
type exitError struct {
	code int
	err  error
}

func (e *exitError) Error() string { return fmt.Sprint(e.err) }

func main() {
	err := dispatch(os.Args[1:])
	if failed := stdout.Flush(); failed != nil {
		err = &exitError{1, failed}
	}
	if err == nil || errors.Is(err, flag.ErrHelp) {
		return
	}
	code := exitBadInput
	if exit, ok := errors.AsType[*exitError](err); ok {
		code, err = exit.code, exit.err
	}
	if err != nil {
		if say(slog.LevelError, err.Error()); jsonLog == nil {
			fmt.Fprint(os.Stderr, caret(err))
		}
	}
	os.Exit(code)
}

func dispatch(args []string) error {
	if len(args) == 0 {
		fmt.Fprint(os.Stderr, "intervalok: no command\n\n", usage)
		return &exitError{code: exitBadInput}
	}
	switch name := strings.ToLower(args[0]); name {
	case "next", "prev":
		return occurrences(name, args[1:])
	case "check":
		return checkSchedules(args[1:])
	case "backoff":
		return delays(args[1:])
	case "run":
		return run(args[1:])
	case "help", "--help", "-help", "-h":
		fmt.Fprint(stdout, usage)
	case "version", "--version", "-version":
		version := "(unknown)"
		if info, ok := debug.ReadBuildInfo(); ok {
			version = info.Main.Version
		}
		fmt.Fprintln(stdout, "intervalok", version)
	default:
		return fmt.Errorf("unknown command %q: must be next, prev, check, backoff or run", args[0])
	}
	return nil
}
