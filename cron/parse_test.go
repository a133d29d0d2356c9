package cron_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/internal/seek"
)

func TestSyntax(t *testing.T) {
	tests := []struct {
		dialect      cron.Dialect
		expr, sameAs string
	}{
		{cron.Standard, "5/20 * * * *", "5,25,45 * * * *"},
		{cron.Standard, "0 22-5/3 * * *", "0 22,1,4 * * *"},
		{cron.Standard, "0 0 30-3/2 * *", "0 0 30,1,3 * *"},
		{cron.Standard, "0 0 * * FRI-TUE/2", "0 0 * * 5,0,2"},
		{cron.Standard, "0 0 * * 7-2", "0 0 * * 0,1,2"},
		{cron.Standard, "0 0 * * 7-7", "0 0 * * 0"},
		{cron.Standard, "0 0 * * 0-7", "0 0 * * *"},
		{cron.Standard, "0 0 * * fridayl", "0 0 * * 5#L"},
		{cron.Standard, "0 0 1-31 * MON", "0 0 * * *"},
		{cron.Standard, "0 0 ? * ?", "0 0 * * *"},
		{cron.Standard, "*/99999999999999999999999 0 * * *", "0 0 * * *"},
		{cron.Standard, "cron_tz=america/new_york\t@WEEKLY\n", "CRON_TZ=America/New_York 0 0 * * 0"},
		{cron.Standard, "@Every\t1H30M ", "@every 90m"},
		{cron.Standard, "@hourly", "0 * * * *"},
		{cron.Kubernetes, " @Daily\r\n", "@daily"},
		{cron.Kubernetes, "@every 1500ms", "@every 1s"},
		{cron.Kubernetes, "0 0 */2 * 3", "0 0 1-31/2 * 3"},
		{cron.Quartz, "0 0 12 ? * 1", "0 12 * * SUN"},
		{cron.Quartz, "0 0 12 ? * L", "0 12 * * SAT"},
		{cron.Quartz, "0 0 12 ? * 6#3 2026/2", "0 0 12 * * FRI#3 2026-2198/2"},
		{cron.EventBridge, " CRON ( 0 12 ? * 2-6 * ) ", "0 12 * * MON-FRI"},
		{cron.EventBridge, "0 12 L * ? *", "0 12 L * *"},
		{cron.EventBridge, "Rate( 5  Minutes )", "@every 5m"},
		{cron.EventBridge, "rate(1 day)", "@every 24h"},
	}
	for _, tt := range tests {
		t.Run(tt.expr, func(t *testing.T) {
			sameInstants(t, must(asStored("DIALECT="+tt.dialect.String()+" "+tt.expr)), must(asStored(tt.sameAs)))
		})
	}
}

func TestZoneNamesInAnyCase(t *testing.T) {
	for _, file := range goZones().File {
		s, err := cron.Parse("TZ=" + strings.ToUpper(file.Name) + " @daily")
		if err != nil || s.Location().String() != file.Name {
			t.Errorf("%s: got %v, %v", file.Name, s.Location(), err)
		}
	}
}

