package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// onTerminal starts the command on a terminal of its own. expect reads the
// screen up to a line with some text, and wait returns the rest and how it ended.
func onTerminal(t *testing.T, args ...string) (keyboard io.Writer, expect func(string), wait func() (string, string)) {
	return startOnTerminal(t, program(t, t.TempDir(), args...))
}

func startOnTerminal(t *testing.T, cmd *exec.Cmd) (keyboard io.Writer, expect func(string), wait func() (string, string)) {
	master := must(os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0))
	t.Cleanup(func() { master.Close() })
	check(t, unix.IoctlSetPointerInt(int(master.Fd()), unix.TIOCSPTLCK, 0))
	terminal := must(os.OpenFile(fmt.Sprint("/dev/pts/", must(unix.IoctlGetUint32(int(master.Fd()), unix.TIOCGPTN))), os.O_RDWR|syscall.O_NOCTTY, 0))
	defer terminal.Close()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = terminal, terminal, terminal
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	check(t, cmd.Start())
	screen := bufio.NewReader(master)
	expect = func(text string) {
		for line := ""; !strings.Contains(line, text); {
			line = must(screen.ReadString('\n'))
		}
	}
	return master, expect, func() (string, string) {
		rest, _ := io.ReadAll(screen) // the end of a terminal is an error
		return string(rest), ending(cmd)
	}
}

func TestTheCommandCanReadTheTerminal(t *testing.T) {
	keyboard, expect, wait := onTerminal(t, "run", "--retry", "none base=1ms", "--", "sh", "-c", `read line; echo "got $line"; test $line = two && exec cat -n`)
	fmt.Fprint(keyboard, "one\ntwo\nthree\n")
	expect("got one")
	expect("got two")
	expect("1\tthree") // cat has started: a shell can lose a signal on its way there
	fmt.Fprint(keyboard, "\x03")
	if rest, code := wait(); code != "signal: interrupt" || strings.Contains(rest, "retry") {
		t.Errorf("%s\n%s", code, rest)
	}
}

func TestAWrappedCommandCanReadTheTerminal(t *testing.T) {
	for _, wrapper := range []string{"timeout 20", "timeout --foreground 20", "runuser -u root --"} {
		if _, err := exec.LookPath("runuser"); wrapper[0] == 'r' && (err != nil || os.Getuid() != 0) {
			continue
		}
		keyboard, expect, wait := startOnTerminal(t, inBash(t, `"$0" run --retry 1ms --attempts 2 -- `+wrapper+
			` sh -c 'echo asking; read x; test $x = two'; echo "code $?"; read rest; echo "then $rest"`))
		for _, typed := range []string{"one", "two"} {
			expect("asking")
			fmt.Fprintln(keyboard, typed)
		}
		fmt.Fprintln(keyboard, "three")
		if rest, _ := wait(); !strings.Contains(rest, "code 0") || !strings.Contains(rest, "then three") {
			t.Errorf("%s:\n%s", wrapper, rest)
		}
	}
}

func TestATimeoutOnATerminalEndsTheAttemptAndNothingElse(t *testing.T) {
	const attempt = `sleep 100 & echo $! > $INTERVALOK_ATTEMPT; test $INTERVALOK_ATTEMPT = 2 || exit 1
		( (trap "" TERM; exec sleep 100) & echo $! > orphan ); wait`
	_, _, wait := startOnTerminal(t, inBash(t, `sleep 100 & echo $! > sibling
		"$0" run --retry 1ms --attempts 2 --timeout 500ms --kill-after 50ms -- sh -c '`+attempt+`'; echo "code $?"
		for name in sibling 1 2 orphan; do kill -9 $(cat $name) 2>/dev/null && echo "$name lived"; done`))
	rest, _ := wait()
	for text, want := range map[string]bool{"code 124": true, "sibling lived": true, "1 lived": true, "2 lived": false, "orphan lived": false} {
		if strings.Contains(rest, text) != want {
			t.Errorf("%s should be %t:\n%s", text, want, rest)
		}
	}
}

