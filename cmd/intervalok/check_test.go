package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	for _, tt := range []struct {
		args, stdin, want string // the arguments are separated by |
		code              int
	}{
		{"30 2 * * *|--dialect|kubernetes", "", `^30 2 \* \* \*\n  At 02:30 every day \(Europe/Berlin\)\n` +
			`  skipped: 2026-03-29 02:30, as the clocks go forward on 29 March \(fails the check\)\n  doubled: 2026-10-25 02:30, as the clocks go back on 25 October \(fails the check\)\n`, 1},
		{"0 */2 * * *|0 0/2 * * *|0 0-23/2 * * *|0 2/6 * * *|*/20 0-5 * * *|0,20,40 0-5 * * *|--dialect|kubernetes", "", `(?s)^(.*skipped: [^(]*){6}$`, 0},
		{"*/30 2 * * *|0,30 2 * * *|0 2,14 * * *|--dialect|kubernetes", "", "3 of 3 inputs to look at", 1},
		{"FREQ=MINUTELY;BYMINUTE=0,30", "", "skipped: 2026-10-25 02:00 and 02:30, as the clocks go back on 25 October\n", 0},
		{"cron(0 2 * * ? 2024)|--dialect|eventbridge", "", "warning: the schedule never fires again: its last run was on .*31 December 2024", 1},
		{"0 0 30 2 *", "", `^.*\n.*\n  warning: the schedule never fires: .*\n  note.*\nintervalok`, 1},
		{"H * * * *", "", "--hash-key", 2},
		{"--|@daily|--strict", "", `--strict\n  error: `, 2},
		{"./missing.yaml", "", "error: .*missing.yaml", 2},
		{"", "@daily # nightly\n0 9 * * 6#1\t# first Saturday\n# intervalok:ignore\n0 0 13 * 5", `^line 1: @daily\n.*\n\nline 2: 0 9 \* \* 6#1\n.*\n  note: .*every Saturday\n\nline 4.*\n.*\n$`, 0},
		{"", "DTSTART:20260105T090000\r\nRRULE:FREQ=WEEKLY;INTERVAL=2\r\nEXDATE:20260119T090000\r\n\r\nRRULE:FREQ=DAILY;BYHOUR=9", `^line 1: DTSTART.*EXDATE.*\n.*2 weeks.*\n\nline 5: `, 0},
		{"--spec|-", `{"at":["61 * * * *"],"zone":"Mars"}`, `  error: .*zone.*\n  error: .*at\[0\]`, 2},
		{"0,30 2 * * *", "", `moved: 2026-03-29 02:00 and 02:30 to 03:00 CEST.*\n$`, 0},
		{"FREQ=DAILY;BYHOUR=2;BYMINUTE=30", "", `moved: 2026-03-29 02:30 to 03:30 CEST.*\n$`, 0},
		{"FREQ=DAILY;BYHOUR=2;UNTIL=20260328|FREQ=DAILY;BYHOUR=2 EXDATE:20260329|30 2 * * 1-6", "", `^(.*\n  At.*\n\n?){3}$`, 0},
		{"* * * * *|15 0-23 * * *|--dialect|kubernetes", "", `(?s)skipped: 2026-03-29 02:00 through 02:59 \(60 runs\).*doubled: 2026-10-25 02:15`, 0},
		{"H H(2-2) * * *|--dialect|jenkins|--hash-key|job", "", "skipped", 1},
		{"@every 1h|--strict", "", `^@every 1h\n  Every hour\n$`, 0},
		{"0 0 13 * 5", "", "warning: day-of-week", 1},
		{"0 9 31 * *", "", "note: day-of-month", 0},
		{"0 9 31 * *|--strict", "", "note: day-of-month", 1},
		{"", "\ufeff# jobs\r\n61 * * * *\r\r\t0 0 13 * 5 \r\n@daily\x1b", `(?s)^line 2: 61.*error: cron: minute.*line 4: 0 0 13.*warning.*line 5: @daily\\x1b\n.*2 of 3 inputs`, 2},
		{"-", "@daily", "^line 1: @daily", 0},
		{"", "\n", "nothing to check", 2},
		{"0|9|a.txt|b.txt|1", "", "in quotes", 2},
		{"--spec|-", `{"at":["0 30 2 * * ?"],"dialect":"quartz","zone":"America/New_York"}`, "skipped: 2026-03-08 02:30", 1},
		{"--spec|-", `{"at":["0 30 2 31 * ?","0 30 2 * * ?"],"dialect":"quartz","zone":"America/New_York","except":[{"dates":["2026-03-08"]}]}`, `note: at\[0\]: day-of-month.*\n$`, 0},
		{"--spec|-", `{"at":[]}`, "error: .*at: is missing", 2},
	} {
		cmd := program(t, "", strings.FieldsFunc("check|--tz|Europe/Berlin|--from|2026-01-01|"+tt.args, func(r rune) bool { return r == '|' })...)
		cmd.Stdin = strings.NewReader(tt.stdin)
		if out, errs, code := finish(t, cmd); code != tt.code || !regexp.MustCompile(tt.want).MatchString(out+errs) {
			t.Errorf("%s: exit %d\n%s%s", tt.args, code, out, errs)
		}
	}
}