func TestParseErrors(t *testing.T) {
	tests := []struct {
		dialect           cron.Dialect
		expr, field, says string // a ^ in expr marks the offset
	}{
		{cron.Standard, "^61 * * * *", "minute", `cron: minute "61" in "61 * * * *": must be 0 to 59`},
		{cron.Standard, "  TZ=UTC\u00a00 1,2-^24 * * *", "hour", "0 to 23"},
		{cron.Standard, "^60 0 0 * * *", "second", "0 to 59"},
		{cron.Standard, "0 0 ^0 * *", "day-of-month", "1 to 31"},
		{cron.Standard, "0 0 * ^JANU *", "month", "JAN to DEC"},
		{cron.Standard, "0 0 * * ^8", "day-of-week", "0 to 7"},
		{cron.Standard, "0 0 * * ^L", "day-of-week", "FRIL"},
		{cron.Standard, "0 0 * * ^5#6", "day-of-week", "1 to 5"},
		{cron.Standard, "0 0 ^L-31 * *", "day-of-month", "up to 30"},
		{cron.Standard, "0 0 ^1-5W * *", "day-of-month", "single day"},
		{cron.Standard, "0 ^5- * * *", "hour", "missing"},
		{cron.Standard, "0 0 0 1 1 * ^26", "year", "1970 to 9999"},
		{cron.Standard, "0 0 0 1 1 * ^2030-2026", "year", "forward"},
		{cron.Standard, "^H(5) * * * *", "minute", "H(a-b)"},
		{cron.Standard, "0 0 ^H(29-31) * *", "day-of-month", "1 to 28"},
		{cron.Standard, "0 0 0 1 1 * 2030 ^5", "", "found 8 fields"},
		{cron.Standard, "0 9 * *^", "", "found 4 fields"},
		{cron.Standard, "TZ=^Europe 0 0 * * *", "zone", "unknown zone"},
		{cron.Standard, "TZ=UTC ^CRON_TZ=UTC @daily", "", "twice"},
		{cron.Standard, "^TZ = UTC @daily", "", "no spaces"},
		{cron.Standard, "^MAILTO=me @daily", "", "unknown prefix"},
		{cron.Standard, "^@never", "", "@daily"},
		{cron.Standard, "@every ^90", "", "unit"},
		{cron.Standard, "@every ^0s", "", "positive"},
		{cron.Standard, "^cron(0 12 * * ? *)", "second", "EventBridge"},
		{cron.Standard, "rate(5 minutes)^", "", "EventBridge"},
		{cron.Standard, "^“0 9 * * *”", "", "quotes"},
		{cron.Standard, "^'@daily'", "", "quotes"},
		{cron.Standard, "0 9^−17 * * *", "hour", "typographic dash"},
		{cron.Standard, "0 9 * * * ^root cd / && run-parts /etc/cron.daily", "", "command"},
		{cron.Standard, "0 9 * * * ^backup", "day-of-week", "command"},
		{cron.Standard, "@daily ^./backup.sh", "", "command"},
		{cron.Standard, "@every 1h ^backup", "", "command"},
		{cron.Standard, "45 12 * * ^TUE,THU *", "month", "if the last is a year, leave it out or write all seven: 0 45 12 * * TUE,THU *"},
		{cron.Standard, "0 9 * * 1-5 ^2027", "day-of-week", "0 0 9 * * 1-5 2027"},
		{cron.Standard, "0 9 * * * ^Europe/Paris", "", "write CRON_TZ=Europe/Paris 0 9 * * *"},
		{cron.Kubernetes, "@daily\t^tz=utc", "", "write CRON_TZ=utc @daily"},
		{cron.Standard, "^Mon..Fri 09:00", "", "systemd's OnCalendar; cron has the minute first, then hour, day, month and weekday: write 0 9 * * MON-FRI"},
		{cron.Standard, "^*-*-01 00:00:00", "", "systemd"},
		{cron.Standard, "0 9 * * ^1..5", "day-of-week", "write 1-5"},
		{cron.Standard, "0 9 * * ^MON%2", "day-of-week", "rrule), such as FREQ=WEEKLY;INTERVAL=2"},
		{cron.Standard, "^0~30 * * * *", "minute", "write H(0-30)"},
		{cron.Standard, "0 ^~ * * *", "hour", "OpenBSD"},
		{cron.Standard, "0 9 * * 1,^L5", "day-of-week", "write 5L"},
		{cron.Standard, "0 9 ^L5 * *", "day-of-month", "write L-5"},
		{cron.Standard, "0 9 ^29-L * *", "day-of-month", "write 29-31"},
		{cron.Standard, "^@Quarterly", "", "0 0 1 1,4,7,10 *"},
		{cron.Standard, "TZ=^UTC+9 @daily", "zone", "ambiguous, as POSIX reads it the opposite way to most people: write +09:00"},
		{cron.Standard, "^FREQ=WEEKLY;INTERVAL=2", "", "package rrule"},
		{cron.Quartz, "^DTSTART:20260105T090000Z\nRRULE:FREQ=DAILY", "", "package rrule"},
		{cron.Standard, "@every ^1w", "", "rrule) such as FREQ=WEEKLY;INTERVAL=1"},
		{cron.Kubernetes, "@every ^2w", "", "rrule) such as FREQ=WEEKLY;INTERVAL=2"},
		{cron.Spring, "0 0 ^22-2 * * *", "hour", "run forward"},
		{cron.Spring, "0 0 0 * * ^FRI-MON", "day-of-week", "run forward"},
		{cron.Spring, "0 0 0 * ^January *", "month", "JAN to DEC"},
		{cron.Spring, "0 0 0 ^L-3W * *", "day-of-month", "Spring has"},
		{cron.Spring, "0 9 * * *^", "", "found 5 fields"},
		{cron.Spring, "^@every 1h", "", "@midnight or @hourly"},
		{cron.Jenkins, "0 0 * * ^MON", "day-of-week", "must be 0 to 7;"},
		{cron.Jenkins, "0 0 ^? * 1", "day-of-month", "write *"},
		{cron.Jenkins, "^5/10 * * * *", "minute", "write 5-59/10"},
		{cron.Jenkins, "0 ^H(22-2) * * *", "hour", "run forward"},
		{cron.Jenkins, "^H(0-9)/11 * * * *", "minute", "at most 10"},
		{cron.Jenkins, "# two\n@daily\n^0 9 * * *", "", "in a spec"},
		{cron.Jenkins, "# late\n^TZ=UTC\n@daily", "", "first line"},
		{cron.Jenkins, "^# nothing", "", "empty"},
		{cron.EventBridge, "at(^2027-02-30T09:00:00)", "", "real time"},
		{cron.Kubernetes, "TZ=UTC^", "", "empty"},
		{cron.Kubernetes, "0 0 * * ^7", "day-of-week", "0 to 6"},
		{cron.Kubernetes, "0 0 ^L * *", "day-of-month", "Standard dialect"},
		{cron.Kubernetes, "0 0 0 * * ^*", "", "found 6 fields"},
		{cron.Kubernetes, "^@reboot", "", "event"},
		{cron.Quartz, "0 0 12 * * ^*", "day-of-week", "must be ?"},
		{cron.Quartz, "0 0 12 ? * ^?", "day-of-week", "must be ?"},
		{cron.Quartz, "0 0 12 ? * ^0", "day-of-week", "1 to 7"},
		{cron.Quartz, "0 ^H 12 ? * 1", "minute", "Standard"},
		{cron.Quartz, "^@daily", "", "no descriptors"},
		{cron.EventBridge, "cron(0 12 * * ? ^2200)", "year", "1970 to 2199"},
		{cron.EventBridge, "cron(0 12 * * ?^)", "", "found 5 fields"},
		{cron.EventBridge, "rate(^0 minutes)", "", "positive"},
		{cron.EventBridge, "rate(5 ^seconds)", "", "minutes, hours or days"},
		{cron.EventBridge, "rate(^999999 days)", "", "292 years"},
	}
	for _, tt := range tests {
		expr, offset := strings.Replace(tt.expr, "^", "", 1), strings.Index(tt.expr, "^")
		_, err := cron.Parse(expr, cron.WithDialect(tt.dialect), cron.WithHashKey("job"))
		e, ok := errors.AsType[*cron.ParseError](err)
		if !ok || e.Expr != expr || e.Field != tt.field || e.Offset != offset || !strings.Contains(e.Error(), tt.says) {
			t.Errorf("%v %q: got %#v", tt.dialect, tt.expr, err)
		}
	}
}

