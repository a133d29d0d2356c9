package child

import (
	"crypto/rand"
	"io"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/windows"
)

// scratchFile returns a temporary file that the system removes when the process ends.
func scratchFile() (*os.File, error) {
	name := filepath.Join(os.TempDir(), "intervalok-"+rand.Text())
	return os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}

func isTerminal(file *os.File) bool {
	return windows.GetConsoleMode(windows.Handle(file.Fd()), new(uint32)) == nil
}

// stopReading ends a Read that is waiting for a pipe. Here that is only possible by closing
// it, so it leaves the reader time to take what is there.
func stopReading(pipe *os.File) { time.AfterFunc(5*time.Second, func() { pipe.Close() }) }

func readWhatIsThere(*os.File, []byte) (int, error) { return 0, io.EOF }
