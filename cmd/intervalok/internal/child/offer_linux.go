package child

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// To replay a pipe we have to read it, and yet a command that doesn't read its input must leave it
// alone. In "... | while read host; do intervalok run -- ping $host; done", it is the loop's list.
//
// So the first bytes are only offered. tee(2) copies them to the command's pipe, and leaves them in
// ours. That pipe has room for one buffer, so it becomes writable just when the command has read
// them all. Only then do we take them, and offer the next. If the attempt ends first, we take as
// many as the command has read. After 64 KiB the command is plainly a reader, and we read ahead.

const offered = 64 << 10

// enlarge lets a pipe take more at once, which is quicker.
func enlarge(pipe *os.File) {
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, largePipe) }) // the user may be over a limit
	}
}

// An offerer is a pipe or a socket whose first bytes can be copied without being taken.
type offerer struct {
	fd       int
	isSocket bool
}

// newOfferer returns nil if the system refuses, as some sandboxes do.
func newOfferer(file *os.File, info fs.FileInfo) *offerer {
	var trial [2]int
	if unix.Pipe2(trial[:], unix.O_CLOEXEC) != nil {
		return nil
	}
	defer unix.Close(trial[0])
	defer unix.Close(trial[1])
	o := &offerer{int(file.Fd()), info.Mode()&fs.ModeSocket != 0}
	_, sized := unix.FcntlInt(uintptr(trial[1]), unix.F_SETPIPE_SZ, 1)
	if _, err := o.copyTo(trial[1]); sized != nil || err != nil && !errors.Is(err, unix.EAGAIN) {
		return nil
	}
	return o
}

// copyTo copies the first bytes to an empty pipe. It doesn't wait, and returns 0 at the end.
func (o *offerer) copyTo(pipe int) (int, error) {
	if !o.isSocket {
		n, err := unix.Tee(o.fd, pipe, offered, unix.SPLICE_F_NONBLOCK)
		return int(n), err
	}
	var page [4096]byte
	n, _, err := unix.Recvfrom(o.fd, page[:], unix.MSG_PEEK|unix.MSG_DONTWAIT)
	if err != nil || n == 0 {
		return 0, err
	}
	return unix.Write(pipe, page[:n])
}

// An offering is the start of one attempt's input.
type offering struct {
	*offerer
	pipe  int // the command's, for writing
	ended int // an eventfd, which becomes readable when the attempt has
	done  chan struct{}
}

func (o *offerer) begin(w *os.File) (*offering, error) {
	pipe, err := unix.FcntlInt(w.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	_, sized := unix.FcntlInt(uintptr(pipe), unix.F_SETPIPE_SZ, 1) // which is rounded up to a page
	ended, err := unix.Eventfd(0, unix.EFD_CLOEXEC)
	return &offering{o, pipe, ended, make(chan struct{})}, errors.Join(sized, err)
}

// end returns once all that the command has read has been taken.
func (o *offering) end() {
	_, _ = unix.Write(o.ended, []byte{0: 1, 7: 1}) // which can't fail
	<-o.done
	unix.Close(o.ended)
}

// run feeds the command until it has read enough. It returns how much that was, and whether to go on.
func (o *offering) run(s *spool) (at int64, more bool, err error) {
	defer close(o.done)
	defer unix.Close(o.pipe)
	chunk := make([]byte, offered)
	for at < offered && err == nil {
		n, failed := s.recall(chunk[:4096], at)
		fresh := n == 0
		switch {
		case failed != nil:
			return at, false, failed
		case !fresh:
			_, err = unix.Write(o.pipe, chunk[:n]) // a page fits, as the pipe is empty
		case !o.await(o.fd, unix.POLLIN):
			return at, false, nil
		default:
			n, err = o.copyTo(o.pipe)
		}
		if errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EINTR) {
			err = nil
			continue
		}
		if n == 0 || err != nil {
			return at, false, err
		}
		goesOn := o.await(o.pipe, unix.POLLOUT)
		unread, _ := unix.IoctlGetUint32(o.pipe, unix.TIOCINQ) // which is FIONREAD
		if read := chunk[:n-int(unread)]; fresh && len(read) > 0 {
			if _, err = io.ReadFull(s.source, read); err == nil {
				err = s.keep(read)
			}
		}
		if !goesOn {
			return at, false, err
		}
		at += int64(n)
	}
	return at, err == nil, err
}

// await reports false if the attempt ends before a file is ready.
func (o *offering) await(fd int, event int16) bool {
	for {
		fds := []unix.PollFd{{Fd: int32(o.ended), Events: unix.POLLIN}, {Fd: int32(fd), Events: event}}
		if _, err := unix.Poll(fds, -1); !errors.Is(err, unix.EINTR) {
			return fds[0].Revents == 0
		}
	}
}
