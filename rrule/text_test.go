package rrule_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/rrule"
)

const (
	start       = "DTSTART;TZID=Europe/Berlin:20260105T090000"
	fortnightly = start + "\nRRULE:FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,FR"
)

func TestTextAsPeopleTypeIt(t *testing.T) {
	for _, text := range []string{
		"\ufeff" + fortnightly,
		"\n\t" + start + "\n\tRRULE:FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,FR\n",
		start + "\n FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,FR",
		start + ";\r\r    RRULE: FREQ = WEEKLY; INTERVAL=2 ;\nBYDAY=FR, MO,\u00a0FR;;",
		"RRULE:INTERVAL=02;\r\n FREQ=WEEKLY;WKST=MO;BYDAY=MO,FR\r\nDTS\r\n\tTART;VALUE=DATE-TIME;X-NOTE=\"a:b\";TZID=Europe/Ber\n lin:20260105T090000",
		"DTSTART; TZID = Europe/Berlin : 20260105T090000 interval=2;freq=weekly;byday=mo,fr",
	} {
		if r, err := rrule.Parse(text); err != nil || r.String() != fortnightly {
			t.Errorf("%q: got %q, %v", text, r, err)
		}
	}
}

func TestParseErrors(t *testing.T) {
	for _, tt := range [][3]string{
		{start + " FREQ=MONTHLY;BYMONTHDAY=1,32", "BYMONTHDAY", `rrule: BYMONTHDAY "32": must be 1 to 31, or -1 to -31`},
		{" \n", "", "empty"},
		{"EXDATE:20260105", "RRULE", "FREQ=DAILY"},
		{"BEGIN:VEVENT\nSUMMARY:Stand-up at 9\n" + fortnightly + "\nEND:VEVENT", "BEGIN", "only its DTSTART, RRULE, RDATE and EXDATE"},
		{fortnightly + "\nDTEND;TZID=Europe/Berlin:20260105T100000", "", "unknown line"},
		{"CRON_TZ=UTC @daily", "", "cron"},
		{"every monday", "", "must be DTSTART, RRULE"},
		{`"FREQ=DAILY"`, "", "quotes"},
		{start + `\nRRULE:FREQ=DAILY`, "", "real line ends"},
		{"RRULE;FREQ=DAILY", "RRULE", "colon"},
		{"FREQ=DAILY BYHOUR=9", "FREQ", "semicolon"},
		{"FREQ=DAILY;BYHOUR=1 2", "BYHOUR", "0 to 23"},
		{"FREQ=DAILY;BYHOUR=1,", "BYHOUR", "0 to 23"},
		{"FREQ=DAILY;BYHOUR=1;BYHOUR=2", "BYHOUR", "twice"},
		{"FREQ=DAILY;DTSTART=20260105T090000Z", "DTSTART", "line of its own"},
		{"FREQ=YEARLY;BYEASTER=0", "RRULE", "unknown part"},
		{"FREQ=BIWEEKLY", "FREQ", "WEEKLY, MONTHLY"},
		{"FREQ=WEEKLY;BYDAY=MON", "BYDAY", "MO, TU"},
		{"FREQ=MONTHLY;BYDAY=0MO", "BYDAY", "2TU"},
		{"FREQ=YEARLY;BYWEEKNO=1;BYDAY=1MO", "BYDAY", "no number"},
		{"FREQ=WEEKLY;BYMONTHDAY=1", "BYMONTHDAY", "FREQ=WEEKLY"},
		{"FREQ=DAILY;BYYEARDAY=1", "BYYEARDAY", "YEARLY"},
		{"FREQ=MONTHLY;BYWEEKNO=1", "BYWEEKNO", "YEARLY"},
		{"FREQ=DAILY;BYSETPOS=1", "BYSETPOS", "another BY part"},
		{"FREQ=DAILY;BYHOUR=1;BYSETPOS=0", "BYSETPOS", "1 to 366"},
		{"FREQ=DAILY;WKST=1", "WKST", "MO, TU"},
		{"FREQ=DAILY;UNTIL=2026-01-05", "UNTIL", "20260105"},
		{"FREQ=DAILY;COUNT=3", "DTSTART", "COUNT"},
		{"FREQ=YEARLY;BYMONTH=3", "DTSTART", "its day"},
		{start + " FREQ=DAILY;COUNT=99999999999999999999", "COUNT", "trillion"},
		{"DTSTART:20260105T090000 " + fortnightly, "DTSTART", "one start"},
		{"DTSTART:20260230T090000 FREQ=DAILY", "DTSTART", "real date"},
		{"DTSTART:20260105T090000.5 FREQ=DAILY", "DTSTART", "real date"},
		{"DTSTART;TZID=Europe/Berlin:20260105T090000Z FREQ=DAILY", "DTSTART", "leave one"},
		{start + " FREQ=MONTHLY;SKIP=YES", "SKIP", "BACKWARD"},
		{`DTSTART;TZID="(UTC+01:00) Amsterdam, Berlin":20260105T090000 FREQ=DAILY`, "DTSTART", "Windows"},
		{"DTSTART;VALUE=DATE:20260105T090000 FREQ=DAILY", "DTSTART", "VALUE=DATE"},
		{fortnightly + " EXDATE;VALUE=PERIOD:20260105T090000/PT1H", "EXDATE", "DATE-TIME"},
		{fortnightly + strings.Repeat(" ", 256<<10), "", "256 KiB"},
	} {
		_, err := rrule.Parse(tt[0])
		if e, ok := errors.AsType[*rrule.ParseError](err); !ok || e.Text != tt[0] || e.Part != tt[1] || !strings.Contains(e.Error(), tt[2]) || len(e.Error()) > 300 {
			t.Errorf("%.100q: got %.300v", tt[0], err)
		}
	}
}

