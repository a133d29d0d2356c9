//go:build unix

package child

import (
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// scratchFile returns a temporary file that has no name, and so ends with the process.
func scratchFile() (*os.File, error) {
	file, err := os.CreateTemp("", "intervalok-")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}

func isTerminal(file *os.File) bool {
	_, err := unix.IoctlGetWinsize(int(file.Fd()), unix.TIOCGWINSZ)
	return err == nil
}

// stopReading ends a Read that is waiting for a pipe.
func stopReading(pipe *os.File) { _ = pipe.SetReadDeadline(time.Unix(0, 0)) } // it may be closed

// readWhatIsThere reads a pipe without waiting. Where it would have to, it returns 0 and nil.
func readWhatIsThere(pipe *os.File, p []byte) (n int, err error) {
	raw, err := pipe.SyscallConn()
	if err != nil {
		return 0, err
	}
	if failed := raw.Control(func(fd uintptr) { n, err = unix.Read(int(fd), p) }); failed != nil {
		return 0, failed
	}
	switch {
	case errors.Is(err, unix.EAGAIN):
		return 0, nil
	case n == 0:
		return 0, io.EOF
	}
	return max(n, 0), err
}