// In Berlin, 02:30 is skipped on Sunday 29 March 2026 and comes twice on Sunday 25 October.
func TestCheckFollowsRunsThroughASpecsWindows(t *testing.T) {
	const (
		moved    = "moved 2026-03-29 [02:30];"
		skipped  = "skipped 2026-03-29 [02:30];"
		doubled  = "doubled 2026-10-25 [02:30];"
		weekends = `"except":[{"days":"0 0 * * SAT,SUN"}]`
	)
	for fields, want := range map[string]string{
		`"at":["30 2 30 * *"],"roll":"back","except":[{"dates":["2026-03-30"]}]`:                      moved,
		`"at":["0 2 27 * *"],"offset":"30m","roll":"forward","except":[{"days":"0 0 * * FRI,SAT"}]`:   moved,
		`"at":["@every 24h"],"offset":"90m","roll":"forward","except":[{"dates":["2026-03-28"]}]`:     moved,
		`"at":["0,30 2 30 * *"],"roll":"back","except":[{"dates":["2026-03-30"]}]`:                    "moved 2026-03-29 [02:00 02:30];",
		`"at":["30 3 30 * *"],"roll":"back","except":[{"dates":["2026-03-30"]}]`:                      "",
		`"at":["30 2 30 * *"],"roll":"back","except":[{"dates":["2026-03-29","2026-03-30"]}]`:         "",
		`"at":["30 2 30 * *"],"roll":"back","except":[{"dates":["2026-03-30"]}],"start":"2026-04-01"`: "",
		`"at":["30 2 26 * *"],"roll":"back","except":[{"dates":["2026-10-26"]}]`:                      "",

		`"at":["*/30 * * * *"],"roll":"back","except":[{"dates":["2026-03-30"]}],"end":"2026-06-01"`: "moved 2026-03-29 [02:00 02:30];skipped 2026-03-29 [02:00 02:30];",
		`"at":["30 2 25 * *"]`:                                doubled,
		`"at":["30 2 25 * *"],"offset":"2h"`:                  doubled,
		`"at":["30 2 25 * *"],"roll":"back",` + weekends:      "", // both passes land on Friday's 02:30
		`"at":["30 2 25 * *"],"start":"2026-10-25T01:00:00Z"`: "", // between the passes
		`"at":["30 2 25 * *"],"end":"2026-10-25T01:00:00Z"`:   "",
		`"at":["30 * * * *","30 2 * * *"]`:                    skipped + doubled,
	} {
		cmd := program(t, "", "check", "--json", "--from", "2026-01-01", "--spec", "-")
		cmd.Stdin = strings.NewReader(`{"zone":"Europe/Berlin","dialect":"kubernetes",` + fields + "}")
		out, errs, code := finish(t, cmd)
		var found []struct {
			ClockChanges []struct {
				Effect, Date string
				Times        []string
			} `json:"clock_changes"`
		}
		check(t, json.Unmarshal([]byte(out), &found))
		got := ""
		for _, c := range found[0].ClockChanges {
			got += fmt.Sprintf("%s %s %v;", c.Effect, c.Date, c.Times)
		}
		if got != want || (code != 0) != strings.Contains(want, doubled) {
			t.Errorf("%s: exit %d, %s %s", fields, code, got, errs)
		}
	}
}

func TestCheckJSON(t *testing.T) {
	out, _, code := finish(t, program(t, "", "check", "--json", "--from", "2026-01-01", "GAP=skip TZ=Europe/Berlin 30 2 * * *", "nonsense", "*/7 * * * *"))
	var got []struct {
		OK           bool
		Error        string
		Notes        []string
		ClockChanges []struct {
			Effect, Date string
			Times        []string
			Fixed        bool
		} `json:"clock_changes"`
	}
	check(t, json.Unmarshal([]byte(out), &got))
	if code != 2 || len(got) != 3 || fmt.Sprint(got[0]) != "{false  [] [{skipped 2026-03-29 [02:30] true}]}" || got[1].Error == "" || !got[2].OK || len(got[2].Notes) != 1 {
		t.Errorf("exit %d\n%s", code, out)
	}
}
