package statefile

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// syncFolder does nothing, as Windows has no way to.
func syncFolder(string) error { return nil }

// replace renames a file. Windows refuses while anyone has the old one open, as a
// health check or a virus scanner briefly does, so it keeps trying for a while.
func replace(from, to string) error {
	const patience = 5 * time.Second
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		err := os.Rename(from, to)
		blocked := errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_SHARING_VIOLATION)
		if !blocked || time.Since(start) > patience {
			return err
		}
	}
}
