package spec_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/rrule"
	"github.com/intervalok/intervalok/spec"
)

func at(text string) time.Time { return must(time.Parse(time.RFC3339, text)) }

func TestWorkdays(t *testing.T) {
	for line := range strings.Lines(string(must(os.ReadFile("testdata/workdays.jsonl")))) {
		var row struct {
			Spec                *spec.Schedule
			Ref, Next, Prev, To time.Time
			Count               int
		}
		var reloaded spec.Schedule
		if err := errors.Join(json.Unmarshal([]byte(line), &row), json.Unmarshal(must(json.Marshal(row.Spec)), &reloaded)); err != nil {
			t.Fatal(err)
		}
		for _, s := range []*spec.Schedule{row.Spec, &reloaded} {
			if !s.Next(row.Ref).Equal(row.Next) || !s.Prev(row.Ref).Equal(row.Prev) || s.Count(row.Ref, row.To) != row.Count {
				t.Errorf("%s\tgot %v, %v and %d", line, s.Next(row.Ref), s.Prev(row.Ref), s.Count(row.Ref, row.To))
			}
		}
	}
}

func TestNextAndPrev(t *testing.T) {
	const berlin = `"zone":"Europe/Berlin",`
	for _, tt := range [][3]string{ // a spec, a reference, and the next occurrence
		{`"at":["0 9 L * *"],"except":[{"days":"0 0 * * 6,0"},{"dates":["2027-05-31"]}],"roll":"back","nth":3`, "2027-05-01T00:00:00Z", "2027-05-26T09:00:00Z"},
		{`"at":["0 9 1 * *"],"roll":"forward","nth":3`, "2027-05-01T12:00:00Z", "2027-05-03T09:00:00Z"},
		{`"at":["30 0 9 1 1 *"],"except":[{"from":"* * * * *","for":"10s"}],"roll":"back"`, "2027-01-02T00:00:00Z", "2028-01-01T09:00:30Z"},
		// An occurrence that a gap has moved keeps the time of day at which it ran.
		{berlin + `"at":["30 2 29 3 *"],"offset":"1d"`, "2026-01-01T00:00:00Z", "2026-03-30T03:00:00+02:00"},
		{berlin + `"at":["30 2 30 3 *"],"offset":" -1D "`, "2026-01-01T00:00:00Z", "2026-03-29T03:30:00+02:00"},
		{berlin + `"at":["0 2 30 3 *"],"offset":"-2d1h"`, "2026-01-01T00:00:00Z", "2026-03-28T01:00:00+01:00"},
		{berlin + `"at":["FOLD=second 30 2 25 10 *"],"offset":"730d"`, "2028-01-01T00:00:00Z", "2028-10-24T02:30:00+02:00"},
		{`"zone":"w. europe standard time","at":["0 9 * * *"]`, "2026-07-01T00:00:00Z", "2026-07-01T09:00:00+02:00"},
		// A window's days are those of its own expression's zone.
		{`"at":["0 * * * *"],"except":[{"days":"CRON_TZ=Asia/Tokyo 0 12 2 1 *"}]`, "2026-01-01T14:30:00Z", "2026-01-02T15:00:00Z"},
		// Samoa had no 30 December 2011, and listing it doesn't take the 31st.
		{`"zone":"Pacific/Apia","at":["0 9 * * *"],"except":[{"dates":["2011-12-30"]}]`, "2011-12-31T01:00:00+14:00", "2011-12-31T09:00:00+14:00"},
		// 366 days from summer time into winter time are more than 366 times 24 hours.
		{berlin + `"at":["0 0 12 30 10 * 2027"],"except":[{"from":"2027-10-30 00:00","to":"2028-10-30 00:00"}],"roll":"forward"`, "2028-10-30T11:30:00+01:00", "2028-10-30T12:00:00+01:00"},
	} {
		s, want := must(build("{"+tt[0]+"}")), at(tt[2])
		if got := s.Next(at(tt[1])); !got.Equal(want) || !s.Prev(want.Add(1)).Equal(want) || s.Count(at(tt[1]), want) != 1 {
			t.Errorf("%s: got %v", tt[0], got)
		}
	}
}