func TestCtrlZSuspendsTheWholeJob(t *testing.T) {
	keyboard, expect, wait := startOnTerminal(t, inBash(t, `"$0" run -- sh -c 'echo ready; read x; echo "got $x"'; echo suspended; fg`, "-m"))
	expect("ready")
	fmt.Fprint(keyboard, "\x1a")
	expect("suspended")
	fmt.Fprintln(keyboard, "typed")
	if rest, how := wait(); !strings.Contains(rest, "got typed") || how != "exit status 0" {
		t.Errorf("%s\n%s", how, rest)
	}
}

func TestCtrlCReachesTheCommandOnce(t *testing.T) {
	keyboard, expect, wait := onTerminal(t, "run", "--", "sh", "-c", `trap 'echo caught; n=20' INT; n=-1; echo ready; while [ $((n-=1)) != 0 ]; do sleep 0.01; done; exit 3`)
	expect("ready")
	fmt.Fprint(keyboard, "\x03")
	if rest, code := wait(); code != "exit status 3" || strings.Count(rest, "caught") != 1 || strings.Contains(rest, "retry") {
		t.Errorf("%s\n%s", code, rest)
	}
}

func TestCtrlCStopsACommandThatHasTheTerminalAndCatchesIt(t *testing.T) {
	keyboard, expect, wait := onTerminal(t, "run", "--retry", "1ms", "--attempts", "3", "--", "sh", "-c",
		`trap 'exit 1' INT; stty -echo; echo "ready $INTERVALOK_ATTEMPT"; test $INTERVALOK_ATTEMPT = 2 || exit 1; while :; do sleep 0.01; done`)
	expect("ready 2") // a failure without Ctrl-C is retried
	fmt.Fprint(keyboard, "\x03")
	if rest, code := wait(); code != "exit status 1" || strings.Contains(rest, "ready") {
		t.Errorf("%s\n%s", code, rest)
	}
}

// inBash has bash run a script in which "$0" is the command.
func inBash(t *testing.T, script string, flags ...string) *exec.Cmd {
	cmd := program(t, t.TempDir())
	cmd.Args = slices.Concat([]string{"bash"}, flags, []string{"-c", script, cmd.Path})
	cmd.Path = must(exec.LookPath("bash"))
	return cmd
}

func TestCtrlCEndsTheCallingScript(t *testing.T) {
	for command, ready := range map[string]string{
		`sh -c 'echo ready; exec sleep 30'`: "ready",
		`cat -n`:                            "1\ttyped",
		`timeout 20 cat -n`:                 "1\ttyped", // which is lent the terminal
		`false`:                             "retry in",
	} {
		keyboard, expect, wait := startOnTerminal(t, inBash(t, `"$0" run --retry 30s -- `+command+`; echo next`))
		fmt.Fprintln(keyboard, "typed")
		expect(ready)
		fmt.Fprint(keyboard, "\x03")
		if rest, how := wait(); strings.Contains(rest, "next") || how != "signal: interrupt" {
			t.Errorf("%s: %s\n%s", command, how, rest)
		}
	}
}

func TestATimeoutFiresInAnOrphanedGroup(t *testing.T) {
	// The outer subshell ends at once. That leaves the inner one and the command in a
	// background group that no shell knows of.
	_, expect, wait := startOnTerminal(t, inBash(t, `mkfifo go done
		( (read < go; "$0" run --attempts 1 --timeout 300ms -- cat < /dev/tty; echo "code $?" > done) & )
		echo > go; timeout 20 cat done`, "-m"))
	expect("wants a terminal")
	if rest, _ := wait(); !strings.Contains(rest, "code 124") {
		t.Error(rest)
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
		_ = cmd.Run()
		if cmd.ProcessState.ExitCode() != 1 || !strings.Contains(errs.String(), "no space") {
			t.Errorf("%v: %v: %s", args, cmd.ProcessState, &errs)
		}
		full.Close()
	}
}
