package child

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// attributes also has the command killed if we are, so that a restart can't overlap it.
func attributes(ownGroup bool) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: ownGroup, Pdeathsig: syscall.SIGKILL}
}

// adoptOrphans has the command's orphans come to us. So they stay our descendants, and
// their zombies don't keep its group alive for ever under a PID 1 that reaps nothing.
func adoptOrphans() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// inspect returns the zero process if there is none with that id.
func inspect(pid int) process {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]) // after the name, in brackets
	if len(fields) < 3 {
		return process{}
	}
	parent, _ := strconv.Atoi(string(fields[1]))
	group, _ := strconv.Atoi(string(fields[2]))
	return process{pid, parent, group, fields[0][0] == 'T'}
}

// descendants returns ours, less some and all that descend from those.
func descendants(without []process) (found []process) {
	if errors.Is(unix.Waitid(unix.P_ALL, 0, new(unix.Siginfo), unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil), unix.ECHILD) {
		return nil
	}
	entries, _ := os.ReadDir("/proc") // without it, only the command itself is known
	children := map[int][]process{}
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && !slices.ContainsFunc(without, func(p process) bool { return p.id == pid }) {
			p := inspect(pid)
			children[p.parent] = append(children[p.parent], p)
		}
	}
	found = children[os.Getpid()]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].id]...)
	}
	return found
}

// wantsTerminal reports whether a process group has a member that is stopped.
func wantsTerminal(group int) bool {
	return slices.ContainsFunc(descendants(nil), func(p process) bool { return p.group == group && p.stopped })
}