func TestARolledNextDoesNotAllocate(t *testing.T) {
	monthly := withHolidays(100)
	monthly.At, monthly.Roll, monthly.Except = []string{"0 9 1 * *"}, "forward", append(monthly.Except, spec.Window{Days: "0 0 * * 6,0"})
	s := must(monthly.Build())
	if n := testing.AllocsPerRun(1000, func() { s.Next(t0) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestOpenHours(t *testing.T) {
	office := spec.Spec{
		At: []string{"nonsense"}, Roll: "sideways", Zone: "America/New_York", Start: "2026-12-01", End: "2027-01-04",
		During: []spec.Window{{From: "0 9 * * MON-FRI", To: "0 17 * * *"}}, Except: []spec.Window{{Dates: []string{"2027-01-01"}}},
	}
	open, thursday := must(office.OpenHours()), at("2026-12-31T09:00:00-05:00")
	for d, want := range map[time.Duration]string{
		8 * time.Hour: "2026-12-31T17:00:00-05:00", 9 * time.Hour: "2027-01-04T10:00:00-05:00", -8 * time.Hour: "2026-12-30T09:00:00-05:00",
		17 * time.Hour: "0001-01-01T00:00:00Z", -177 * time.Hour: "0001-01-01T00:00:00Z",
	} {
		if got, ok := open.Add(thursday, d); !got.Equal(at(want)) || ok == got.IsZero() || ok && open.Elapsed(thursday, got) != d {
			t.Errorf("%v: got %v, %v", d, got, ok)
		}
	}
	always := must(spec.Spec{}.OpenHours())
	if back, _ := always.Add(t0, -intervalok.Never-1); always.Elapsed(t0, t0.AddDate(0, 0, -9)) != -9*24*time.Hour || always.UntilOutside(t0) != intervalok.Never || !back.Equal(t0.Add(-intervalok.Never-1)) {
		t.Error("a spec with no windows isn't always open")
	}
	if must(spec.Spec{During: []spec.Window{{Dates: []string{}}}}.OpenHours()).UntilInside(t0) != intervalok.Never {
		t.Error("a spec with no days opens")
	}
}

func TestEveryFaultIsReported(t *testing.T) {
	_, err := build(`{"at":["61 * * * *","@daily","FREQ=NEVER"],"zone":"Mars","offset":"x","roll":"up","end":"soon",
		"except":[{"from":"x","to":"y"},{"dates":["2026-01-01","no","nor"]},{}],"during":[{"from":"z","for":"0s"}]}`)
	list, _ := errors.AsType[spec.ErrorList](err)
	var paths []string
	for _, e := range list {
		paths = append(paths, e.Path)
	}
	const want = "zone at[0] at[2] offset except[0].from except[0].to except[1].dates[1] except[1].dates[2] except[2] roll during[0].from during[0].for end"
	if _, ok := errors.AsType[*rrule.ParseError](err); !ok || strings.Join(paths, " ") != want || strings.Count(err.Error(), "\n") != len(list)-1 {
		t.Errorf("got %v", err)
	}
	_, err = spec.Spec{Except: []spec.Window{{Dates: make([]string, 500)}}}.OpenHours()
	if list, _ := errors.AsType[spec.ErrorList](err); len(list) != 100 {
		t.Errorf("got %d faults", len(list))
	}
	if _, err := build(`{"dialect":"quarz","at":["0 0 9 ? * 2#1 *","cron(0 9 * * ? *)"]}`); strings.Contains(err.Error(), "\n") {
		t.Errorf("one fault led to others: %v", err)
	}
}

func TestAScheduleKeepsItsSpec(t *testing.T) {
	s := spec.Spec{At: []string{"@daily"}, Except: []spec.Window{{Name: "x", Dates: []string{"2026-01-02"}}}}
	built, want := must(s.Build()), string(must(json.Marshal(s)))
	s.At[0], s.Except[0].Dates[0] = "", ""
	if err := json.Unmarshal([]byte(`{"at":["bad"]}`), built); err == nil || string(must(json.Marshal(*built))) != want {
		t.Errorf("got %s, %v", must(json.Marshal(built)), err)
	}
}

func TestDescriptions(t *testing.T) {
	const weekends = `{"days":"0 0 * * 6,0"}`
	oneOffs := strings.Repeat(`,{"from":"2026-01-01T08:00:00Z","for":"24h"}`, 159)[1:]
	for fields, want := range map[string]string{
		`"at":["0 9 L * *"],"roll":"back","except":[` + weekends + `]`:                        "At 09:00 on the last working day of the month, not counting weekends",
		`"at":["0 9 L 3,9 *"],"roll":"back","nth":2,"except":[` + weekends + `]`:              "At 09:00 on the second-to-last working day of March and September, not counting weekends",
		`"at":["0 9 1 * *"],"roll":"back","except":[` + weekends + `]`:                        "At 09:00 on the 1st of the month, moved to the working day before if need be, not counting weekends",
		`"at":["0 9 15 * *"],"roll":"forward","nth":3,"except":[` + weekends + `]`:            "At 09:00 on the 15th of the month, moved to the third working day on or after that, not counting weekends",
		`"at":["@daily"],"offset":"-1d2h"`:                                                    "At 00:00 every day, brought forward by 1 day and 2 hours",
		`"at":["@hourly"],"during":[{"name":" office\thours","from":"0 9 * * *","for":"8h"}]`: "Every hour, only during office hours",
		`"at":["@hourly"],"except":[` + oneOffs + `]`:                                         "Every hour, except " + strings.Repeat("for 24 hours from 1 January 2026 at 08:00, and ", 3) + "in 156 more windows",
	} {
		if got := must(build("{" + fields + "}")).Describe(); got != want+" (UTC)" {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestNotes(t *testing.T) {
	const third = `{"at":["FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=3"],"roll":"forward","except":[%s]}`
	for window, noted := range map[string]bool{`{"dates":["2027-01-01"]}`: true, `{"days":"0 0 25 12 *"}`: true, `{"days":"0 0 * * 6,0"}`: false} {
		if got := must(build(fmt.Sprintf(third, window))).Notes(); strings.Contains(fmt.Sprint(got), `at[0]: BYSETPOS`) != noted {
			t.Errorf("%s: got %q", window, got)
		}
	}
	if got := must(build(`{"at":["FREQ=MONTHLY;BYMONTHDAY=31"]}`)).Notes(); len(got) != 1 || !strings.Contains(got[0], "SKIP") {
		t.Errorf("got %q", got)
	}
}