func TestLengthLimit(t *testing.T) {
	longest := strings.Repeat("1,", 2043) + "10 * * * *"
	s, err := cron.Parse(longest, cron.WithLocation(time.UTC))
	if err != nil {
		t.Fatal(err)
	}
	roundTrip(t, s)
	for _, d := range allDialects {
		if _, err := cron.Parse(longest+" ", cron.WithDialect(d)); err == nil || len(err.Error()) > 200 || !strings.Contains(err.Error(), "4096") {
			t.Errorf("%v: got %v", d, err)
		}
	}
}

func TestBadOptions(t *testing.T) {
	for _, opt := range []cron.Option{cron.WithDialect(9), cron.WithGap(9), cron.WithFold(9)} {
		if _, err := cron.Parse("@daily", opt); err == nil || !strings.Contains(err.Error(), "9") {
			t.Errorf("got %v", err)
		}
	}
}

func TestWarnings(t *testing.T) {
	tests := []struct {
		dialect    cron.Dialect
		expr, says string
	}{
		{cron.Standard, "0 0 30 2 *", "never fires"},
		{cron.Standard, "0 0 0 29 2 * 2026-2027", "never fires"},
		{cron.Standard, "TZ=Europe/Berlin 0 * 2 29 3 * 2026", "never fires"},
		{cron.Standard, "*/90 * * * *", `minute "*/90"`},
		{cron.Standard, "0 0 13 * 5", "either"},
		{cron.Standard, "0 0 */2 * 5", "must match both"},
		{cron.Standard, "0 0 12 ? * 2-6", "Quartz"},
		{cron.Kubernetes, "0 */25 * * *", `hour "*/25"`},
		{cron.Kubernetes, "0 0 */2 * 5", "either"},
		{cron.Kubernetes, ", * * * *", "never fires"},
		{cron.EventBridge, "cron(0/75 * * * ? *)", `minute "0/75"`},
		{cron.Standard, "*/60 * * * *", ""},
		{cron.Standard, "0 0 13 * +5", ""},
		{cron.Standard, "0 0 12 ? * FRI#3", ""},
		{cron.Standard, "0 12 ? * 5", ""},
		{cron.Standard, "@daily", ""},
		{cron.Standard, "@every 1h", ""},
		{cron.Quartz, "0 0 12 ? * 2-6", ""},
	}
	for _, tt := range tests {
		warnings := must(asStored(tt.expr, cron.WithDialect(tt.dialect))).Warnings()
		_, err := cron.Parse(tt.expr, cron.WithDialect(tt.dialect), cron.Strict())
		if tt.says == "" && (warnings != nil || err != nil) ||
			tt.says != "" && (len(warnings) != 1 || !strings.Contains(warnings[0].String(), tt.says) || !strings.Contains(fmt.Sprint(err), tt.says)) {
			t.Errorf("%v %q: got %v, and under Strict %v", tt.dialect, tt.expr, warnings, err)
		}
	}
}

