package integration

import (
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/rickar/cal/v2"
	"github.com/rickar/cal/v2/us"
	"go.yaml.in/yaml/v3"

	"github.com/intervalok/intervalok/spec"
)

func usHolidays() spec.Window {
	holidays := spec.Window{Name: "US holidays"}
	for year := 2026; year <= 2036; year++ {
		for _, h := range us.Holidays {
			_, observed := h.Calc(year)
			holidays.Dates = append(holidays.Dates, observed.Format(time.DateOnly))
		}
	}
	return holidays
}

func TestHolidaysFromACalendarLibrary(t *testing.T) {
	s, err := spec.Spec{
		At: []string{"0 9 * * MON-FRI"}, Zone: "America/New_York",
		Except: []spec.Window{usHolidays()},
		End:    "2036-12-31", // where the list runs out
	}.Build()
	check(t, err)
	newYear := time.Date(2026, 1, 1, 0, 0, 0, 0, s.Location())
	// Independence Day 2026 is a Saturday, and is observed on the Friday.
	if next, n := s.Next(time.Date(2026, 7, 2, 12, 0, 0, 0, s.Location())), s.Count(newYear, newYear.AddDate(1, 0, 0)); next.Day() != 6 || n != 261-11 {
		t.Errorf("after 2 July comes %v, and the year has %d", next, n)
	}
}

func TestSpecsInYAML(t *testing.T) {
	for text, want := range map[string]string{
		"at: [0 9 * * MON-FRI]\nzone: America/New_York\nexcept:\n  - dates: [2026-12-21, 2027-01-01]":                                  "2026-12-22T14:00:00Z",
		"at:\n  - |\n    DTSTART:20260109T170000\n    RRULE:FREQ=WEEKLY;INTERVAL=2\nzone: Europe/Berlin\nend: 2027-12-31":              "2026-12-25T16:00:00Z",
		"at: [0 9 25 * *]\nzone: Europe/London\nroll: back\nexcept:\n  - days: 0 0 * * SAT,SUN\n  - dates: [2026-12-25, 2026-12-28]":   "2026-12-24T09:00:00Z",
		"at: [0 9 * * MON-FRI]\nexcept:\n  - dates: []":                                                                                "2026-12-21T09:00:00Z",
		"at: ['*/15 * * * *']\nzone: Europe/Berlin\nduring:\n  - from: 0 22 * * *\n    to: 0 6 * * *":                                  "2026-12-20T21:00:00Z",
		"at: ['@hourly']\nexcept:\n  - from: 2026-12-18T18:00:00Z\n    to: 2027-01-04T08:00:00Z\n  - {from: 0 8 * * MON, for: 2h}":     "2027-01-04T10:00:00Z",
		"at:\n  - 0 8 * * MON\n  - 0 18 L * *\noffset: 90s\nhash_key: unused\ndialect: standard\nstart: 2026-12-29T00:00:00+01:00\r\n": "2026-12-31T18:01:30Z",
	} {
		var s, back spec.Spec
		check(t, yaml.Unmarshal([]byte(text), &s))
		check(t, yaml.Unmarshal(must(yaml.Marshal(s)), &back))
		if got := must(s.Build()).Next(time.Date(2026, 12, 20, 12, 0, 0, 0, time.UTC)).Format(time.RFC3339); got != want || !reflect.DeepEqual(s, back) {
			t.Errorf("%s\ngot %s, and read back %+v", text, got, back)
		}
	}
}

func TestOfficeHoursAgreeWithACalendarLibrary(t *testing.T) {
	peer := cal.NewBusinessCalendar()
	peer.AddHoliday(us.Holidays...)
	office := must(spec.Spec{Zone: "America/New_York", During: []spec.Window{{From: "0 9 * * MON-FRI", To: "0 17 * * *"}}, Except: []spec.Window{usHolidays()}}.OpenHours())
	newYork, random := must(time.LoadLocation("America/New_York")), rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		from := time.Date(2026, 1, 1, 0, random.IntN(5*365*24*60), 0, 0, newYork)
		to, work := from.Add(time.Duration(random.IntN(40*24*60))*time.Minute), time.Duration(1+random.IntN(100*60))*time.Minute
		if got, want := office.Elapsed(from, to), peer.WorkHoursInRange(from, to); got != want {
			t.Fatalf("from %v to %v: got %v, want %v", from, to, got, want)
		}
		if got, _ := office.Add(from, work); !got.Equal(peer.AddWorkHours(from, work)) {
			t.Fatalf("%v from %v: got %v, want %v", work, from, got, peer.AddWorkHours(from, work))
		}
	}
}
