package child

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
)

// An input gives each attempt our standard input from its start, where it can. A
// file is rewound, and a pipe is replayed from a spool if the user asked for that.
// A terminal, or a pipe without a spool, is handed over as it is.
type input struct {
	file   *os.File
	isPipe bool
	start  int64 // where a file stood when we got it, or -1 if it is no file
	spool  *spool
}

func newInput(file *os.File, buffer bool) *input {
	in := &input{file: file, start: -1}
	info, err := file.Stat()
	if err != nil {
		return in
	}
	in.isPipe = info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0
	if in.isPipe && buffer {
		in.spool = &spool{source: file}
	}
	if at, err := file.Seek(0, io.SeekCurrent); err == nil && info.Mode().IsRegular() {
		in.start = at
	}
	return in
}

// LosesInput reports whether a retry gets only the input that earlier attempts left unread.
func (s *Supervisor) LosesInput() bool { return s.input.isPipe && s.input.spool == nil }

// A feed is one attempt's standard input.
type feed struct {
	file   *os.File
	broken chan error // gets a value if the input can't be given whole
	close  func()
}

func (in *input) replay() (feed, error) {
	if in.spool != nil {
		return in.spool.replay()
	}
	if in.start >= 0 {
		if _, err := in.file.Seek(in.start, io.SeekStart); err != nil {
			return feed{}, fmt.Errorf("rewinding standard input: %w", err)
		}
	}
	return feed{file: in.file, close: func() {}}, nil
}

// A spool keeps on disk all that has been read from a pipe. It reads on only when
// an attempt wants more, so an endless or silent pipe holds nothing up.
//
// The reader for an attempt that has ended may still be blocked on the pipe. What it
// gets goes into the file, where the next attempt's reader finds it.
type spool struct {
	file *os.File
	size atomic.Int64

	mu     sync.Mutex // held while reading the source
	source io.Reader
	err    error // why the source has no more: io.EOF, or a failure
}

func (s *spool) replay() (_ feed, err error) {
	if s.file == nil {
		if s.file, err = scratchFile(); err != nil {
			return feed{}, spoolError(err)
		}
	}
	r, w, err := os.Pipe()
	if err != nil {
		return feed{}, spoolError(err)
	}
	f := feed{file: r, broken: make(chan error, 1), close: func() { r.Close(); w.Close() }}
	go func() {
		// After a failure the pipe stays open, so that the command can't take part of its input for the whole.
		if err := s.copyTo(w); err != nil {
			f.broken <- spoolError(err)
		} else {
			w.Close()
		}
	}()
	return f, nil
}

func spoolError(err error) error { return fmt.Errorf("buffering standard input: %w", err) }

// copyTo writes all of the input to w. It is no error if nobody reads w any more.
func (s *spool) copyTo(w io.Writer) error {
	chunk := make([]byte, 64<<10)
	for at := int64(0); ; {
		n, err := s.readAt(chunk, at)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if _, err := w.Write(chunk[:n]); err != nil {
			return nil
		}
		at += int64(n)
	}
}

func (s *spool) readAt(chunk []byte, at int64) (int, error) {
	if at == s.size.Load() {
		if err := s.growPast(at, chunk); err != nil {
			return 0, err
		}
	}
	return s.file.ReadAt(chunk[:min(int64(len(chunk)), s.size.Load()-at)], at)
}

// growPast reads the source until the file is longer than size.
func (s *spool) growPast(size int64, chunk []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.size.Load() == size {
		if s.err != nil {
			return s.err
		}
		var n int
		n, s.err = s.source.Read(chunk)
		if _, err := s.file.WriteAt(chunk[:n], size); err != nil {
			s.err = err
			return err
		}
		s.size.Add(int64(n))
	}
	return nil
}
