package spec_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/spec"
)

var t0 = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func build(text string) (*spec.Schedule, error) {
	var s spec.Spec
	if err := json.Unmarshal([]byte(text), &s); err != nil {
		return nil, err
	}
	return s.Build()
}

func TestGoldenSpecs(t *testing.T) {
	const payday = "At 09:00 on the 25th of the month, moved to the %s if need be, not counting weekends, 25 December 2026 and 28 December 2026 (Europe/London)"
	descriptions := []string{
		"At 09:00 on Monday through Friday, except on 4 listed dates (America/New_York)",
		"At 17:00 on Friday, every 2 weeks from 9 January 2026, until the end of 31 December 2027 (Europe/Berlin)",
		fmt.Sprintf(payday, "working day before"), fmt.Sprintf(payday, "next working day"),
		"Every 15 minutes, only from 22:00 to 06:00 (Europe/Berlin)", "Every 15 minutes, only from 22:00 to 06:00 (Europe/Berlin)",
		"Every hour, except from 18:00 on the 18th of December to 08:00 on the 4th of January (UTC)",
		"Every hour, except from 18 December 2026 at 17:00 to 4 January 2027 at 07:00 (UTC)",
		"At 08:00 on Monday, and at 18:00 on the last day of the month (UTC)",
		"Every 6 hours on Monday, brought forward by 1 minute and 30 seconds, except for 2 hours from 14:00 every day (Asia/Tokyo), from 5 January 2026 (UTC)",
		"At 17:30 every day, from 1 January 2026 until 4 January 2026 at 17:30 (UTC)",
		"At 09:00 on the third working day of the month, not counting weekends and US holidays (America/New_York)",
		"At 22:00 on the second Tuesday of the month, delayed by 5 days (America/New_York)",
		"At 22:00 on the second Tuesday of the month, delayed by 120 hours (America/New_York)",
	}
	for i, line := range strings.Split(strings.TrimSpace(string(must(os.ReadFile("testdata/spec.golden.jsonl")))), "\n") {
		var row struct {
			Spec    spec.Spec `json:"spec"`
			Ref     time.Time `json:"ref"`
			Prev    time.Time `json:"prev"`
			Next    time.Time `json:"next"`
			InAWeek int       `json:"in_a_week"`
		}
		if err := json.Unmarshal([]byte(line), &row); err != nil || string(must(json.Marshal(row))) != line {
			t.Fatalf("%s: got %+v, %v", line, row, err)
		}
		s, ref := must(row.Spec.Build()), row.Ref.In(time.FixedZone("", -11*3600)) // the reference's zone has no say
		if n := intervalok.Count(s, ref, ref.AddDate(0, 0, 7)); !s.Prev(ref).Equal(row.Prev) || !s.Next(ref).Equal(row.Next) || n != row.InAWeek {
			t.Errorf("%s: got %v, %v and %d", line, s.Prev(ref).UTC(), s.Next(ref).UTC(), n)
		}
		if s.Describe() != descriptions[i] || s.Warnings() != nil {
			t.Errorf("%s: %s; %v", line, s.Describe(), s.Warnings())
		}
	}
}

func TestAWindowReadsTheSameWithARoll(t *testing.T) {
	for window, phrase := range map[string]string{
		`{"from":"0 2 * * SUN","for":"1h30m"}`:                                   "for 1 hour and 30 minutes from 02:00 on Sunday",
		`{"from":"*/10 * * * *","for":"2m"}`:                                     "for 2 minutes every 10 minutes",
		`{"from":"@every 1h30m","for":"2m"}`:                                     "for 2 minutes every 1 hour and 30 minutes",
		`{"from":"0 2,14 * * *","to":"0 4,16 * * *"}`:                            "from 02:00 and 14:00 to 04:00 and 16:00",
		`{"days":"DTSTART:20260102 RRULE:FREQ=WEEKLY EXDATE:20260116,20260130"}`: "on Friday, every week from 2 January 2026, except on 16 January 2026 and 30 January 2026",
	} {
		for roll, moves := range map[string]string{"": "", "back": ", when it moves to the nearest earlier day that is free"} {
			got := must(build(fmt.Sprintf(`{"at":["0 9 * * *"],"except":[%s],"roll":%q}`, window, roll))).Describe()
			if want := "At 09:00 every day, except " + phrase + moves + " (UTC)"; got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		}
	}
}

func TestSpecsAsPeopleTypeThem(t *testing.T) {
	clean := must(build(`{"at":["H 9 25 * *"],"hash_key":"k","zone":"Europe/London","offset":"1h","roll":"back","end":"2026-12-01",
		"except":[{"dates":["2026-03-25"]},{"from":"2026-06-24T08:00:00Z","for":"48h"}]}`))
	typed := must(build(`{"AT":[" h\t9 25 * *\r\n"],"hashKey":"k","Zone":" europe/london ","dialect":" Standard","offset":" 1H","roll":"Back ","start":"","end":" 2026-12-1 ",
		"during":[],"Except":[{"dates":["2026-3-25 ", "2026-03-25"],"days":null},{"From":"2026-06-24 9:00","FOR":"48H","dates":[]}]}`))
	if a, b := slices.Collect(intervalok.Forward(clean, t0)), slices.Collect(intervalok.Forward(typed, t0)); len(a) != 11 || !slices.Equal(a, b) || clean.Describe() != typed.Describe() {
		t.Errorf("%s: %v\n%s: %v", clean.Describe(), a, typed.Describe(), b)
	}
}

