package child

import (
	"context"
	"math"
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
)

// HighestCode is the highest exit code that a command can have.
const HighestCode = math.MaxInt32

// A group is, on Windows, the command's own process alone.
type group struct {
	mu        sync.Mutex
	process   *os.Process // nil unless it is running
	signalled atomic.Bool // the console has asked the command to stop
}

// relaySignals calls stop on Ctrl-C, or when the console closes. The console
// tells the command itself.
func (g *group) relaySignals(_ func(string), stop func(Stop) (passOn bool)) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	go func() {
		for sig := range signals {
			g.signalled.Store(true)
			stop(Stop{Signal: sig.(syscall.Signal)})
		}
	}()
}

func (g *group) start(ctx context.Context, cmd *exec.Cmd) (<-chan Exit, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	g.process = cmd.Process
	ended := make(chan Exit, 1)
	go func() {
		_ = cmd.Wait() // the state says it all
		g.release()
		ended <- Exit{Code: cmd.ProcessState.ExitCode(), How: cmd.ProcessState.String(), Signalled: g.signalled.Load()}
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

func (*group) gotStop(result Exit) bool { return result.Signalled }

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

func diedOfClosedPipe(int, *os.File) bool { return false }

// Die does nothing, as no process dies of a signal here.
func (Stop) Die() {}
