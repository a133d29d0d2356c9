package main

import (
	"fmt"
	"time"

	"github.com/rickar/cal/v2"
	"github.com/rickar/cal/v2/de"
	"github.com/rickar/cal/v2/gb"
	"github.com/rickar/cal/v2/jp"
	"github.com/rickar/cal/v2/us"

	"github.com/intervalok/intervalok/spec"
)

// An office is one working calendar, in both libraries.
type office struct {
	name string
	spec spec.Spec
	peer *cal.BusinessCalendar
}

// newOffice adds holidays to a spec, whose windows the caller has matched to the peer's hours.
func newOffice(name string, s spec.Spec, opens, closes time.Duration, days []*cal.Holiday) office {
	peer := cal.NewBusinessCalendar()
	peer.Cacheable = true
	peer.AddHoliday(days...)
	peer.SetWorkHours(opens, closes)
	var holidays spec.Window
	for year := 2025; year <= 2035; year++ {
		for _, h := range days {
			if _, observed := h.Calc(year); !observed.IsZero() {
				holidays.Dates = append(holidays.Dates, observed.Format(time.DateOnly))
			}
		}
	}
	s.Except = append(s.Except, holidays)
	return office{name, s, peer}
}

// offices are written in each of the ways that people write opening hours.
func offices() []office {
	const hour = time.Hour
	sixDays := newOffice("Tokyo, six days, as rules", spec.Spec{Zone: "Asia/Tokyo", During: []spec.Window{
		{From: "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR,SA;BYHOUR=10;BYMINUTE=0;BYSECOND=0", To: "FREQ=DAILY;BYHOUR=19;BYMINUTE=0;BYSECOND=0"},
	}}, 10*hour, 19*hour, jp.Holidays)
	sixDays.peer.SetWorkday(time.Saturday, true)
	return []office{
		newOffice("New York, from and to", spec.Spec{Zone: "America/New_York", During: []spec.Window{{From: "0 9 * * MON-FRI", To: "0 17 * * *"}}}, 9*hour, 17*hour, us.Holidays),
		newOffice("Berlin, from and for", spec.Spec{Zone: "Europe/Berlin", During: []spec.Window{{From: "0 8 * * MON-FRI", For: "8h30m"}}}, 8*hour, 16*hour+hour/2, de.Holidays),
		newOffice("London, daily except weekends", spec.Spec{
			Zone: "Europe/London", During: []spec.Window{{From: "0 9 * * *", To: "30 17 * * *"}}, Except: []spec.Window{{Days: "0 0 * * SAT,SUN"}},
		}, 9*hour, 17*hour+hour/2, gb.Holidays),
		sixDays,
	}
}

// references returns the usual ones, in the office's zone.
func (o office) references() []time.Time {
	refs, zone := settings[1].references(), must(time.LoadLocation(o.spec.Zone))
	for i := range refs {
		refs[i] = refs[i].In(zone)
	}
	return refs
}

func workingTable() {
	printHead()
	for _, o := range offices() {
		open, refs := must(o.spec.OpenHours()), o.references()
		elapsed := func(name string, measure func(from, to time.Time) time.Duration) contender {
			return over(refs, library{name, func(t time.Time) time.Time { return t.Add(measure(t, t.Add(30*24*time.Hour))) }})
		}
		r := race(elapsed("", open.Elapsed), elapsed("rickar/cal", o.peer.WorkHoursInRange),
			over(refs, library{"", func(t time.Time) time.Time { due, _ := open.Add(t, 40*time.Hour); return due }}),
			over(refs, library{"rickar/cal", func(t time.Time) time.Time { return o.peer.AddWorkHours(t, 40*time.Hour) }}))
		printRow("`Elapsed`, 30 days: "+o.name, r[0], beside(r[0], r[1]))
		printRow("`Add`, 40 hours there", r[2], beside(r[2], r[3]))
	}

	office, refs := offices()[0].spec, settings[1].references()
	monthly := spec.Spec{At: []string{"0 9 1 * *"}, Zone: office.Zone, Except: append(office.Except, spec.Window{Days: "0 0 * * SAT,SUN"})}
	nth := func(n int) contender {
		s := monthly
		s.Roll, s.Nth = "forward", n
		return over(refs, library{"", must(s.Build()).Next})
	}
	weekdays := spec.Spec{At: []string{"0 9 * * MON-FRI"}, Zone: office.Zone, Except: office.Except}
	r := race(over(refs, library{"", must(weekdays.Build()).Next}), over(refs, library{"", must(monthly.Build()).Next}), nth(1), nth(3), nth(30))
	printRow("`Next`, the first working day of the month", r[2],
		fmt.Sprintf("%s the time of weekdays filtered by holidays; %s that of the same spec without its roll", times(r[2].ns/r[0].ns), times(r[2].ns/r[1].ns)))
	printRow("`Next`, the third working day", r[3], "")
	printRow("`Next`, the 30th working day", r[4], times(r[4].ns/r[3].ns)+" the time for the third")
}