func TestOptionsAreStored(t *testing.T) {
	monday := time.Date(2026, 1, 5, 9, 0, 0, 5, berlin)
	for want, r := range map[string]*rrule.Rule{
		fortnightly: rrule.MustParse("FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,FR", rrule.WithStart(monday)),
		"DTSTART;TZID=America/New_York:20260105T030000\nRRULE:FREQ=DAILY": rrule.MustParse("FREQ=DAILY", rrule.WithStart(monday), rrule.WithLocation(newYork)),
		start + "\nRRULE:FREQ=DAILY":                                      rrule.MustParse(start+" FREQ=DAILY", rrule.WithStart(time.Unix(0, 0)), rrule.WithLocation(newYork)),
		"DTSTART;TZID=Europe/Berlin:00010101T000000\nRRULE:FREQ=DAILY":    rrule.MustParse("FREQ=DAILY", rrule.WithLocation(berlin)),
		"DTSTART;TZID=\"+05:30\":20260105T133000\nRRULE:FREQ=DAILY":       rrule.MustParse("FREQ=DAILY", rrule.WithStart(monday.In(time.FixedZone("IST", 19800)))),
		"DTSTART;TZID=Europe/Berlin:20260105T000000\nRRULE:FREQ=DAILY;UNTIL=20260701T215959Z": rrule.MustParse(
			"DTSTART;VALUE=DATE:20260105 FREQ=DAILY;UNTIL=20260701", rrule.WithLocation(berlin)),
	} {
		ref := at("2026-01-01T00:00:00Z")
		if back := reloaded(t, r); r.String() != want || first(back, ref, 300, time.RFC3339) != first(r, ref, 300, time.RFC3339) {
			t.Errorf("got %q, want %q", r, want)
		}
	}
}

func TestGoldenText(t *testing.T) {
	for _, line := range lines("text.golden.jsonl") {
		var row struct {
			Text rrule.Rule `json:"text"`
			Ref  time.Time  `json:"ref"`
			Next string     `json:"next"`
		}
		if err := json.Unmarshal([]byte(line), &row); err != nil || string(must(json.Marshal(row))) != line || first(&row.Text, row.Ref, 3, time.RFC3339) != row.Next {
			t.Errorf("%s: got %q, next %s, %v", line, &row.Text, first(&row.Text, row.Ref, 3, time.RFC3339), err)
		}
	}
}

func TestNilAndZeroNeverFire(t *testing.T) {
	now := at("2026-06-01T00:00:00Z")
	for _, r := range []*rrule.Rule{nil, {}, reloaded(t, new(rrule.Rule))} {
		if !r.Next(now).IsZero() || !r.Prev(now).IsZero() || r.UntilNext(now) != intervalok.Never || r.Count(now, now.AddDate(9, 0, 0)) != 0 || r.Location() != nil || r.Describe() == "" {
			t.Errorf("%#v fires", r)
		}
	}
}

