//go:build !windows

package statefile

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
)

func replace(from, to string) error { return os.Rename(from, to) }

// syncFolder syncs the folder that a file is in, without which a power cut could bring the old file back.
func syncFolder(file string) error {
	parent, _ := filepath.Split(file)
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
