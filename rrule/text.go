package rrule

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/intervalok/intervalok/internal/localtime/civil"
	"github.com/intervalok/intervalok/internal/localtime/tzname"
	"github.com/intervalok/intervalok/internal/localtime/wallclock"
)

// neverText stands for the zero Rule, so that empty text stays an error.
const neverText = "RRULE:FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30"

// String returns the same text as MarshalText, also where that would refuse.
func (r *Rule) String() string {
	text, _ := r.text()
	return text
}

// MarshalText returns iCalendar lines that keep the rule's whole meaning, its
// options included. They are separated by "\n" and aren't folded. A rule with a
// zone and no start gets one on 1 January of year 1, to carry the zone.
//
// A zone that can't be loaded again by name or offset is an error, and so is
// text that has grown past the limit of [Parse].
func (r Rule) MarshalText() ([]byte, error) {
	text, err := r.text()
	switch {
	case err != nil:
		return nil, fmt.Errorf("rrule: %w", err)
	case len(text) > maxText:
		return nil, tooLong(len(text))
	}
	return []byte(text), nil
}

// UnmarshalText is [Parse]. On an error it leaves r as it was.
func (r *Rule) UnmarshalText(text []byte) error {
	parsed, err := Parse(string(text))
	if err == nil {
		*r = *parsed
	}
	return err
}

func (r *Rule) text() (_ string, err error) {
	if r.isZero() || r.recurs == nil && r.searcher.streams == nil {
		return neverText, nil
	}
	param, layout := "", timeLayout // for times in the rule's zone
	if r.loc == time.UTC {
		layout += "Z"
	} else if r.loc != nil {
		var name string
		if name, err = tzname.Of(r.loc); err != nil {
			name = r.loc.String()
		}
		param = ";TZID=" + name
		if strings.Contains(name, ":") {
			param = `;TZID="` + name + `"`
		}
	}

	var lines []string
	add := func(name, layout string, times wallclock.List) {
		values := make([]string, len(times))
		for i, t := range times {
			values[i] = civil.Time(t).Format(layout)
		}
		if len(values) > 0 {
			lines = append(lines, name+":"+strings.Join(values, ","))
		}
	}
	addAll := func(name string, s stamps) {
		add(name+";VALUE=DATE", dateLayout, s.dates)
		add(name+param, layout, s.walls)
		add(name, timeLayout+"Z", s.instants)
	}
	allDay := r.start != nil && r.start.isDate && r.loc == nil // a date can't carry a zone
	if allDay {
		addAll("DTSTART", stamps{dates: wallclock.List{r.start.wall}})
	} else if r.start != nil || r.loc != nil {
		addAll("DTSTART", stamps{walls: wallclock.List{r.startWall()}})
	}
	for _, rec := range r.recurs {
		lines = append(lines, "RRULE:"+rec.text(allDay))
	}
	for _, rec := range r.exrules {
		lines = append(lines, "EXRULE:"+rec.text(allDay))
	}
	addAll("RDATE", r.rdates)
	addAll("EXDATE", r.exdates)
	return strings.Join(lines, "\n"), err
}

func (r *recur) text(allDay bool) string {
	text := "FREQ=" + frequencyNames[r.freq]
	if r.interval > 1 {
		text += fmt.Sprint(";INTERVAL=", r.interval)
	}
	if r.count > 0 {
		text += fmt.Sprint(";COUNT=", r.count)
	}
	if r.until != nil {
		text += ";UNTIL=" + r.until.untilText(allDay)
	}
	for part, values := range r.by {
		if part == byHour && r.byDay != nil {
			text += ";BYDAY=" + r.dayList()
		}
		for i, v := range values {
			if i == 0 {
				text += ";" + lists[part].name + "=" + strconv.Itoa(v)
			} else {
				text += "," + strconv.Itoa(v)
			}
		}
	}
	if r.weekStart != time.Monday {
		text += ";WKST=" + weekdayNames[r.weekStart]
	}
	if r.skip != skipUnsaid { // which RFC 7529 allows only beside RSCALE
		text = "RSCALE=GREGORIAN;" + text + ";SKIP=" + skipNames[r.skip]
	}
	return text
}

func (r *recur) dayList() string {
	items := make([]string, len(r.byDay))
	for i, w := range r.byDay {
		items[i] = weekdayNames[w.day]
		if w.n != 0 {
			items[i] = strconv.Itoa(w.n) + items[i]
		}
	}
	return strings.Join(items, ",")
}

// untilText writes UNTIL as a date only if the start is one, as the RFC wants.
func (s *stamp) untilText(allDay bool) string {
	switch t := civil.Time(s.wall); {
	case s.loc != nil:
		return t.Format(timeLayout + "Z")
	case !s.endsDay():
		return t.Format(timeLayout)
	case allDay:
		return t.Format(dateLayout)
	default:
		return t.Format(dateLayout) + "T235959"
	}
}
