package cron_test

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/intervalok/intervalok/cron"
)

// Whether Debian's cron 3.0pl1 accepts each case was confirmed with its crontab -n.
var (
	debianRuns = []string{
		"*/5 9-17 1,15 * *", "0 0 * * 5-7", "0 0 * * 7-7", "0 0 * * sun-7", "0 0 * jan-MAR/2 mon,wed", "*/100 0 * * *", "1-5/10 005 * * *",
		"*,5 5,*/2 * * *", "0\t0  */10 * 1", "0 0 13 * 5", "0 0 * * */7", "0 0 * * 1-7/2", "@daily", "@midnight", "@annually",
	}
	debianRefuses = map[string]string{
		"5/10 * * * *": "write 5-59/10", "0 0 L * *": "1 to 31", "0 0 ? * MON": "write *", "0 0 13 * +5": "0 to 7", "@every 5m": "*/5 * * * *",
		"0 0 * * MONDAY": "SUN to SAT", "0 0 * january *": "JAN to DEC", "0 0 * * 5L": "0 to 7", "0 0 15W * *": "1 to 31", "H * * * *": "0 to 59",
		"1,2, * * * *": "missing", "*/0 * * * *": "step", "0 0 * * */mon": "step", "0 0 * * 8": "0 to 7", "0 0 0 * *": "1 to 31", "5- * * * *": "0 to 59",
		"@DAILY": "write @daily", "@biweekly": "no such descriptor", "0 0 9 * * *": "6 fields", "~ * * * *": "0 to 59",
	}
	debianMisreads = map[string]string{
		"10 22-4 * * *": "never runs then: write 22-23,0-4", "5 3 * * FRI-MON": "never runs then: write 5-6,0-1", "0 0 * * FRI-SUN": "write 5-6,0",
		"0 22-4/2 * * *": "never runs", "0 0 * nov-feb *": "write 11-12,1-2", "0 9 * * 6#1": "runs every Saturday", "0 9 * * SUN#2": "runs every Sunday",
		"*5 * * * *": "reads only *", "1-2-3 * * * *": "reads only 1-2", "0~30 * * * *": "reads only 0", "1-5/2/3 * * * *": "reads only 1-5/2",
		"0 9 * * 1..5": "runs every Monday", "0 9–17 * * *": "typographic",
	}
)

var extension = regexp.MustCompile(`@every|rrule|H\(|put \+|CRON_TZ|\dL\b`)

func TestCrontabRunsAsStandardDoes(t *testing.T) {
	for _, expr := range debianRuns {
		s, err := cron.Parse("TZ=Europe/Berlin "+expr, cron.WithDialect(cron.Crontab))
		if err != nil {
			t.Error(err)
			continue
		}
		sameInstants(t, s, must(asStored("TZ=Europe/Berlin "+expr)))
		roundTrip(t, s)
		for _, w := range append(s.Warnings(), s.Notes()...) {
			if extension.MatchString(w.Message) {
				t.Errorf("%s: %s", expr, w)
			}
		}
	}
}

func TestCrontabRefusesTheRest(t *testing.T) {
	for _, cases := range []map[string]string{debianRefuses, debianMisreads} {
		for expr, want := range cases {
			_, err := cron.Parse(expr, cron.WithDialect(cron.Crontab), cron.WithHashKey("key"))
			if fault, ok := errors.AsType[*cron.ParseError](err); !ok || !strings.Contains(fault.Reason(), want) || extension.MatchString(fault.Reason()) {
				t.Errorf("%s: %v", expr, err)
			}
		}
	}
}

func TestStandardNotesWhatACrontabWouldMisread(t *testing.T) {
	for expr, want := range map[string]string{"10 22-4 * * *": "never runs", "5 3 * * FRI-MON": "never runs", "0 9 * * 6#1": "every Saturday", "0 10 22-4 * * *": "", "0 9 * * 5L": ""} {
		s := cron.MustParse(expr, cron.Strict())
		if notes := s.Notes(); len(notes) != min(len(want), 1) || want != "" && !strings.Contains(notes[0].Message, want) {
			t.Errorf("%s: %v", expr, notes)
		}
	}
}
