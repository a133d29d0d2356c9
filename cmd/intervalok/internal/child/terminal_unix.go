//go:build unix

package child

import (
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"
)

// Only one process group at a time may read a terminal, and only that one gets
// its Ctrl-C. We keep the terminal until the command tries to use it, which
// makes the system stop the command. Then we lend it, until the command ends.
// The methods here need the group's lock.

// catchTerminalStops gives the command the default action for these signals,
// which it would not inherit if we were started with them ignored.
func catchTerminalStops() {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGTTIN, syscall.SIGTTOU)
}

func (g *group) commandStopped(by syscall.Signal) {
	switch {
	case by == syscall.SIGTTIN || by == syscall.SIGTTOU:
		switch {
		case g.lendTerminal():
			g.send(syscall.SIGCONT)
		case underJobControl():
			g.suspend() // we are in the background ourselves
		default:
			g.complain("the command is stopped, as it wants a terminal that it can't have: redirect its input, or run it in the foreground")
		}
	case g.terminal != nil && underJobControl(): // Ctrl-Z, which was meant for the whole job
		g.takeTerminalBack()
		_ = syscall.Kill(0, syscall.SIGTSTP)
	case g.terminal != nil:
		g.send(syscall.SIGCONT)
	}
}

// commandEnded takes a Ctrl-C or Ctrl-\ that the command got as meant for us too.
func (g *group) commandEnded(code int) {
	sig := g.witness.dismiss()
	if g.terminal != nil && sig != syscall.SIGINT && sig != syscall.SIGQUIT {
		sig = syscall.Signal(code - CodeSignalled)
	}
	if (sig == syscall.SIGINT || sig == syscall.SIGQUIT) && !g.signalled {
		g.signalled = true
		g.stop(Stop{Signal: sig, lent: true})
	}
	g.takeTerminalBack()
}

// suspend stops the command and then us. The SIGCONT that wakes us is relayed.
func (g *group) suspend() {
	if underJobControl() {
		g.takeTerminalBack()
		g.send(syscall.SIGTSTP)
		_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
	}
}

// underJobControl reports whether a shell above us could continue us after a stop.
// That is the nearest ancestor outside our process group, if it is in our session.
// Without one the group is orphaned, and would stay stopped for ever.
func underJobControl() bool {
	session, _ := unix.Getsid(0)
	own, _ := unix.Getpgid(0)
	for pid := os.Getppid(); pid > 0; pid = parentOf(pid) {
		if group, _ := unix.Getpgid(pid); group != own {
			theirs, _ := unix.Getsid(pid)
			return theirs == session
		}
	}
	return session != own // the best guess, where ancestors can't be followed
}

// holderOf returns the process group that has the terminal, or 0.
func holderOf(terminal *os.File) int {
	// The system writes 32 bits at the start of an int. On a big-endian machine with
	// 64, that is the upper half. The other half stays zero.
	v, _ := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return int(int32(v) | int32(int64(v)>>32))
}

func (g *group) lendTerminal() bool {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	own, _ := unix.Getpgid(0)
	if holderOf(terminal) != own {
		terminal.Close()
		return false
	}
	g.terminal = terminal
	g.witness.join(g.id)
	return unix.IoctlSetPointerInt(int(terminal.Fd()), unix.TIOCSPGRP, g.id) == nil
}

func (g *group) takeTerminalBack() {
	if g.terminal == nil {
		return
	}
	signal.Ignore(syscall.SIGTTOU) // or a group in the background may not take it
	own, _ := unix.Getpgid(0)
	_ = unix.IoctlSetPointerInt(int(g.terminal.Fd()), unix.TIOCSPGRP, own) // it may have hung up
	catchTerminalStops()
	g.terminal.Close()
	g.terminal = nil
}
