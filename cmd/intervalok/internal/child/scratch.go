package child

import (
	"fmt"
	"os"
)

// A Streams says what is done to make a retry safe in a pipe.
type Streams int

// The ways to treat standard input and output.
const (
	// Straight hands both over as they are.
	Straight Streams = iota
	// Guarded replays a pipe to each attempt, and holds output back where a retry could corrupt it.
	// What can't be kept is let through, and there is then no retry.
	Guarded
	// Buffered holds all output back, and keeps any amount. It is an error if that fails.
	Buffered
)

// guardedLimit is the most that Guarded keeps of each stream.
const guardedLimit = 256 << 20

// chunkSize is how much of a stream is moved at once.
const chunkSize = 256 << 10

// largePipe is the size that enlarge asks for, and so at least that of any of our pipes.
const largePipe = 1 << 20

// A scratch keeps a stream in a temporary file, which is made when the first byte comes.
type scratch struct {
	file    *os.File
	size    int64
	limited bool
}

// add keeps all of p, or else none of it.
func (s *scratch) add(p []byte) (err error) {
	if s.limited && s.size+int64(len(p)) > guardedLimit {
		return fmt.Errorf("it is over %d MiB", guardedLimit>>20)
	}
	if s.file == nil {
		if s.file, err = scratchFile(); err != nil {
			return err
		}
	}
	if _, err := s.file.WriteAt(p, s.size); err != nil {
		return err
	}
	s.size += int64(len(p))
	return nil
}
