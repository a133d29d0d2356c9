//go:build unix

package statefile

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
)

// lock takes a lock that no child inherits, and that ends with the process.
func lock(file *os.File) error {
	err := syscall.FcntlFlock(file.Fd(), syscall.F_SETLK, &syscall.Flock_t{Type: syscall.F_WRLCK})
	if errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EACCES) {
		return errInUse
	}
	return err
}

// replace renames a file, and syncs its directory, without which a power cut could
// bring the old file back.
func replace(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	parent, _ := filepath.Split(to)
	dir, err := os.Open(parent + ".")
	if err != nil {
		return nil // a directory may be writable and not readable
	}
	defer dir.Close()
	if err := dir.Sync(); !errors.Is(err, syscall.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil // some file systems can't sync a directory
}
