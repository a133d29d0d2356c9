package child

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// scratchFile returns a temporary file that the system removes when the process ends.
func scratchFile() (*os.File, error) {
	name := filepath.Join(os.TempDir(), "intervalok-"+rand.Text())
	return os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}
