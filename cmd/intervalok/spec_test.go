package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

const paydays = "\ufeff" + `{"at": ["0 9 25 * *"], "zone": "Europe/London", "roll": "back",` + "\r\n" +
	`"except": [{"days": "0 0 * * SAT,SUN"}, {"dates": ["2026-12-25", "2026-12-28"]}]}`

// inTheYear9000 is further from the references than a Duration holds.
const inTheYear9000 = `{"at": ["0 0 0 1 1 * 9000"], "zone": "Europe/Berlin", "roll": "back", "except": [{"dates": ["9000-01-01"]}]}`

func TestSpecs(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "pay.json"), []byte(paydays), 0o600))
	for _, tt := range []struct {
		args, stdin, want string
		code              int
	}{
		{"next --spec pay.json --from 2026-12-01", "", `^At 09:00 on the 25th.*\n\nThu 2026-12-24 09:00:00 GMT`, 0},
		{"prev --spec - --from 2026-12-01 --tz UTC -n 2 --json", paydays, `(?s)"expression": "\{\\"at.*2026-10-23T08:00:00Z`, 0},
		{"next --spec - --from 2026-03-29 -n 1", `{"at": ["30 2 * * *"], "zone": "Europe/Berlin"}`, "gap: the clocks skip 2026-03-29 02:30", 0},
		{"next --spec - --from 2026-01-01", inTheYear9000, "Tue 8999-12-31 00:00:00 CET", 0},
		{"prev --spec - --from 9999-01-01", inTheYear9000, "Tue 8999-12-31 00:00:00 CET", 0},
		{"next --spec pay.json --dialect quartz", "", "--dialect has no effect on a spec", 0},
		{"next --spec pay.json @daily", "", "not both", 2},
		{"next --spec none.json", "", "none.json", 2},
		{"next --spec -", "{\n\"at\": [\"@daily\"],\n}", "line 3: .*JSON", 2},
		{"next --spec - --from 2027-01-01 -n 1", "at: ['0 9 1 * *']\r\nzone: +05:30\r\nroll: forward\r\nnth: 2\r\nexcept:\r\n- dates: [2027-01-01]", "2027-01-03 09:00:00", 0},
		{"next --spec -", "at:\n\t- '@daily'", "line 2: .*tabs", 2},
		{"next --spec -", "at: ['@daily']\n---\nat: ['@hourly']", "line 3: a second document", 2},
		{"next --spec -", "at: ['@daily']\nzome: UTC", "unknown key", 2},
		{"next --spec -", "", "empty", 2},
		{"next --spec none.json --spec pay.json", "", `--spec "none.json" has no effect`, 0},
		{"check --spec pay.json --spec -", `{"at": ["0 25 * * *"]}`, "(?s)^pay.json.*1 of 2 inputs could not be read", 2},
		{"next --spec - --from 2027-01-01", `{"at": ["* * * * * *"], "except": [{"from": "* * * * * *", "for": "1s"}]}`, "warning: .*as far as the search got\n\n$", 0},
		{"next --spec -", `{"at": ["0 25 * * *"]}`, `(?s)at\[0\]: cron: hour.*\^`, 2},
		{"run --spec pay.json --cron @daily -- true", "", "not both", 2},
		{"run --spec - -- true", paydays, "standard input is the command's", 2},
	} {
		cmd := program(t, dir, strings.Fields(tt.args)...)
		cmd.Stdin = strings.NewReader(tt.stdin)
		if out, errs, code := finish(t, cmd); code != tt.code || !regexp.MustCompile(tt.want).MatchString(out+errs) {
			t.Errorf("%s: exit %d\n%s%s", tt.args, code, out, errs)
		}
	}
}

func TestASpecsWindowsHoldBackRetriesUnlessItRolls(t *testing.T) {
	for text, want := range map[string]bool{paydays: false, strings.Replace(paydays, "back", "", 1): true} {
		path := filepath.Join(t.TempDir(), "pay.json")
		check(t, os.WriteFile(path, []byte(text), 0o600))
		if j := must(parseJob([]string{"--spec", path, "--", "true"})); j.plan.Blackout.Contains(time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)) != want {
			t.Errorf("%s: the blackout is wrong", text)
		}
	}
}
