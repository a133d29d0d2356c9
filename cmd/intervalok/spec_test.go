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
		{"next --spec -", "at:\n  - '@daily'", "line 1: .*JSON", 2},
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
