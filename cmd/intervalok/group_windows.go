package main

import (
	"context"
	"math"
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"syscall"
)

const highestExitCode = math.MaxInt32

// A group is, on Windows, the command's own process alone.
type group struct {
	mu      sync.Mutex
	process *os.Process // nil unless it is running
}

// relaySignals calls stop on Ctrl-C, or when the console closes. The console
// tells the command itself.
func (g *group) relaySignals(stop func(syscall.Signal)) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	go func() { stop((<-signals).(syscall.Signal)) }()
}

func (g *group) start(ctx context.Context, cmd *exec.Cmd) (<-chan exit, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	g.process = cmd.Process
	ended := make(chan exit, 1)
	go func() {
		_ = cmd.Wait() // the state says it all
		g.release()
		ended <- exit{cmd.ProcessState.ExitCode(), cmd.ProcessState.String()}
	}()
	return ended, nil
}

// signal kills, which is all that one process can do to another here.
func (g *group) signal(syscall.Signal) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.process != nil {
		_ = g.process.Kill() // it may have ended already
	}
}

func (g *group) alive() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.process != nil
}

func (g *group) release() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.process = nil
}
