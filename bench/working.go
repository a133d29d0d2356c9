package main

import (
	"fmt"
	"time"

	"github.com/rickar/cal/v2"
	"github.com/rickar/cal/v2/us"

	"github.com/intervalok/intervalok/spec"
)

// workingCalendars returns office hours in New York without US holidays, in both libraries.
func workingCalendars() (spec.Spec, *cal.BusinessCalendar) {
	peer := cal.NewBusinessCalendar()
	peer.Cacheable = true
	peer.AddHoliday(us.Holidays...)
	var holidays spec.Window
	for year := 2025; year <= 2035; year++ {
		for _, h := range us.Holidays {
			_, observed := h.Calc(year)
			holidays.Dates = append(holidays.Dates, observed.Format(time.DateOnly))
		}
	}
	return spec.Spec{
		Zone: "America/New_York", During: []spec.Window{{From: "0 9 * * MON-FRI", To: "0 17 * * *"}}, Except: []spec.Window{holidays},
	}, peer
}

func workingTable() {
	printHead()
	office, peer := workingCalendars()
	open, refs := must(office.OpenHours()), settings[1].references()
	elapsed := func(name string, days int, measure func(from, to time.Time) time.Duration) contender {
		return over(refs, library{name, func(t time.Time) time.Time { return t.Add(measure(t, t.Add(time.Duration(days)*24*time.Hour))) }})
	}
	r := race(
		over(refs, library{"", func(t time.Time) time.Time { due, _ := open.Add(t, 40*time.Hour); return due }}),
		over(refs, library{"rickar/cal", func(t time.Time) time.Time { return peer.AddWorkHours(t, 40*time.Hour) }}),
		elapsed("", 30, open.Elapsed), elapsed("rickar/cal", 30, peer.WorkHoursInRange), elapsed("", 300, open.Elapsed))
	printRow("`Add`, 40 office hours", r[0], beside(r[0], r[1]))
	printRow("`Elapsed`, 30 days", r[2], beside(r[2], r[3]))
	printRow("`Elapsed`, 300 days", r[4], times(r[4].ns/r[2].ns)+" the time for 30")

	monthly := spec.Spec{At: []string{"0 9 1 * *"}, Zone: office.Zone, Except: append(office.Except, spec.Window{Days: "0 0 * * SAT,SUN"})}
	nth := func(n int) contender {
		s := monthly
		s.Roll, s.Nth = "forward", n
		return over(refs, library{"", must(s.Build()).Next})
	}
	weekdays := spec.Spec{At: []string{"0 9 * * MON-FRI"}, Zone: office.Zone, Except: office.Except}
	r = race(over(refs, library{"", must(weekdays.Build()).Next}), over(refs, library{"", must(monthly.Build()).Next}), nth(1), nth(3), nth(30))
	printRow("`Next`, the first working day of the month", r[2],
		fmt.Sprintf("%s the time of weekdays filtered by holidays; %s that of the same spec without its roll", times(r[2].ns/r[0].ns), times(r[2].ns/r[1].ns)))
	printRow("`Next`, the third working day", r[3], "")
	printRow("`Next`, the 30th working day", r[4], times(r[4].ns/r[3].ns)+" the time for the third")
}
