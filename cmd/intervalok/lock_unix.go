//go:build unix

package main

import (
	"errors"
	"os"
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
