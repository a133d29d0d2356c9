package cron_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/intervalok/intervalok/cron"
)

func TestSpringAndJenkins(t *testing.T) {
	for _, line := range lines("dialects.tsv")[1:] {
		col := strings.Split(line, "\t")
		loc := systemZone(col[2])
		s, err := cron.Parse("DIALECT="+col[0]+" "+col[1], cron.WithLocation(loc), cron.WithHashKey(col[3]))
		if err != nil {
			t.Errorf("%s: %v", line, err)
			continue
		}
		if ref := at(col[4]).In(loc); show(s.Next(ref)) != col[5] || show(s.Prev(ref)) != col[6] {
			t.Errorf("%s\n\tgot next %s, prev %s", line, show(s.Next(ref)), show(s.Prev(ref)))
		}
		roundTrip(t, s)
	}
}

func TestWhatEachDialectsOwnSystemDoes(t *testing.T) {
	for _, tt := range []struct {
		dialect         cron.Dialect
		expr, ref, next string
	}{
		{cron.Spring, "0 0 9 1-7 * MON", "2026-01-06T00:00:00Z", "2026-02-02T09:00:00Z"},
		{cron.Spring, "0 0 0 * * */2", "2026-01-02T12:00:00Z", "2026-01-04T00:00:00Z"},
		{cron.Spring, "0 0 0 31W * *", "2026-05-01T00:00:00Z", "2026-07-31T00:00:00Z"}, // 31 May is a Sunday
		{cron.Spring, "0 0 0 31W,LW * *", "2026-05-01T00:00:00Z", "2026-05-29T00:00:00Z"},
		{cron.Jenkins, "0 6 8-14,22-28 * 6", "2026-01-11T00:00:00Z", "2026-01-24T06:00:00Z"},
		{cron.Jenkins, "TZ=Asia/Tokyo\r\n# at nine, TZ=UTC\r\n\r\n  0 9 * * *\r\n# end", "2026-01-01T12:00:00Z", "2026-01-02T00:00:00Z"},
		{cron.Quartz, "0 /15 * * * ?", "2026-01-01T00:20:00Z", "2026-01-01T00:30:00Z"},
		{cron.Quartz, "0/0 5/0 * * * ?", "2026-01-01T00:05:00Z", "2026-01-01T01:05:00Z"},
		{cron.EventBridge, "TZ=Europe/Berlin AT( 2027-03-01t09:00:05 )", "2026-01-01T00:00:00Z", "2027-03-01T08:00:05Z"},
		{cron.EventBridge, "at(2027-03-01T09:00:00)", "2027-03-01T09:00:00Z", "none"},
		{cron.EventBridge, "cron(0 12 * * ? *)", "2199-12-31T00:00:00Z", "2199-12-31T12:00:00Z"},
		{cron.EventBridge, "cron(0 12 * * ? *)", "2199-12-31T12:00:00Z", "none"},
		{cron.EventBridge, "ANCHOR=2026-01-05T09:00:00Z rate(7 days)", "2026-01-06T00:00:00Z", "2026-01-12T09:00:00Z"},
		{cron.Kubernetes, "DIALECT=quartz 0 0 0 ? * 1", "2026-01-01T00:00:00Z", "2026-01-04T00:00:00Z"},
	} {
		s := cron.MustParse(tt.expr, cron.WithDialect(tt.dialect), cron.Strict())
		roundTrip(t, s)
		if show(s.Next(at(tt.ref))) != tt.next {
			t.Errorf("%v: got %s", tt, show(s.Next(at(tt.ref))))
		}
	}
	s, late := cron.MustParse("DIALECT=eventbridge 0 12 * * ? *"), at("2300-01-01T00:00:00Z")
	if show(s.Prev(late)) != "2199-12-31T12:00:00Z" || s.Count(at("2199-01-01T00:00:00Z"), late) != 365 {
		t.Errorf("past 2199: got %v", s.Prev(late))
	}
}

func TestNotes(t *testing.T) {
	for expr, want := range map[string]string{
		"*/7 * * * *":                         `minute "*/7": 7 doesn't divide 60, so minute 56 is followed by minute 0 after a gap of 4 minutes`,
		"0 1-23/5 * * *":                      "hour 21 is followed by hour 1 after a gap of 4 hours",
		"0 0 */2 * *":                         "the run on the 31st is followed by one on the 1st",
		"0 0 1 */5 *":                         "November is followed by January after a gap of 2 months",
		"0 0 * * */2":                         "Saturday is followed by Sunday after a gap of 1 day",
		"0 0 31 * *":                          "no 31st in February, April, June, September and November",
		"0 0 1,29W 1-3 *":                     "no 29th in February outside leap years",
		"* 9 * * *":                           "60 times",
		"* 0 * * * *":                         "every second of each chosen minute",
		"TZ=UTC @every 24h":                   `zone "UTC": has no effect`,
		"ANCHOR=2026-01-01T00:00:00Z @daily":  "the anchor has no effect",
		"DIALECT=eventbridge rate(1 minutes)": "AWS refuses this: write rate(1 minute)",
		"DIALECT=eventbridge rate(5 hour)":    "write rate(5 hours)",
		"DIALECT=eventbridge cron(0 9 ? * 2#1,6#3 *)": "AWS refuses",
		"DIALECT=kubernetes TZ=UTC 0 9 * * *":         "timeZone",
		"DIALECT=kubernetes @Daily":                   "lower case",
		"DIALECT=quartz 0 0 9 ? * MON-FRI/2":          "Quartz 2.3.2 ignores",
		"DIALECT=quartz 0 0 9 1,L * ?":                "Quartz 2.3.2 refuses",
		"DIALECT=quartz 0 0 9 ? * 2#1,6#3":            "Quartz 2.3.2 refuses",
		"DIALECT=jenkins HASH=1 H/25 * * * *":         "25 doesn't divide 60",
		"*/15 9-17 1,15,L * *":                        "", "3-59/5 */2 * */3 *": "", "0-30/7 * * * *": "", "*/7 9 * * *": "", "0 0 31 1,3 *": "", "0 0 1-31 * *": "",
		"* * * * * *": "", "@every 1h": "", "@hourly": "", "DIALECT=eventbridge rate(2 days)": "", "DIALECT=quartz 0 0 9 ? * MON-FRI": "",
	} {
		notes := cron.MustParse(expr, cron.Strict()).Notes()
		if len(notes) != min(len(want), 1) || !strings.Contains(fmt.Sprint(notes), want) {
			t.Errorf("%s: got %q", expr, notes)
		}
	}
	if notes := cron.MustParse("@daily", cron.WithDialect(cron.Kubernetes), cron.WithLocation(systemZone("UTC"))).Notes(); notes != nil {
		t.Errorf("a zone that is no prefix: %q", notes)
	}
}
