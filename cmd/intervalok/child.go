package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"

	"github.com/intervalok/intervalok/internal/span"
	"github.com/intervalok/intervalok/retry"
)

// The exit codes that shells and timeout(1) use.
const (
	exitTimedOut  = 124
	exitCannotRun = 126
	exitNotFound  = 127
	exitSignalled = 128 // plus the signal's number
)

// A child is the user's command, run once for each attempt.
type child struct {
	argv               []string
	timeout, killAfter time.Duration
	stopOn             exitCodes

	group group
	stop  context.CancelCauseFunc
	last  *exit // nil before the first attempt ends
}

// An exit is how an attempt ended. It is the attempt's error unless its code is 0.
type exit struct {
	code int
	how  string
}

func (e exit) Error() string { return e.how }

// stoppedBy is the cause of a context that a signal ended.
type stoppedBy syscall.Signal

func (s stoppedBy) Error() string { return "stopped by signal: " + syscall.Signal(s).String() }

// supervise takes over the process's signals, and returns a context that ends
// when one asks us to stop, or when the command proves unable to run.
func (c *child) supervise() context.Context {
	ctx, stop := context.WithCancelCause(context.Background())
	c.stop = stop
	c.group.relaySignals(func(sig syscall.Signal) { stop(stoppedBy(sig)) })
	return ctx
}

func (c *child) run(ctx context.Context, slot time.Time) error {
	cmd := exec.Command(c.argv[0], c.argv[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.Env = append(os.Environ(),
		"INTERVALOK_SLOT="+slot.UTC().Format(time.RFC3339Nano), "INTERVALOK_ATTEMPT="+strconv.Itoa(retry.Attempt(ctx)))
	ended, err := c.group.start(ctx, cmd)
	if err != nil {
		return c.cannotStart(ctx, err)
	}
	result := c.await(ctx, ended)
	c.group.release()
	c.last = &result
	switch {
	case result.code == 0:
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("%w: %w", ctx.Err(), result) // cut short, not failed
	case c.stopOn.has(result.code):
		return retry.Permanent(result)
	}
	return result
}

// cannotStart ends the whole run, unless the machine is only short of
// something. The slot stays open, for a restart with a mended command.
func (c *child) cannotStart(ctx context.Context, err error) error {
	if errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.ENOMEM) || errors.Is(err, syscall.ETXTBSY) {
		c.last = &exit{code: exitCannotRun}
		return err
	}
	c.stop(startFailure(err))
	return ctx.Err()
}

// await waits for the command. If it is cut short, so is all that it started.
func (c *child) await(ctx context.Context, ended <-chan exit) exit {
	var expired <-chan time.Time
	if c.timeout > 0 {
		expired = time.After(c.timeout)
	}
	select {
	case <-expired:
		c.group.signal(syscall.SIGTERM)
		c.killWhatRemains()
		<-ended //nolint:errcheck // However it ended, it timed out.
		return exit{exitTimedOut, "timed out after " + span.Exact(c.timeout)}
	case result := <-ended:
		sig, stopped := errors.AsType[stoppedBy](context.Cause(ctx))
		if !stopped {
			return result
		}
		// A shell's background jobs ignore SIGINT and SIGQUIT.
		if syscall.Signal(sig) != syscall.SIGTERM && !c.groupEnds(500*time.Millisecond) {
			c.group.signal(syscall.SIGTERM)
		}
		c.killWhatRemains()
		return result
	}
}

func (c *child) killWhatRemains() {
	if !c.groupEnds(c.killAfter) {
		c.group.signal(syscall.SIGKILL)
		c.groupEnds(time.Second)
	}
}

func (c *child) groupEnds(within time.Duration) bool {
	for start := time.Now(); c.group.alive(); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) >= within {
			return false
		}
	}
	return true
}

// exitCode returns the command's last code after a single run, and otherwise
// that of the signal which stopped us.
func (c *child) exitCode(ctx context.Context, once bool) int {
	sig, stopped := errors.AsType[stoppedBy](context.Cause(ctx))
	switch {
	case once && c.last != nil:
		return c.last.code
	case stopped:
		say(slog.LevelInfo, sig.Error())
		return exitSignalled + int(sig)
	}
	return 1 // a stored run had no attempts left
}
