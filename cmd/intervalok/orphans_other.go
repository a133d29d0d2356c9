//go:build unix && !linux

package main

import "syscall"

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// adoptOrphans has nothing to do: here they go to the system's init, which reaps them.
func adoptOrphans() {}
