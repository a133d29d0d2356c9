//go:build unix && !linux

package child

import "syscall"

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// adoptOrphans has nothing to do: here they go to the system's init, which reaps them.
func adoptOrphans() {}

// parentOf returns 0, as these systems share no way to ask for another process's parent.
func parentOf(int) int { return 0 }
