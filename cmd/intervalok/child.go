package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/intervalok/intervalok/retry"
)

// The exit codes that shells use.
const (
	exitCannotRun = 126
	exitNotFound  = 127
	exitSignalled = 128 // plus the signal's number
)

// A child is the user's command, run once for each attempt.
type child struct {
	argv []string
	ran  bool
	code int // of the last attempt

	mu        sync.Mutex
	process   *os.Process // the latest
	stoppedBy syscall.Signal
}

// newChild fails at once for a command that can't run, so that nobody finds
// out at its first slot.
func newChild(argv []string) (*child, error) {
	if _, err := exec.LookPath(argv[0]); err != nil {
		return nil, &exitError{startFailureCode(err), err}
	}
	return &child{argv: argv}, nil
}

func startFailureCode(err error) int {
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return exitNotFound
	}
	return exitCannotRun
}

// relaySignals passes SIGINT and SIGTERM on to the child, and returns a
// context that ends with the first of them.
func (c *child) relaySignals(ctx context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		for sig := range signals {
			c.mu.Lock()
			c.stoppedBy, _ = sig.(syscall.Signal)
			cancel()
			if c.process != nil {
				_ = c.process.Signal(sig) // it may have ended already
			}
			c.mu.Unlock()
		}
	}()
	return ctx, func() { signal.Stop(signals); close(signals); cancel() }
}

// start holds the lock, so that a signal either prevents the start or reaches the process.
func (c *child) start(ctx context.Context, cmd *exec.Cmd) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		c.ran, c.code = true, startFailureCode(err)
		return retry.Permanent(err)
	}
	c.process = cmd.Process
	return nil
}

func (c *child) run(ctx context.Context, slot time.Time) error {
	cmd := exec.Command(c.argv[0], c.argv[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.Env = append(os.Environ(), "INTERVALOK_SLOT="+slot.UTC().Format(time.RFC3339Nano))
	if err := c.start(ctx, cmd); err != nil {
		return err
	}
	err := cmd.Wait()
	c.ran, c.code = true, cmd.ProcessState.ExitCode()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
			c.code = exitSignalled + int(status.Signal())
		}
	}
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("%w: %w", ctx.Err(), err) // cut short, not failed
	}
	return err
}

// exitCode returns the child's last code after a single run, and otherwise
// that of the signal which stopped us.
func (c *child) exitCode(single bool) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case single && c.ran:
		return c.code
	case c.stoppedBy != 0:
		return exitSignalled + int(c.stoppedBy)
	}
	return 1 // a stored run had no attempts left
}
