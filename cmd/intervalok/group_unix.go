//go:build unix

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"syscall"
)

const highestExitCode = 255

// A group is the process group of the attempt that is running. Every child of
// ours is reaped here, so orphans that we inherit as PID 1 leave no zombies.
type group struct {
	stop func(syscall.Signal)

	mu       sync.Mutex
	id       int       // the command's process id; 0 between attempts
	ended    chan exit // nil once the command has ended
	terminal *os.File  // set while the group has been lent it
}

// relaySignals passes signals on to the group from now on, and first calls
// stop for those that ask a program to end.
func (g *group) relaySignals(stop func(syscall.Signal)) {
	g.stop = stop
	adoptOrphans()
	signals, children := make(chan os.Signal, 16), make(chan os.Signal, 1)
	signal.Notify(children, syscall.SIGCHLD)
	for _, sig := range []os.Signal{
		syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM,
		syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGWINCH, syscall.SIGTSTP, syscall.SIGCONT,
	} {
		if !signal.Ignored(sig) { // as under nohup, for the command too
			signal.Notify(signals, sig)
		}
	}
	catchTerminalStops()
	go func() {
		for {
			select {
			case <-children:
				g.reap()
			case sig := <-signals:
				g.relay(sig.(syscall.Signal))
			}
		}
	}()
}

func (g *group) relay(sig syscall.Signal) {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch sig {
	case syscall.SIGTSTP:
		g.suspend()
	case syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM:
		g.stop(sig)
		g.send(sig, syscall.SIGCONT) // a stopped process acts on no signal
	default:
		g.send(sig)
	}
}

// start holds the lock, so that a signal either prevents the start or reaches the group.
func (g *group) start(ctx context.Context, cmd *exec.Cmd) (<-chan exit, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	cmd.SysProcAttr = ownGroup()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	g.id, g.ended = cmd.Process.Pid, make(chan exit, 1)
	_ = cmd.Process.Release() // reap waits for it
	return g.ended, nil
}

func (g *group) reap() {
	g.mu.Lock()
	defer g.mu.Unlock()
	for {
		var status syscall.WaitStatus
		switch pid, _ := syscall.Wait4(-1, &status, syscall.WNOHANG|syscall.WUNTRACED, nil); {
		case pid <= 0:
			return
		case pid != g.id || g.ended == nil: // an orphan
		case status.Stopped():
			g.commandStopped(status.StopSignal())
		default:
			result := exit{status.ExitStatus(), fmt.Sprint("exit status ", status.ExitStatus())}
			if status.Signaled() {
				result = exit{exitSignalled + int(status.Signal()), "signal: " + status.Signal().String()}
			}
			g.commandEnded(result.code)
			g.ended <- result
			g.ended = nil
		}
	}
}

func (g *group) signal(sig syscall.Signal) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.send(sig, syscall.SIGCONT)
}

// send needs the lock.
func (g *group) send(signals ...syscall.Signal) {
	for _, sig := range signals {
		if g.id != 0 {
			_ = syscall.Kill(-g.id, sig) // it may have ended already
		}
	}
}

func (g *group) alive() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.id != 0 && syscall.Kill(-g.id, 0) == nil
}

// release forgets the group, whose id may soon be another's.
func (g *group) release() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.id = 0
}
