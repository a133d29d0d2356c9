package rrule_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/intervalok/intervalok/rrule"
)

func TestWarningsAndNotes(t *testing.T) {
	for text, want := range map[string]string{ // the start of the one warning, or after a # of the one note
		fortnightly: "",
		start:       "",
		"FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30;SKIP=OMIT":                 "the rule never fires",
		start + " FREQ=YEARLY EXRULE:FREQ=DAILY":                        "the rule never fires: all",
		start + " FREQ=HOURLY EXRULE:FREQ=HOURLY":                       "the rule excludes all of its occurrences up to",
		start + " FREQ=DAILY;X-NOTE=a=b":                                `the part "X-NOTE=A=B"`,
		"DTSTART;TZ=Europe/Berlin:20260105T090000":                      `the parameter "TZ=Europe/Berlin"`,
		"DTSTART;VALUE=DATE:20260105 FREQ=DAILY;BYHOUR=9,10;BYSETPOS=1": "BYHOUR, BYMINUTE and BYSECOND are ignored",
		start + " FREQ=WEEKLY;BYDAY=TU":                                 "#DTSTART, 5 January 2026 at 09:00, doesn't match",
		start + " FREQ=WEEKLY;BYDAY=TU RDATE:20260105T080000Z":          "",
		start + " FREQ=WEEKLY;BYDAY=TU EXDATE:20260105":                 "",
		"DTSTART:20260131T090000 FREQ=MONTHLY":                          "#there is no 31st in February, April, June, September and November",
		"DTSTART:20260131T090000 FREQ=MONTHLY;INTERVAL=6":               "",
		"DTSTART:20260131T090000 FREQ=MONTHLY;SKIP=FORWARD":             "",
		"DTSTART:20280229T090000 FREQ=YEARLY":                           "#there is no 29th in February outside leap years",
	} {
		r := rrule.MustParse(text)
		got := r.Warnings()
		for _, note := range r.Notes() {
			got = append(got, "#"+note)
		}
		if len(got) != min(len(want), 1) || !strings.HasPrefix(strings.Join(got, ""), want) {
			t.Errorf("%s: got %q", text, got)
		}
		reloaded(t, r)
	}
}

func TestErrorsHaveAnOffset(t *testing.T) {
	for _, marked := range []string{
		start + " RRULE:FREQ=MONTHLY;BYMONTH=1;BYMONTHDAY=1,^32", "\ufeff" + start + "\r\nRRULE:FREQ=WEEKLY;INTER\r\n VAL = ^0", "freq=daily; byhour = 1, ^24",
		"DTSTART;TZID=^Mars:20260105T090000", start + "\n^DTEND:20260105", "RDATE:20260101 ^FREQ=DAILY;COUNT=3", "FREQ=WEEKLY;^BYMONTHDAY=1", "FREQ=DAILY;^BYEASTER=0",
	} {
		_, err := rrule.Parse(strings.Replace(marked, "^", "", 1))
		if e, ok := errors.AsType[*rrule.ParseError](err); !ok || e.Offset != strings.Index(marked, "^") {
			t.Errorf("%q: got %#v", marked, err)
		}
	}
}

func TestAnAllDayExdateGoesByItsDate(t *testing.T) {
	for exdate, want := range map[string]string{
		";TZID=Pacific/Auckland:20260106T000000": "05 07", ";TZID=America/Los_Angeles:20260106T230000": "05 07", ":20260106T000000Z": "05 07",
		":20260106T230000Z": "05 06", // the start of the 7th in the rule's zone
	} {
		r := rrule.MustParse("DTSTART;VALUE=DATE:20260105 FREQ=DAILY;COUNT=3 EXDATE"+exdate, rrule.WithLocation(berlin))
		if got := first(reloaded(t, r), at("2026-01-01T00:00:00Z").In(berlin), 5, "02"); got != want {
			t.Errorf("%s: got %s", exdate, got)
		}
	}
}

func TestRarePatternsAreFound(t *testing.T) {
	for text, want := range map[string]string{
		// From 2100, every hundredth year has a 29 February only at the fourth try.
		"DTSTART:21000101T000000 FREQ=YEARLY;INTERVAL=100;BYMONTH=2;BYMONTHDAY=29;BYSETPOS=1": "2400-02-29",
		// Every 401st year goes through the calendar's cycle a year at a time.
		"DTSTART:20970101T000000 FREQ=YEARLY;INTERVAL=401;BYMONTH=2;BYMONTHDAY=29": "4904-02-29",
	} {
		if got := first(rrule.MustParse(text), time.Time{}, 1, time.DateOnly); got != want {
			t.Errorf("%s: got %s", text, got)
		}
	}
	// A February with five Mondays may be more than a thousand tries away.
	for interval := 1; interval < 80; interval++ {
		want := ""
		for month := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC); want == "" && month.Year() < 10000; month = month.AddDate(0, interval, 0) {
			if day := month.AddDate(0, 0, 28); day.Month() == 2 && day.Weekday() == time.Monday {
				want = day.Format(time.DateOnly)
			}
		}
		r := rrule.MustParse(fmt.Sprintf("DTSTART:20260101T000000 FREQ=MONTHLY;INTERVAL=%d;BYMONTH=2;BYDAY=MO;BYSETPOS=5", interval))
		if got := first(r, time.Time{}, 1, time.DateOnly); got != want {
			t.Errorf("interval %d: got %s, want %s", interval, got, want)
		}
	}
}

func TestAHugeCountLeapsWholeCycles(t *testing.T) {
	for _, n := range []int{20871, 20872, 20925, 62613, 62667, 400_000} {
		r := rrule.MustParse(fmt.Sprintf("DTSTART:20260105T090000Z FREQ=WEEKLY;BYDAY=MO,TU;BYSETPOS=1;COUNT=%d", n))
		if want := at("2026-01-05T09:00:00Z").AddDate(0, 0, 7*(n-1)); !r.Prev(time.Unix(1<<40, 0)).Equal(want) {
			t.Errorf("COUNT=%d: the last is %v, want %v", n, r.Prev(time.Unix(1<<40, 0)), want)
		}
	}
}

// Every 31st year has a Wednesday 29 February first at the 248th try, by Python's calendar.
func TestAPickMayBeMostOfACycleAway(t *testing.T) {
	r := rrule.MustParse("DTSTART:20080101T000000Z FREQ=YEARLY;INTERVAL=31;BYMONTH=2;BYMONTHDAY=29;BYDAY=WE;BYSETPOS=1")
	if next := r.Next(time.Date(2008, 1, 1, 0, 0, 0, 0, time.UTC)); next.Year() != 9696 || len(r.Warnings()) > 0 {
		t.Errorf("got %v, %v", next, r.Warnings())
	}
}
