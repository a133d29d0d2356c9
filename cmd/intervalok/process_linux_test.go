package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// onTerminal starts the command on a terminal of its own. expect reads the
// screen up to a line with some text, and wait returns the rest and the exit code.
func onTerminal(t *testing.T, args ...string) (keyboard io.Writer, expect func(string), wait func() (string, int)) {
	master := must(os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0))
	t.Cleanup(func() { master.Close() })
	check(t, unix.IoctlSetPointerInt(int(master.Fd()), unix.TIOCSPTLCK, 0))
	terminal := must(os.OpenFile(fmt.Sprint("/dev/pts/", must(unix.IoctlGetUint32(int(master.Fd()), unix.TIOCGPTN))), os.O_RDWR|syscall.O_NOCTTY, 0))
	defer terminal.Close()
	cmd := program(t, t.TempDir(), args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = terminal, terminal, terminal
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	check(t, cmd.Start())
	screen := bufio.NewReader(master)
	expect = func(text string) {
		for line := ""; !strings.Contains(line, text); {
			line = must(screen.ReadString('\n'))
		}
	}
	return master, expect, func() (string, int) {
		rest, _ := io.ReadAll(screen) // the end of a terminal is an error
		_ = cmd.Wait()
		return string(rest), cmd.ProcessState.ExitCode()
	}
}

func TestTheCommandCanReadTheTerminal(t *testing.T) {
	keyboard, expect, wait := onTerminal(t, "run", "--retry", "none base=1ms", "--", "sh", "-c", `read line; echo "got $line"; test $line = two && exec cat -n`)
	fmt.Fprint(keyboard, "one\ntwo\nthree\n")
	expect("got one")
	expect("got two")
	expect("1\tthree") // cat has started: a shell can lose a signal on its way there
	fmt.Fprint(keyboard, "\x03")
	if rest, code := wait(); code != 130 || strings.Contains(rest, "retry") {
		t.Errorf("exit %d\n%s", code, rest)
	}
}

func TestCtrlCReachesTheCommandOnce(t *testing.T) {
	keyboard, expect, wait := onTerminal(t, "run", "--", "sh", "-c", `trap 'echo caught; n=20' INT; n=-1; echo ready; while [ $((n-=1)) != 0 ]; do sleep 0.01; done; exit 3`)
	expect("ready")
	fmt.Fprint(keyboard, "\x03")
	if rest, code := wait(); code != 3 || strings.Count(rest, "caught") != 1 || strings.Contains(rest, "retry") {
		t.Errorf("exit %d\n%s", code, rest)
	}
}

func TestOrphansAreReaped(t *testing.T) {
	// The orphan comes to intervalok as it would to PID 1, and stays in /proc until it is reaped.
	const script = `orphan=$(sleep 0.1 >/dev/null & echo $!); while [ -e /proc/$orphan ]; do sleep 0.01; done`
	if out, errs, code := finish(t, program(t, "", "run", "--attempts", "1", "--timeout", "20s", "--", "sh", "-c", script)); code != 0 {
		t.Errorf("exit %d\n%s%s", code, out, errs)
	}
}

func TestTheCommandDiesWithUs(t *testing.T) {
	cmd, line := launch(t, "", "run", "--", "sh", "-c", "echo ready; sleep 5 >/dev/null 2>&1; echo survived")
	line()
	check(t, cmd.Process.Kill())
	if got := line(); got != "" {
		t.Error(got)
	}
}

func TestAFailedWriteIsAnError(t *testing.T) {
	for _, args := range [][]string{{"next", "@daily"}, {"prev", "@daily", "--json", "-n", "500"}, {"backoff", "full"}, {"--help"}, {"run", "--help"}, {"--version"}} {
		var errs strings.Builder
		cmd, full := program(t, "", args...), must(os.OpenFile("/dev/full", os.O_WRONLY, 0))
		cmd.Stdout, cmd.Stderr = full, &errs
		if _ = cmd.Run(); cmd.ProcessState.ExitCode() != 1 || !strings.Contains(errs.String(), "no space") {
			t.Errorf("%v: %v: %s", args, cmd.ProcessState, &errs)
		}
		full.Close()
	}
}