func TestErrorsNameTheirPlace(t *testing.T) {
	const at = `{"at":["@daily"],`
	for text, want := range map[string]string{
		`{}`:                             "spec: at: is missing",
		`[]`:                             "spec: must be an object",
		`{"at":"@daily"}`:                "spec: at: must be a list",
		`{"at":["@daily","61 * * * *"]}`: `spec: at[1]: cron: minute "61"`,
		`{"at":["FREQ=DAILY;COUNT=2"]}`:  "spec: at[0]: rrule: DTSTART",
		at + `"timezone":"UTC"}`:         `spec: timezone: unknown key "timezone": must be one of at, zone,`,
		at + `"At":["@hourly"]}`:         "spec: At: the key is given twice",
		at + `"zone":"Mars"}`:            `spec: zone "Mars": unknown zone`,
		at + `"zone":"local"}`:           `spec: zone "local": differs`,
		at + `"dialect":"aws"}`:          `spec: dialect: cron: dialect "aws"`,
		at + `"offset":90}`:              "spec: offset: must be text",
		at + `"offset":"90"}`:            `spec: offset "90": must be a duration`,
		at + `"nth":2}`:                  `spec: nth "2": needs "roll"`,
		at + `"nth":367,"roll":"back"}`:  `spec: nth "367": must be 1 to 366`,
		at + `"nth":"2"}`:                `spec: nth: must be a whole number`,
		at + `"offset":"1.5d"}`:          `spec: offset "1.5d": must be a duration`,
		at + `"offset":"1d-2h"}`:         `spec: offset "1d-2h": must be a duration`,
		at + `"offset":"100001d"}`:       `spec: offset "100001d": must be at most`,
		at + `"during":[{"from":"2026-12-18T18:00:00Z","to":"0001-01-01T00:00:00Z"}]}`: `spec: during[0].to "0001-01-01T00:00:00Z": must come after`,
		at + `"roll":"backward"}`:                                                                     `spec: roll "backward": must be "forward" or "back"`,
		at + `"start":"01/02/2026"}`:                                                                  `spec: start "01/02/2026": must be`,
		at + `"zone":"Europe/Berlin","end":"2026-10-25 02:30"}`:                                       `spec: end "2026-10-25 02:30": is in a fold`,
		at + `"start":"2026-02-01","end":"2026-01-31"}`:                                               `spec: end "2026-01-31": must come after`,
		at + `"except":[{"days":"@weekly"},{"dates":["2026-02-30"]}]}`:                                `spec: except[1].dates[0] "2026-02-30": must be a real date`,
		at + `"except":[{"dates":["2026-02-03T00:00:00Z"]}]}`:                                         "spec: except[0].dates[0]",
		at + `"except":[{"dates":[20260203]}]}`:                                                       "spec: except[0].dates[0]: must be text",
		at + `"except":[{"date":["2026-02-03"]}]}`:                                                    "spec: except[0].date: unknown key",
		at + `"except":["2026-02-03"]}`:                                                               "spec: except[0]: must be an object",
		at + `"during":[{}]}`:                                                                         "spec: during[0]: is empty",
		at + `"during":[{"from":"@daily"}]}`:                                                          "spec: during[0]: has from: a window must",
		at + `"during":[{"from":"@daily","to":"@hourly","for":"1h"}]}`:                                "spec: during[0]: has from, to and for",
		at + `"during":[{"from":"@daily","for":"-1h"}]}`:                                              `spec: during[0].for "-1h": must be positive`,
		at + `"during":[{"from":"22:00","to":"06:00"}]}`:                                              "spec: during[0].from: cron:",
		at + `"during":[{"from":"2026-01-01","to":"2026-01-04"}]}`:                                    `spec: during[0].to "2026-01-04": a date could mean`,
		at + `"during":[{"from":"2026-12-18T18:00:00Z","to":"2026-01-04T08:00:00Z"}]}`:                "spec: during[0].to",
		`{"at":[` + strings.Repeat(`"bad",`, 1000) + `"bad"]}`:                                        "spec: at: too many expressions",
		at + `"except":[` + strings.Repeat(`{"from":"x","to":"x"},`, 499) + `{"from":"x","to":"x"}]}`: "spec: except[499]: too many expressions",
		at + `"during":[{"dates":[` + strings.Repeat(`"x",`, 100_000) + `"x"]}]}`:                     "spec: during[0].dates: too many dates",
	} {
		if _, err := build(text); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%.100s: got %v", text, err)
		}
	}
	_, err := spec.Spec{At: []string{"0 24 * * *"}}.Build()
	if e, ok := errors.AsType[*cron.ParseError](err); !ok || e.Field != "hour" {
		t.Errorf("got %v", err)
	}
}

