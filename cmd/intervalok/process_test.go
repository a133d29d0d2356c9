//go:build unix

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func expectGone(t *testing.T, pidText string) {
	t.Helper()
	if pid := must(strconv.Atoi(strings.TrimSpace(pidText))); syscall.Kill(pid, 0) == nil {
		_ = syscall.Kill(pid, syscall.SIGKILL)
		t.Errorf("process %d was left behind", pid)
	}
}

func TestAStopLeavesNoOrphan(t *testing.T) {
	for _, sig := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT} {
		t.Run(sig.String(), func(t *testing.T) {
			t.Parallel()
			cmd, line := launch(t, t.TempDir(), "run", "--cron", "@every 10ms", "--", "sh", "-c", "sleep 100 & echo $!; wait")
			grandchild := line()
			check(t, cmd.Process.Signal(sig))
			if last := line(); !strings.Contains(last, "stopped by signal: "+sig.String()) {
				t.Errorf("it said %q", last)
			}
			want := "exit status " + strconv.Itoa(128+int(sig))
			if sig == syscall.SIGINT {
				want = "signal: interrupt"
			}
			if ending(cmd) != want {
				t.Error(cmd.ProcessState)
			}
			expectGone(t, grandchild)
		})
	}
}

func TestAnIgnoredSignalStaysIgnored(t *testing.T) {
	cmd := program(t, t.TempDir(), "run", "--stream", "--retry", "none base=1ms", "--", "sh", "-c", `kill -HUP $PPID $$; echo $INTERVALOK_ATTEMPT; test $INTERVALOK_ATTEMPT = 2`)
	cmd.Path, cmd.Args = must(exec.LookPath("nohup")), append([]string{"nohup"}, cmd.Args...)
	if out, errs, code := finish(t, cmd); out != "1\n2\n" || code != 0 {
		t.Errorf("exit %d\n%s%s", code, out, errs)
	}
}

func TestTimeout(t *testing.T) {
	for _, script := range []string{
		"sleep 100 & echo $!; wait",
		"trap 'exit 0' TERM; sleep 100 & echo $!; wait",
		"trap '' TERM; sleep 100 & echo $!; wait",
		"(trap '' TERM; exec sleep 100) & echo $!; wait",
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			out, errs, code := finish(t, program(t, "", "run", "--stream", "--timeout", "300MS", "--kill-after", "50ms", "--attempts", "2", "--retry", "none base=1ms", "--", "sh", "-c", script))
			if code != 124 || strings.Count(errs, "timed out after 300ms") != 2 {
				t.Errorf("exit %d\n%s%s", code, out, errs)
			}
			for pid := range strings.Lines(out) {
				expectGone(t, pid)
			}
		})
	}
}

func TestStopOn(t *testing.T) {
	for code, attempts := range map[int]string{2: "1\n", 3: "1\n2\n", 64: "1\n", 78: "1\n", 79: "1\n2\n"} {
		out, errs, got := finish(t, program(t, "", "run", "--stream", "--stop-on", "2, 64 - 78", "--attempts", "2", "--retry", "none base=1ms", "--",
			"sh", "-c", "echo $INTERVALOK_ATTEMPT; exit $0", strconv.Itoa(code)))
		if out != attempts || got != code {
			t.Errorf("%d: exit %d\n%s%s", code, got, out, errs)
		}
	}
}

func TestAScriptThatCannotRunEndsTheSchedule(t *testing.T) {
	for _, tt := range []struct {
		script, says string
		code         int
	}{
		{"echo hello\n", "#!/bin/sh", 126},
		{"#!sh\n", "full path", 127},
		{"#!/no/such/env sh\n", "/no/such/env", 127},
		{"#!/no/such/shell\n", "/no/such/shell", 127},
		{"#!/usr/bin/env nosuchshell\n", "nosuchshell", 127},
		{"#!/bin/sh\r\necho hello\r\n", "line ends", 127},
		{"\x00\x01", "exec format error", 126},
		{"#!/bin/sh\nrm $0\n", "no such file", 127},
	} {
		path := filepath.Join(t.TempDir(), "job")
		check(t, os.WriteFile(path, []byte(tt.script), 0o700))
		if out, errs, code := finish(t, program(t, "", "run", "--cron", "@every 10ms", "--", path)); code != tt.code || !strings.Contains(errs, tt.says) {
			t.Errorf("%q: exit %d\n%s%s", tt.script, code, out, errs)
		}
	}
}

func TestJSONLog(t *testing.T) {
	_, errs, code := finish(t, program(t, "", "run", "--log", "JSON", "--tz", "UTC", "--attempts", "2", "--retry", "none base=1ms", "--", "sh", "-c", "exit 3"))
	var got []string
	for line := range strings.Lines(errs) {
		var record struct{ Level, Kind, Error string }
		check(t, json.Unmarshal([]byte(line), &record))
		got = append(got, record.Level+"|"+record.Kind+"|"+record.Error)
	}
	want := []string{"WARN||", "WARN|retrying|exit status 3", "ERROR|gave up|retry: stopped after 2 attempts (no attempts left): exit status 3"}
	if code != 3 || !slices.Equal(got, want) {
		t.Errorf("exit %d\n%s", code, errs)
	}
}

func TestAFlagWithNoEffectGetsAWarning(t *testing.T) {
	for args, want := range map[string]string{
		"--tz|UTC":                   "--tz has no effect without --cron",
		"--max-lateness|1ns":         "--max-lateness has no effect",
		"--catch-up|All":             "--catch-up has no effect",
		"--now":                      "--now has no effect without --cron",
		"--attempts|1|--stop-on|3-4": "--stop-on has no effect with --attempts 1",
	} {
		if out, errs, code := finish(t, program(t, "", strings.Split("run|"+args+"|--|echo|ran", "|")...)); code != 0 || out != "ran\n" || !strings.Contains(errs, want) {
			t.Errorf("%s: exit %d\n%s%s", args, code, out, errs)
		}
	}
}
