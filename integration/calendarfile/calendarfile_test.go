package calendarfile_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	ics "github.com/arran4/golang-ical"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/integration/calendarfile"
	"github.com/intervalok/intervalok/schedule"
	"github.com/intervalok/intervalok/spec"
)

// The calendars in testdata were written for these tests, in the shapes that each program exports.

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var berlin = must(time.LoadLocation("Europe/Berlin"))

func read(name string) []calendarfile.Event {
	file := must(os.Open("testdata/" + name + ".ics"))
	defer file.Close()
	return must(calendarfile.Events(must(ics.ParseCalendar(file)), berlin))
}

func TestAPlanRunsAtEachStart(t *testing.T) {
	for name, want := range map[string]string{
		"review":  "Mar 2 09:00, Mar 30 09:00, Apr 1 14:00, Apr 13 09:00",
		"google":  "Mar 15 09:00, Mar 17 12:00, Mar 18 15:00, Mar 22 09:00, Mar 30 10:00, Apr 12 09:00",
		"outlook": "Mar 2 14:00, Mar 5 00:00, Mar 18 00:00, Mar 26 00:00, Apr 6 14:00, Jun 1 14:00",
		"apple":   "Mar 12 18:00, Mar 13 20:00, Mar 14 17:00, Mar 15 17:00",
	} {
		starts := calendarfile.Starts(read(name))
		synctest.Test(t, func(t *testing.T) {
			year := 2027
			if name == "review" {
				year = 2026
			}
			time.Sleep(time.Until(time.Date(year, 3, 1, 0, 0, 0, 0, berlin)))
			var runs []string
			err := schedule.Plan{Series: starts}.Run(t.Context(), func(context.Context, time.Time) error {
				runs = append(runs, time.Now().In(berlin).Format("Jan 2 15:04"))
				return nil
			})
			if got := strings.Join(runs, ", "); !errors.Is(err, intervalok.ErrNoNext) || got != want {
				t.Errorf("%s ran at %s; %v", name, got, err)
			}
		})
	}
}

func TestAHolidayFeedBecomesAWindow(t *testing.T) {
	events, from := read("holidays"), time.Date(2027, 1, 1, 0, 0, 0, 0, berlin)
	holidays := spec.Window{Name: "holidays", Dates: calendarfile.Dates(events, from, from.AddDate(1, 0, 0))}
	s := must(spec.Spec{At: []string{"0 9 * * *"}, Zone: "Europe/Berlin", Except: []spec.Window{holidays}, End: "2027-12-31"}.Build())
	if got := strings.Join(holidays.Dates, " "); got != "2027-01-01 2027-03-29 2027-12-24 2027-12-25 2027-12-26" || s.Count(from, from.AddDate(9, 0, 0)) != 360 {
		t.Error(got)
	}
}

func TestABadEventIsNamedAndTheRestAreKept(t *testing.T) {
	const text = "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:bad\nDTSTART:soon\nEND:VEVENT\nBEGIN:VEVENT\nDTSTART:20270101T090000Z\nEND:VEVENT\nEND:VCALENDAR\n"
	events, err := calendarfile.Events(must(ics.ParseCalendar(strings.NewReader(text))), berlin)
	if len(events) != 1 || err == nil || !strings.Contains(err.Error(), "event bad") {
		t.Errorf("%d events, %v", len(events), err)
	}
}

// parse reads events, which are separated by --. Their lines are separated by spaces.
func parse(events string) []calendarfile.Event {
	const begin, end = "BEGIN:VEVENT UID:a ", " END:VEVENT "
	text := "BEGIN:VCALENDAR " + begin + strings.ReplaceAll(events, "--", end+begin) + end + "END:VCALENDAR"
	return must(calendarfile.Events(must(ics.ParseCalendar(strings.NewReader(strings.Join(strings.Fields(text), "\r\n")))), time.UTC))
}

func starts(events []calendarfile.Event, loc *time.Location) string {
	var all []string
	for t := range intervalok.Forward(calendarfile.Starts(events), time.Date(2027, 1, 1, 0, 0, 0, 0, loc)) {
		all = append(all, t.Format("Jan 2 15:04"))
	}
	return strings.Join(all, ", ")
}

func TestEventsAreThoseThatACalendarShows(t *testing.T) {
	const (
		mondays = "DTSTART:20270301T090000Z RRULE:FREQ=WEEKLY;"
		moved   = " -- RECURRENCE-ID:20270315T090000Z DTSTART:20270316T100000Z"
		allDay  = "DTSTART;VALUE=DATE:20270301 RRULE:FREQ=DAILY;UNTIL="
	)
	for text, want := range map[string]string{
		mondays + "BYDAY=WE;UNTIL=20270305T000000Z":                         "Mar 1 09:00, Mar 3 09:00",
		mondays + "BYDAY=WE;COUNT=2":                                        "Mar 1 09:00, Mar 3 09:00",
		mondays + "BYDAY=WE;COUNT=1":                                        "Mar 1 09:00",
		mondays + "BYDAY=WE;COUNT=2 EXDATE:20270301T090000Z":                "Mar 3 09:00",
		mondays + "COUNT=3" + moved:                                         "Mar 1 09:00, Mar 8 09:00, Mar 16 10:00",
		mondays + "COUNT=3 EXDATE:20270315T090000Z" + moved:                 "Mar 1 09:00, Mar 8 09:00",
		mondays + "UNTIL=20270310T000000Z" + moved:                          "Mar 1 09:00, Mar 8 09:00",
		`DTSTART;TZID="+05:30":20270301T090000 RRULE:FREQ=DAILY;COUNT=2`:    "Mar 1 03:30, Mar 2 03:30",
		"DTSTART:20270301T090000Z RDATE;VALUE=PERIOD:20270302T090000Z/PT1H": "Mar 1 09:00, Mar 2 09:00",
		allDay + "20270301T110000Z":                                         "Mar 1 00:00, Mar 2 00:00", // Auckland's midnight
		allDay + "20270302T080000Z":                                         "Mar 1 00:00, Mar 2 00:00", // that of Los Angeles
		allDay + "20270302T235959Z":                                         "Mar 1 00:00, Mar 2 00:00",
		allDay + "20270303T075959Z":                                         "Mar 1 00:00, Mar 2 00:00",
	} {
		if got := starts(parse(text), time.UTC); got != want {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func TestAnAllDaySeriesHasTheSameDaysInEveryZone(t *testing.T) {
	for _, zone := range []string{"America/Los_Angeles", "Europe/London", "Pacific/Auckland"} {
		loc, file := must(time.LoadLocation(zone)), must(os.ReadFile("testdata/outlook.ics"))
		events, from := must(calendarfile.Events(must(ics.ParseCalendar(bytes.NewReader(file))), loc)), time.Date(2027, 1, 1, 0, 0, 0, 0, loc)
		if got := strings.Join(calendarfile.Dates(events, from, from.AddDate(1, 0, 0)), " "); got != "2027-03-05 2027-03-18 2027-03-26" {
			t.Errorf("%s: got %s", zone, got)
		}
	}
}

func TestDatesGoByADurationToo(t *testing.T) {
	from := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	for duration, want := range map[string]int{"P3D": 3, "P1W": 7, "PT0S": 1, "P999999999D": 731} {
		if got := calendarfile.Dates(parse("DTSTART;VALUE=DATE:20270301 DURATION:"+duration), from, from.AddDate(1, 0, 0)); len(got) != want {
			t.Errorf("%s: got %v", duration, got)
		}
	}
}