func TestWarnings(t *testing.T) {
	for text, want := range map[string]string{
		`{"at":["@daily","0 0 13 * 5"]}`:                                                          "at[1]: day-of-week",
		`{"at":["@daily"],"except":[{"days":"FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30"}]}`:             "except[0].days: the rule never fires",
		`{"at":["@daily"],"roll":"back"}`:                                                         "roll: has no effect",
		`{"at":["@daily"],"except":[{"from":"@yearly","to":"2027-01-04T08:00:00Z"}]}`:             `except[0]: "from" comes again`,
		`{"at":["0 9 * * SAT"],"during":[{"dates":["2026-01-01"]}]}`:                              "the spec never fires",
		`{"at":["@yearly"],"except":[{"days":"@monthly"}]}`:                                       "the spec never fires",
		`{"at":["@weekly"],"start":"2026-01-05","end":"2026-01-10","during":[{"days":"@daily"}]}`: "the spec never fires",
	} {
		if got := must(build(text)).Warnings(); len(got) != 1 || !strings.HasPrefix(got[0], want) {
			t.Errorf("%s: got %q", text, got)
		}
	}
}

func TestNilAndZeroNeverFire(t *testing.T) {
	for _, s := range []*spec.Schedule{nil, {}} {
		if !s.Next(t0).IsZero() || s.SincePrev(t0) != intervalok.Never || s.Count(t0, t0.AddDate(1, 0, 0)) != 0 || s.Describe() != "Never" || s.Except().Contains(t0) {
			t.Errorf("%#v fires", s)
		}
	}
}

func withHolidays(n int) spec.Spec {
	dates := make([]string, n)
	for i := range dates {
		dates[i] = t0.AddDate(0, 0, 17*i).Format(time.DateOnly)
	}
	return spec.Spec{At: []string{"0 9 * * MON-FRI"}, Zone: "America/New_York", Except: []spec.Window{{Dates: dates}}}
}

func TestNextDoesNotAllocate(t *testing.T) {
	s := must(withHolidays(100).Build())
	if n := testing.AllocsPerRun(1000, func() { s.Next(t0); s.Prev(t0) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkNext(b *testing.B) {
	for _, n := range []int{100, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			s := must(withHolidays(n).Build())
			for i := int64(0); b.Loop(); i++ {
				s.Next(time.Unix(t0.Unix()+i*1234567%1e8, 0))
			}
		})
	}
}

func BenchmarkBuild(b *testing.B) {
	for _, n := range []int{1000, 10_000, 100_000, 100_001} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for s := withHolidays(n); b.Loop(); {
				_, _ = s.Build()
			}
		})
	}
}

func FuzzSpec(f *testing.F) {
	for line := range strings.Lines(string(must(os.ReadFile("testdata/spec.golden.jsonl")))) {
		f.Add(line[len(`{"spec":`):strings.Index(line, `,"ref"`)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, err := build(text)
		if err != nil {
			return
		}
		year := intervalok.Between(s, t0, t0.AddDate(1, 0, 0))
		if next, ok := intervalok.Next(year, t0); s.Describe() == "" || ok && (year.SincePrev(next.Add(1)) != 1 || s.Count(t0, next) != 1) {
			t.Fatalf("the methods disagree about %v", next)
		}
	})
}

func TestAStoredSpecKeepsWhatParseRefuses(t *testing.T) {
	s, err := spec.Spec{At: []string{"*/90 * * * *"}, Except: []spec.Window{{Days: "0 0 0 ? * 1"}}}.Build()
	if err != nil || len(s.Warnings()) != 2 {
		t.Errorf("got %v, with %q", err, s.Warnings())
	}
}

func TestADayIs24HoursExceptInAnOffset(t *testing.T) {
	noon := time.Date(2026, 3, 28, 11, 0, 0, 0, time.UTC) // in Berlin, the day before the clocks go forward
	for want, s := range map[time.Duration]spec.Spec{
		13 * time.Hour: {At: []string{"@every 1d"}},
		24 * time.Hour: {At: []string{"@hourly"}, Except: []spec.Window{{From: "0 12 28 3 *", For: "1D"}}},
		23 * time.Hour: {At: []string{"0 12 28 3 *"}, Offset: "1d"},
	} {
		s.Zone = "Europe/Berlin"
		if built, err := s.Build(); err != nil || built.UntilNext(noon) != want {
			t.Errorf("%+v: got %v, %v", s, built.UntilNext(noon), err)
		}
	}
	for _, offset := range []string{"1.5d", "1d2d"} {
		if _, err := (spec.Spec{At: []string{"@daily"}, Offset: offset}).Build(); err == nil {
			t.Errorf("%s is an offset", offset)
		}
	}
}
