package main

import (
	"encoding/json"
	"fmt"
	"os"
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
		{"good", `^checked 2 schedules in 2 files; passed over 1 file .*\n$`, 0},
		{"good/README.md", `^checked 0 schedules in 1 file\n$`, 0},
		{"good/chart.yaml", `^good/chart.yaml:\d: error: the file is not valid YAML`, 2},
		{"good/crontab --tz Europe/Berlin", `^checked 1 schedule`, 0},
		{"good/crontab --dialect quartz", `--dialect has no effect on files`, 0},
		{"noted", `^noted/month.cron:1: note: day-of-month "31".* there\nchecked 1 schedule in 1 file, and found 1 note\n$`, 0},
		{"noted --strict", `note: .*\(fails the check\)`, 1},
		{"doubtful --tz UTC", `^doubtful/job.yml:4: warning: skipped: 2026-03-29 02:30.*\ndoubtful/job.yml:4: warning: doubled: .*\nchecked .* 2 warnings\n$`, 1},
		{"wrong", `^wrong/night.crontab:1: error: .*never runs.*\n.*:1: warning: .*%.*\nwrong/spec.yaml:4: error: .*Mars.*\nwrong/spec.yaml:3: error: .*at\[1\].*\nchecked`, 2},
		{".", `\nchecked 6 schedules in 6 files, and found 3 errors, 3 warnings and 1 note; passed over 1 file .*\n$`, 2},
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
