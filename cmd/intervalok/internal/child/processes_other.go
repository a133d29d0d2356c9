//go:build unix && !linux

package child

import "syscall"

// These systems share no way to ask about other processes.

func attributes(ownGroup bool) *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: ownGroup} }

// adoptOrphans has nothing to do: here they go to the system's init, which reaps them.
func adoptOrphans() {}

func inspect(int) process { return process{} }

func descendants([]process) []process { return nil }

// wantsTerminal can't tell, so it says yes, as a shell gives the terminal to every job.
func wantsTerminal(int) bool { return true }
