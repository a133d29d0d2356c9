package child

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// output returns an attempt's standard output. Under Buffer that is a new file, as
// an earlier attempt's background processes may still write to theirs.
func (s *Supervisor) output() (_ *os.File, err error) {
	if !s.Buffer {
		return s.Stdout, nil
	}
	if s.held, err = scratchFile(); err != nil {
		return nil, fmt.Errorf("buffering standard output: %w", err)
	}
	return s.held, nil
}

// Deliver passes on the output that Buffer has held back, if any: to standard output
// if the attempt was the last of its run, and otherwise to standard error. A new
// Stop ends it early, as the reader may be stuck.
func (s *Supervisor) Deliver(last bool) error {
	held, to := s.held, s.Stderr
	if held == nil {
		return nil
	}
	s.held = nil
	if last || s.ctx.Err() != nil {
		to = s.Stdout
	}
	select {
	case <-s.stops: // this one came during the attempt
	default:
	}
	done := make(chan error, 1)
	go func() {
		defer held.Close()
		info, err := held.Stat()
		if err == nil {
			_, err = io.Copy(to, io.NewSectionReader(held, 0, info.Size()))
		}
		done <- err
	}()
	var err error
	select {
	case err = <-done:
	case <-s.stops:
		err = errors.New("a signal cut it short")
	}
	if err != nil {
		return fmt.Errorf("passing on the command's output: %w", err)
	}
	return nil
}
