package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func repository(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

func TestCheckFiles(t *testing.T) {
	const cronJob = "kind: CronJob\nspec:\n  timeZone: Europe/Berlin\n  schedule: 30 2 * * *"
	dir := repository(t, map[string]string{
		"good/crontab":        "MAILTO=\"\"\n@reboot root start\n30 2 * * * root backup\n",
		"good/accepted.yaml":  cronJob + " # intervalok:ignore\n",
		"good/chart.yaml":     "{{- if .Values.on }}\nkind: CronJob\n{{- end }}\n",
		"good/README.md":      "# Jobs\n\nThey run: daily: mostly.\n",
		"good/vendor/a.cron":  "nonsense\n",
		"noted/month.cron":    "0 9 31 * * report\n",
		"doubtful/job.yml":    cronJob,
		"wrong/night.crontab": "10 22-4 * * * date +%F\n",
		"wrong/spec.yaml":     "at:\n  - '@daily'\n  - 61 * * * *\nzone: Mars\n",
	})
	for _, tt := range []struct {
		args, want string
		code       int
	}{
		{"good", `^checked 2 schedules in 2 files; passed over 1 file .*\nintervalok: passed over good.chart.yaml: .*\n$`, 0},
		{". --exclude wrong --exclude *.yml --exclude good/", `^noted.*\nchecked 1 schedule`, 0},
		{". --exclude /wrong/*.yaml --exclude ./doubtful --exclude **/night.* --exclude crontab/", `checked 3 schedules`, 0},
		{"wrong --exclude wrong/spec.yaml --exclude /night.crontab", `^checked 0 schedules`, 0},
		{"wrong/spec.yaml noted --exclude wrong", `checked 1 schedule`, 0},
		{"wrong --exclude good/wrong --exclude spec", `checked 2 schedules`, 2},
		{". --exclude [", `--exclude: must be a name or a path`, 2},
		{"good/README.md", `^checked 0 schedules in 1 file\n$`, 0},
		{"good/chart.yaml", `^good/chart.yaml:\d: error: the file is a template`, 2},
		{"good/crontab --tz Europe/Berlin", `^checked 1 schedule`, 0},
		{"good/crontab --dialect quartz", `--dialect has no effect on files`, 0},
		{"noted", `^noted/month.cron:1: note: day-of-month "31".* there\nchecked 1 schedule in 1 file, and found 1 note\n$`, 0},
		{"noted --strict", `note: .*\(fails the check\)`, 1},
		{"doubtful --tz UTC", `^doubtful/job.yml:4: warning: skipped: 2026-03-29 02:30.*\ndoubtful/job.yml:4: warning: doubled: .*\nchecked .* 2 warnings\n$`, 1},
		{"wrong", `^wrong/night.crontab:1: error: .*never runs.*\n.*:1: warning: .*%.*\nwrong/spec.yaml:4: error: .*Mars.*\nwrong/spec.yaml:3: error: .*at\[1\].*\nchecked`, 2},
		{".", `\nchecked 6 schedules in 6 files, and found 3 errors, 3 warnings and 1 note; passed over 1 file .*\n.*chart.yaml.*\n$`, 2},
		{"@daily noted", `^@daily\n.*\nnoted/.*\nchecked`, 0},
		{"0 9 good noted 1", "in quotes", 2},
	} {
		cmd := program(t, dir, strings.Fields("check --from 2026-01-01 "+tt.args)...)
		cmd.Env = append(cmd.Env, "TZ=Europe/Berlin")
		if out, errs, code := finish(t, cmd); code != tt.code || !regexp.MustCompile(tt.want).MatchString(filepath.ToSlash(out)+errs) {
			t.Errorf("%s: exit %d\n%s%s", tt.args, code, out, errs)
		}
	}

	cmd := program(t, dir, "check", "--json", "--from", "2026-01-01", "good", "doubtful")
	cmd.Env = append(cmd.Env, "TZ=Asia/Tokyo")
	out, _, code := finish(t, cmd)
	var got []struct {
		File, Zone string
		Line       int
		OK         bool
	}
	check(t, json.Unmarshal([]byte(out), &got))
	if code != 1 || filepath.ToSlash(fmt.Sprint(got)) != "[{good/accepted.yaml Europe/Berlin 4 true} {good/crontab UTC 3 true} {doubtful/job.yml Europe/Berlin 4 false}]" {
		t.Errorf("exit %d: %v", code, got)
	}
	if out, _, code := finish(t, program(t, t.TempDir(), "check", "--json", ".")); out != "[]\n" || code != 0 {
		t.Errorf("an empty folder: exit %d: %s", code, out)
	}
}

func TestCheckOneFile(t *testing.T) {
	const workflow = "on:\n  schedule:\n    - cron: "
	for _, tt := range []struct {
		name, text, want string
		code             int
	}{
		{"w.yml", workflow + "'*/7 * * * *'\n", "note: two runs are 4 minutes apart", 0},
		{"w.yml", workflow + "'*/4 * * * *'\n", "warning: two runs are 4 minutes apart", 1},
		{"crontab", "CRON_TZ=Europe/Berlin\n30 2 * * * x\n", "(?s)skipped: 2026-03-29 02:30.*doubled: 2026-10-25 02:30", 1},
		{"crontab", "MAILTO=\n@daily x\n", "note: Debian 12", 0},
		{"crontab", "# intervalok:ignore\n0 0 9 * * * * x\n", "checked 1 schedule in 1 file\n", 0},
		{"job.yaml", "kind: CronJob\nspec:\n  schedule: */5 * * * * # intervalok:ignore\n", "checked 0 schedules in 1 file\n", 0},
		{"spec.yaml", "zone: Mars\nat:\n- '@daily'\n- 61 * * * * # intervalok:ignore\n", "^[^\n]*Mars.*\n.*found 1 error", 2},
		{"spec.yaml", "at:\n- '@daily'\n- 0 0 13 * 5\n- 0 0 31 * *\n", ":3: warning: at.1.*\n.*:4: note: at.2", 1},
		{"chart.yaml", "---\n# Source: a\nkind: Service\n---\nkind: CronJob\nspec: {schedule: 61 * * * *}\n", ":6: error: cron: minute", 2},
		{"job.json", `{"kind": "CronJob", "spec": {"schedule": "@daily"}}`, "checked 1 schedule", 0},
		{"crontab", "# m h\nSHELL=/bin/sh\n*/5 * * * * monitor --all\n@reboot start\n", "checked 1 schedule in 1 file\n", 0},
		{"crontab", "0 9 * * * x\r\n", ":1: error: .*CRLF", 2},
	} {
		piped := program(t, "", "check", "--from", "2026-01-01", "-")
		piped.Stdin = strings.NewReader(tt.text)
		for _, cmd := range []*exec.Cmd{piped, program(t, repository(t, map[string]string{tt.name: tt.text}), "check", "--from", "2026-01-01", ".")} {
			if out, errs, code := finish(t, cmd); code != tt.code || !regexp.MustCompile(tt.want).MatchString(out) {
				t.Errorf("%q, as %s: exit %d\n%s%s", tt.text, cmd.Args[4], code, out, errs)
			}
		}
	}
}

func TestAListOfExpressionsIsNoCrontab(t *testing.T) {
	for _, text := range []string{
		"0 0 9 * * MON-FRI", "0 0 9 * * ? 2030", "@every 5m", "CRON_TZ=UTC 0 9 * * *", "GAP=skip 0 9 * * *", "FREQ=DAILY", "DTSTART: 20260105T090000",
		"0 9 * * * Europe/Berlin", "@daily # at night", "0 9 * * *\n0 9 * * * oops\n", "0 0 0 * * Sunday",
	} {
		cmd := program(t, "", "check")
		cmd.Stdin = strings.NewReader(text)
		if out, errs, _ := finish(t, cmd); !strings.HasPrefix(out, "line 1: ") {
			t.Errorf("%q:\n%s%s", text, out, errs)
		}
	}
}

func TestWhatGitIgnoresFailsNoSearch(t *testing.T) {
	const bad = "61 * * * * x\n"
	dir := repository(t, map[string]string{".gitignore": "build/\n*.cron\n", "build/deep/crontab": bad, "build/data.json": "{", "old.cron": bad, "crontab": "@daily x\n"})
	if out, err := exec.Command("git", "init", dir).CombinedOutput(); err != nil {
		t.Skipf("git: %v: %s", err, out)
	}
	for path, want := range map[string]int{".": 0, "build": 2, "build/deep": 2, "old.cron": 2} {
		if out, errs, code := finish(t, program(t, dir, "check", path)); code != want || path == "." && strings.Count(errs, "git ignores") != 2 {
			t.Errorf("%s: exit %d\n%s%s", path, code, out, errs)
		}
	}
}
