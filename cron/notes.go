package cron

import (
	"fmt"
	"math/bits"
	"strconv"

	"github.com/intervalok/intervalok/internal/english"
	"github.com/intervalok/intervalok/internal/localtime/civil"
)

// Notes says what will really happen where an expression may surprise, but is
// often meant as written. Unlike [Schedule.Warnings], they are never errors:
//
//   - a step that doesn't divide its field, such as */7 minutes
//   - a day that some of the chosen months lack
//   - * minutes beside chosen hours, or * seconds beside chosen minutes
//   - a zone on a fixed period, or an anchor on fields, which do nothing
//   - text that the dialect's own system refuses, or reads otherwise
//   - in five Standard fields, text that a crontab would accept and read otherwise
func (s *Schedule) Notes() []Warning {
	if s == nil || s.body.text == "" {
		return nil
	}
	var notes []*ParseError
	if s.every != nil && s.loc != nil {
		notes = append(notes, fault("zone", word{text: s.loc.String()},
			"has no effect on a fixed period, which counts elapsed time from its anchor; for local times use fields, or a rule (package rrule)"))
	}
	if s.every == nil && s.anchorGiven {
		notes = append(notes, fault("", s.body, "the anchor has no effect: fields go by the calendar, and only @every and rate() count from one"))
	}
	x := dialects[s.dialect]
	var words layout
	if s.every != nil || words.read(s.body, x) != nil {
		words = layout{}
	}
	for at := range atYear {
		notes = append(notes, s.unevenStep(x.field(at), words[at])...)
	}
	notes = append(notes, s.missingDays(words[atDay])...)
	notes = append(notes, s.bursts(&words)...)
	if x.notes != nil {
		notes = append(notes, x.notes(s, &words)...)
	}
	return asWarnings(notes)
}

func (s *Schedule) values(at place) uint64 {
	c := &s.cal
	return [...]uint64{c.Second, c.Minute, c.Hour, uint64(c.Days.Day), uint64(c.Days.Month), uint64(c.Days.Weekday)}[at]
}

// unevenStep notes a step that runs to the field's end and doesn't come out even there.
func (s *Schedule) unevenStep(f *field, list word) []*ParseError {
	set := s.values(f.place)
	if bits.OnesCount64(set) < 2 && f.place == atDay || set == 0 || set == civil.Below(uint(f.size)) {
		return nil
	}
	if f.place < atHour { // the next cycle has to follow at once
		if larger := s.values(f.place + 1); larger&(larger>>1) == 0 {
			return nil
		}
	}
	first, last := int(civil.Lowest(set)), int(civil.Highest(set))
	for item := range list.items {
		head, tail, _ := item.cut('/')
		step, _ := tail.number()
		_, end, isRange := head.cut('-')
		end, _ = end.cutSuffix(")")
		if hi, _ := f.lookUp(end); step < 2 || step > f.size || isRange && hi < f.size-1 {
			continue
		}
		if f.place == atDay {
			return []*ParseError{fault(f.name, item, fmt.Sprintf("the step starts again each month, so the run on the %s is followed by one on the %s",
				english.Ordinal(last+1), english.Ordinal(first+1))+dialects[s.dialect].advise(fmt.Sprintf("; for every %d days use a rule (package rrule)", step)))}
		}
		if gap := f.size - last + first; f.size%step != 0 && gap != step {
			unit := []string{"second", "minute", "hour", "", "month", "day"}[f.place]
			return []*ParseError{fault(f.name, item, fmt.Sprintf("%d doesn't divide %d, so %s is followed by %s after a gap of %s, and not %d",
				step, f.size, valueName(f, last), valueName(f, first), english.Quantity(gap, unit), step))}
		}
	}
	return nil
}

func valueName(f *field, v int) string {
	switch f.place {
	case atMonth:
		return english.Months[v]
	case atWeekday:
		return english.Weekdays[v]
	}
	return f.name + " " + strconv.Itoa(v)
}

// missingDays notes the items that start at a day which some chosen month lacks.
func (s *Schedule) missingDays(list word) (notes []*ParseError) {
	const february, thirtyDays = 1 << 1, 1<<3 | 1<<5 | 1<<8 | 1<<10
	if s.cal.Days.Day == civil.AllDays {
		return nil
	}
	for item := range list.items {
		start, _, _ := item.cut('-')
		start, _, _ = start.cut('/')
		start, _ = start.cutSuffix("W")
		day, _ := start.number()
		lacking := s.cal.Days.Month & map[int]uint16{29: february, 30: february, 31: february | thirtyDays}[day]
		if lacking == 0 || len(notes) == mostOfAKind {
			continue
		}
		months := english.MonthNames(lacking, true)
		if day == 29 {
			months += " outside leap years"
		}
		notes = append(notes, fault(commonFields[atDay].name, item, fmt.Sprintf("there is no %s in %s, and so no run for it there", english.Ordinal(day), months)))
	}
	return notes
}

// bursts notes a * that makes sixty runs of what may have been meant as one.
func (s *Schedule) bursts(words *layout) (notes []*ParseError) {
	for _, at := range []place{atSecond, atMinute} {
		f, larger := &commonFields[at], &commonFields[at+1]
		if text := words[at].text; (text == "*" || text == "*/1") && s.values(at) != 0 && s.values(at+1) != civil.Below(uint(larger.size)) {
			notes = append(notes, fault(f.name, words[at], fmt.Sprintf(
				"it runs in every %s of each chosen %s, which is 60 times; for once, write 0", f.name, larger.name)))
		}
	}
	return notes
}
