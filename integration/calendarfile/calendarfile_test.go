package calendarfile_test

import (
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
