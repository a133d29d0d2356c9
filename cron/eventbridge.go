package cron

import (
	"strings"
	"time"

	"github.com/intervalok/intervalok/internal/english"
	"github.com/intervalok/intervalok/internal/localtime/civil"
	"github.com/intervalok/intervalok/internal/span"
)

var eventBridge = syntax{
	name: "EventBridge", read: readEventBridge, item: itemWithDayRules, notes: eventBridgeNotes,
	fewest: 6, most: 6, noSeconds: true, inUTC: true, wrapper: "cron", shape: "6 (minute hour day-of-month month day-of-week year)",
	weekday: &weekdayFrom1, year: &yearTo2199,
	fixed: clockRules{GapSkip, FoldFirst}, wild: clockRules{GapSkip, FoldFirst},
}

func readEventBridge(p parser, body word) *ParseError {
	if rate, ok := body.unwrap("rate"); ok {
		return p.rate(rate)
	}
	if once, ok := body.unwrap("at"); ok {
		return p.once(once)
	}
	err := readQuartz(p, body)
	p.s.cal.LastDay = lastDayOf2199 // also where the year is *
	return err
}

var lastDayOf2199 = civil.MonthAt(12*2199).First - 1

// once reads what at() holds.
func (p *parser) once(text word) *ParseError {
	t, err := time.Parse("2006-01-02T15:04:05", strings.ToUpper(text.text))
	if err != nil || t.Nanosecond() != 0 || t.Year() < yearTo2199.min || t.Year() > yearTo2199.max {
		return fault("", text, "must be a real time from 1970 to 2199 with no zone, as in at(2027-03-01T09:00:00)")
	}
	p.s.cal = civil.Calendar{
		Second: 1 << t.Second(), Minute: 1 << t.Minute(), Hour: 1 << t.Hour(),
		Days: civil.Days{Day: 1 << (t.Day() - 1), Month: 1 << (t.Month() - 1), Weekday: civil.AllWeekdays, Rare: &civil.RareRules{Years: []uint16{uint16(t.Year())}}},
	}
	p.s.cal.Prepare()
	return nil
}

func eventBridgeNotes(s *Schedule, words *layout) []*ParseError {
	if list := words[atWeekday]; strings.Contains(list.text, "#") && strings.Contains(list.text, ",") {
		return []*ParseError{fault(weekdayName, list, "it runs on each of these days here, but AWS refuses # in a list")}
	}
	if rate, ok := s.body.unwrap("rate"); ok {
		value, unit := rate.split()
		n, _ := value.number()
		singular, plural := unit.cutSuffix("s")
		if plural == (n == 1) {
			return []*ParseError{fault("", unit, "it runs here, but AWS refuses this: write rate("+english.Quantity(n, strings.ToLower(singular.text))+")")}
		}
	}
	return nil
}

var rateUnits = map[string]time.Duration{"minute": time.Minute, "hour": time.Hour, "day": 24 * time.Hour}

// rate reads what EventBridge's rate() holds.
func (p *parser) rate(rate word) *ParseError {
	value, name := rate.split()
	n, ok := value.number()
	if !ok || n == 0 {
		return fault("", value, "a rate must be a positive whole number and a unit, as in rate(5 minutes)")
	}
	unit, ok := rateUnits[strings.TrimSuffix(strings.ToLower(name.text), "s")]
	if !ok {
		return fault("", name, "a rate's unit must be minutes, hours or days")
	}
	d := span.Times(unit, uint64(n))
	if n == hugeNumber || d == span.Max {
		return fault("", value, "a rate must be under 100 million units, and under 292 years")
	}
	p.s.every = newInterval(d, p.anchor)
	return nil
}
