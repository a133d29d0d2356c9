//go:build unix

package child

import (
	"errors"
	"io"
	"os/exec"
	"syscall"
)

// While the command has the terminal, Ctrl-C goes to its group and not to us. If it catches
// the signal and exits with 1, that looks like any other failure. So we put a witness in its
// group: a cat that waits on a pipe of ours, and dies of the signal. Where there is no cat,
// only the command's own exit code tells.
type witness struct {
	pid    int       // 0 unless it is running
	pipe   io.Closer // its input
	diedOf syscall.Signal
}

// join starts the witness in a process group, unless that has had one.
func (w *witness) join(group int) {
	if w.pipe != nil {
		return
	}
	cat := exec.Command("cat")
	cat.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	pipe, err := cat.StdinPipe()
	if err == nil && cat.Start() == nil {
		w.pid, w.pipe = cat.Process.Pid, pipe
		_ = cat.Process.Release() // reap or dismiss waits for it
	}
}

func (w *witness) ended(status syscall.WaitStatus) {
	w.pid = 0
	if status.Signaled() {
		w.diedOf = status.Signal()
	}
}

// dismiss ends the witness, and returns the signal that it died of, if any.
func (w *witness) dismiss() syscall.Signal {
	if w.pipe == nil {
		return 0
	}
	w.pipe.Close() // a signal that is on its way is still delivered before this is read
	for w.pid != 0 {
		_ = syscall.Kill(w.pid, syscall.SIGCONT)
		var status syscall.WaitStatus
		switch _, err := syscall.Wait4(w.pid, &status, syscall.WUNTRACED, nil); {
		case errors.Is(err, syscall.EINTR), err == nil && status.Stopped():
		default:
			w.ended(status)
		}
	}
	sig := w.diedOf
	*w = witness{}
	return sig
}