func TestHashSpreadsWithinItsRange(t *testing.T) {
	minutes, hours, days, weekdays := map[int]bool{}, map[int]bool{}, map[int]bool{}, map[time.Weekday]bool{}
	ref := at("2026-01-01T00:00:00Z").Add(-1)
	for i := range 1000 {
		key := cron.WithHashKey(fmt.Sprint("job-", i))
		next := cron.MustParse("H H(22-1) H * *", key).Next(ref)
		minutes[next.Minute()], hours[next.Hour()], days[next.Day()] = true, true, true
		weekdays[cron.MustParse("0 0 * * H", key).Next(ref).Weekday()] = true
		if s := cron.MustParse("H/15 * * * *", key); s.Count(ref, ref.Add(time.Hour)) != 4 || s.Next(ref).Minute() >= 15 {
			t.Fatalf("H/15 gave: %s", s.Describe())
		}
	}
	if len(minutes) != 60 || len(hours) != 4 || !hours[22] || !hours[1] || len(days) != 28 || !days[1] || !days[28] || len(weekdays) != 7 {
		t.Errorf("minutes %v, hours %v, days %v, weekdays %v", minutes, hours, days, weekdays)
	}
}

func TestParseRefusesWhatItWouldMisreadButStoredTextOpens(t *testing.T) {
	for text, says := range map[string]string{
		"*/90 * * * *": "@every", "0 1,*/25 * * *": "past the field's 24", "*/61 * * * * *": "past", "0 0 * * */8": "past", "0 0 1 */13 *": "past",
		"0 0 12 ? * 2-6": "Quartz", "0 0 12 ? * 6#3 2030": "Quartz", "TZ=UTC 0 0 12 ? * MON,6L": "Quartz",
	} {
		_, err := cron.Parse(text)
		if fault, ok := errors.AsType[*cron.ParseError](err); !ok || fault.Field == "" || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v", text, err)
		}
		var read, scanned cron.Schedule
		if err := errors.Join(read.UnmarshalText([]byte(text)), scanned.Scan(text)); err != nil || len(read.Warnings()) != 1 {
			t.Errorf("%s, as stored: %v, with %v", text, err, read.Warnings())
		}
	}
	for _, text := range []string{"*/60 * * * *", "0 */24 * * *", "0 0 12 ? * MON-FRI", "0 0 12 * * 2-6", "0 12 ? * 2-6", "DIALECT=crontab */90 * * * *", "DIALECT=kubernetes */90 * * * *"} {
		if _, err := cron.Parse(text); err != nil {
			t.Error(err)
		}
	}
}

func TestEventBridgeIsInUTCUnlessItWasStoredWithoutAZone(t *testing.T) {
	tokyo := time.Date(2027, 1, 1, 0, 0, 0, 0, time.FixedZone("JST", 9*3600))
	s := cron.MustParse("cron(0 12 * * ? *)", cron.WithDialect(cron.EventBridge))
	if s.Next(tokyo).Hour() != 21 || s.String() != "DIALECT=eventbridge CRON_TZ=UTC cron(0 12 * * ? *)" {
		t.Errorf("%v runs at %v", s, s.Next(tokyo))
	}
	const stored = "DIALECT=eventbridge cron(0 12 * * ? *)"
	if err := s.UnmarshalText([]byte(stored)); err != nil || s.Next(tokyo).Hour() != 12 || s.String() != stored {
		t.Errorf("%v runs at %v: %v", s, s.Next(tokyo), err)
	}
}

// asStored reads text as Parse would, but lets through what that refuses as a misreading.
func asStored(text string, opts ...cron.Option) (*cron.Schedule, error) {
	stored := seek.Own(new(cron.Schedule)).(interface{ AsStored() cron.Option }).AsStored()
	return cron.Parse(text, append(opts, stored)...)
}