func TestDescribe(t *testing.T) {
	for _, tt := range [][2]string{
		{start + " FREQ=WEEKLY;INTERVAL=2;BYDAY=MO", "At 09:00 on Monday, every 2 weeks from 5 January 2026 (Europe/Berlin)"},
		{start + " FREQ=YEARLY;INTERVAL=2;BYMONTH=11,12,1,2", "At 09:00 on the 5th of January, February, November and December, every 2 years from 5 January 2026 (Europe/Berlin)"},
		{start + " FREQ=DAILY;INTERVAL=10;COUNT=5", "At 09:00, every 10 days from 5 January 2026, 5 times (Europe/Berlin)"},
		{start + " FREQ=DAILY;UNTIL=20261231", "At 09:00 every day from 5 January 2026 until the end of 31 December 2026 (Europe/Berlin)"},
		{start + " FREQ=YEARLY EXDATE;VALUE=DATE:20270105", "At 09:00 on the 5th of January, every year from 5 January 2026, except on 5 January 2027 (Europe/Berlin)"},
		{start + " FREQ=MINUTELY;INTERVAL=90", "Every 90 minutes, from 5 January 2026 at 09:00 (Europe/Berlin)"},
		{"FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1;BYHOUR=17", "At 17:00 on the last weekday of the month"},
		{"FREQ=MONTHLY;BYMONTHDAY=28,29,30;BYSETPOS=-1", "At 00:00 on the 30th of the month (or the last day of a shorter month)"},
		{"FREQ=YEARLY;BYMONTH=11;BYDAY=4TH", "At 00:00 on the fourth Thursday of November, every year"},
		{"FREQ=MONTHLY;BYDAY=FR;BYMONTHDAY=13", "At 00:00 on the 13th of the month, if that is a Friday"},
		{"FREQ=YEARLY;BYWEEKNO=20;BYDAY=MO;WKST=SU", "At 00:00 on Monday in the 20th week of the year, every year, with weeks starting on Sunday"},
		{start + " FREQ=WEEKLY;COUNT=2;WKST=SU", "At 09:00 on Monday, every week from 5 January 2026, twice (Europe/Berlin)"},
		{start + " FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,FR;WKST=SU", "At 09:00 on Monday and Friday, every 2 weeks from 5 January 2026 (Europe/Berlin)"},
		{start + " FREQ=WEEKLY;INTERVAL=2;BYDAY=SU;WKST=SU", "At 09:00 on Sunday, every 2 weeks from 5 January 2026, with weeks starting on Sunday (Europe/Berlin)"},
		{start, "On 5 January 2026 at 09:00 (Europe/Berlin)"},
		{"DTSTART;VALUE=DATE:20261225", "On 25 December 2026"},
		{"DTSTART;VALUE=DATE:20261225 FREQ=YEARLY", "On the 25th of December, every year from 25 December 2026"},
		{"DTSTART;VALUE=DATE:20261225 FREQ=DAILY;INTERVAL=3", "Every 3 days from 25 December 2026"},
		{"FREQ=MONTHLY;BYMONTHDAY=-2", cron.MustParse("0 0 L-1 * *").Describe()},
		{"FREQ=MONTHLY;BYMONTHDAY=31;SKIP=BACKWARD", "At 00:00 on the last day of the month"},
		{"FREQ=DAILY;BYHOUR=9,12,17;BYSETPOS=-1", "At 17:00 every day"},
		{"FREQ=DAILY;BYHOUR=9,12,17;BYSETPOS=1,3", "At 09:00 and at 17:00 every day"},
		{"FREQ=MONTHLY;BYDAY=MO,FR;BYHOUR=9,17;BYSETPOS=3,-1", "At 09:00 on the second Monday or Friday of the month and at 17:00 on the last Monday or Friday of the month"},
		{"FREQ=DAILY;BYHOUR=9 EXRULE:FREQ=WEEKLY;BYDAY=SU;BYHOUR=9", "At 09:00 every day, except at 09:00 on Sunday, every week"},
		{"FREQ=HOURLY;BYMINUTE=0,30 RDATE:20260105T091500Z", "Every 30 minutes; and on 5 January 2026 at 09:15 UTC"},
	} {
		if got := rrule.MustParse(tt[0]).Describe(); got != tt[1] {
			t.Errorf("%s:\n got %q\nwant %q", tt[0], got, tt[1])
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range []string{
		fortnightly + ";UNTIL=20270101 EXDATE:20260119T080000Z,20260202", "FREQ=YEARLY;BYWEEKNO=-1,53;BYYEARDAY=-366,1;BYSETPOS=-1;WKST=SU",
		start + " RSCALE=GREGORIAN;FREQ=MONTHLY;BYMONTHDAY=-31,31;SKIP=FORWARD;BYSETPOS=1;X-A=1 EXRULE:FREQ=YEARLY;COUNT=2 EXDATE:",
		"DTSTART;TZID=W. Europe Standard Time:20260329T0100 FREQ=MINUTELY;INTERVAL=20;COUNT=9", "DTSTART;VALUE=DATE:20260105 RRULE: RDATE:20260109 EXDATE;TZID=/Asia/Tokyo:20260105T000000",
		"DTSTART:00010101T000000Z FREQ=SECONDLY;INTERVAL=86401;COUNT=9;BYHOUR=2", "DTSTART;VALUE=DATE:99991230 FREQ=MONTHLY;BYDAY=-1FR,MO RDATE;TZID=Asia/Tokyo:20260101T000000",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		r, err := rrule.Parse(text)
		if err != nil {
			if e, ok := errors.AsType[*rrule.ParseError](err); !ok || e.Reason() == "" || e.Offset > len(text) {
				t.Fatalf("got %#v", err)
			}
			return
		}
		back := reloaded(t, r)
		_ = r.Notes()
		for _, ref := range []time.Time{time.Time{}.Add(time.Hour), at("2026-03-29T00:30:00Z").In(berlin), at("9999-12-30T00:00:00Z")} {
			next := r.Next(ref)
			if r.Describe() == "" || !back.Next(ref).Equal(next) || !next.IsZero() && (!r.Prev(next.Add(1)).Equal(next) || r.Prev(next).After(ref) || r.Count(ref, next) != 1) {
				t.Fatalf("after %v, the methods or the stored text disagree about %v", ref, next)
			}
		}
	})
}
