package rrule

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/intervalok/intervalok/internal/localtime/civil"
)

// A recur is an RRULE's pattern as it was written.
type recur struct {
	freq            frequency
	interval, count int64 // count is 0 if there is none
	until           *stamp
	weekStart       time.Weekday
	by              [len(lists)][]int // each sorted, and nil if it isn't given
	byDay           []weekday
	skip            skipRule

	line int // of the text, for an error
}

// A skipRule is RFC 7529's SKIP: what becomes of a date that its month lacks.
type skipRule int

const (
	skipUnsaid skipRule = iota
	skipOmit
	skipBackward
	skipForward
)

var skipNames = []string{skipOmit: "OMIT", skipBackward: "BACKWARD", skipForward: "FORWARD"}

type frequency int

const (
	secondly frequency = iota
	minutely
	hourly
	daily
	weekly
	monthly
	yearly
)

var (
	frequencyNames = strings.Fields("SECONDLY MINUTELY HOURLY DAILY WEEKLY MONTHLY YEARLY")
	weekdayNames   = strings.Fields("SU MO TU WE TH FR SA")
)

// A weekday is an item of BYDAY.
type weekday struct {
	n   int // which one in the month or year; 0 for all
	day time.Weekday
}

// The BY parts that are lists of numbers.
const (
	byMonth = iota
	byWeekNo
	byYearDay
	byMonthDay
	byHour
	byMinute
	bySecond
	bySetPos
)

var lists = [...]struct {
	name     string
	min, max int // with a negative min, 0 is no value
}{
	byMonth: {"BYMONTH", 1, 12}, byWeekNo: {"BYWEEKNO", -53, 53}, byYearDay: {"BYYEARDAY", -366, 366}, byMonthDay: {"BYMONTHDAY", -31, 31},
	byHour: {"BYHOUR", 0, 23}, byMinute: {"BYMINUTE", 0, 59}, bySecond: {"BYSECOND", 0, 60}, bySetPos: {"BYSETPOS", -366, 366},
}

// A partReader takes a part's value, in upper case. If that is wrong it returns
// the piece at fault, and what would be right.
type partReader func(r *recur, value string) (bad, want string)

var partReaders = func() map[string]partReader {
	readers := map[string]partReader{
		"FREQ": (*recur).readFreq, "UNTIL": (*recur).readUntil, "WKST": (*recur).readWeekStart, "BYDAY": (*recur).readDays,
		"SKIP": (*recur).readSkip, "RSCALE": (*recur).readScale,
		"INTERVAL": func(r *recur, value string) (string, string) { return readPositive(&r.interval, value) },
		"COUNT":    func(r *recur, value string) (string, string) { return readPositive(&r.count, value) },
	}
	for i, list := range lists {
		readers[list.name] = func(r *recur, value string) (string, string) { return r.readList(i, value) }
	}
	return readers
}()

// parseRecur reads a pattern, and passes a warning to ignore for each X- part.
func parseRecur(text string, ignore func(warning string)) (*recur, *ParseError) {
	r, seen := &recur{interval: 1, weekStart: time.Monday}, map[string]bool{}
	for part := range strings.SplitSeq(strings.ToUpper(text), ";") {
		name, value, _ := strings.Cut(part, "=")
		read, known := partReaders[name]
		switch {
		case part == "":
			continue
		case strings.HasPrefix(name, "X-"):
			ignore(fmt.Sprintf("the part %.40q is some program's own, and is ignored", part))
			continue
		case name == "DTSTART" || name == "TZID":
			return nil, fault(name, value, "is no part of RRULE: give the start a line of its own, as in "+example)
		case !known:
			return nil, fault("RRULE", part, "unknown part: must be FREQ, INTERVAL, COUNT, UNTIL, WKST, SKIP, RSCALE, BYSECOND, BYMINUTE, BYHOUR, BYDAY, BYMONTHDAY, BYYEARDAY, BYWEEKNO, BYMONTH or BYSETPOS")
		case seen[name]:
			return nil, fault(name, value, "is given twice: a pattern has each part once, with commas between the values of a list")
		case strings.Contains(value, "="):
			return nil, fault(name, value, "runs into the next part: put a semicolon between parts")
		}
		seen[name] = true
		if bad, want := read(r, value); want != "" {
			return nil, fault(name, bad, want)
		}
	}
	if !seen["FREQ"] {
		return nil, fault("FREQ", "", "is missing: every pattern needs one, as in FREQ=WEEKLY")
	}
	return r, r.checkParts()
}

func (r *recur) readFreq(value string) (bad, want string) {
	r.freq = frequency(slices.Index(frequencyNames, value))
	if r.freq < 0 {
		return value, "must be SECONDLY, MINUTELY, HOURLY, DAILY, WEEKLY, MONTHLY or YEARLY"
	}
	return "", ""
}

func (r *recur) readUntil(value string) (bad, want string) {
	until, err := parseStamp("UNTIL", value, nil)
	if err != nil {
		return value, err.reason
	}
	r.until = &until
	return "", ""
}

func (r *recur) readWeekStart(value string) (bad, want string) {
	r.weekStart = time.Weekday(slices.Index(weekdayNames, value))
	if r.weekStart < 0 {
		return value, "must be MO, TU, WE, TH, FR, SA or SU"
	}
	return "", ""
}

func (r *recur) readSkip(value string) (bad, want string) {
	r.skip = skipRule(slices.Index(skipNames, value))
	if r.skip <= skipUnsaid {
		return value, "must be BACKWARD, FORWARD or OMIT"
	}
	return "", ""
}

func (*recur) readScale(value string) (bad, want string) {
	if value != "GREGORIAN" {
		return value, "must be GREGORIAN: there is no other calendar here"
	}
	return "", ""
}

func readPositive(n *int64, value string) (bad, want string) {
	var err error
	if *n, err = strconv.ParseInt(value, 10, 64); err != nil || *n < 1 || *n > 1e12 {
		return value, "must be a whole number, from 1 to a trillion"
	}
	return "", ""
}

func (r *recur) readList(part int, value string) (bad, want string) {
	list := lists[part]
	for item := range strings.SplitSeq(value, ",") {
		n, err := strconv.Atoi(item)
		switch fits := err == nil && n >= list.min && n <= list.max; {
		case list.min < 0 && (!fits || n == 0):
			return item, fmt.Sprintf("must be 1 to %d, or -1 to %d to count from the end, or a list of those", list.max, list.min)
		case !fits:
			return item, fmt.Sprintf("must be %d to %d, or a list of those", list.min, list.max)
		}
		r.by[part] = append(r.by[part], n)
	}
	r.by[part] = sorted(r.by[part])
	return "", ""
}

func (r *recur) readDays(value string) (bad, want string) {
	for item := range strings.SplitSeq(value, ",") {
		split := max(len(item)-2, 0)
		n, err := strconv.Atoi(item[:split])
		day := slices.Index(weekdayNames, item[split:])
		if day < 0 || split > 0 && (err != nil || n == 0 || n < -53 || n > 53) {
			return item, "must be MO, TU, WE, TH, FR, SA or SU, or a list of those; a number up to 53 may come first, as in 2TU or -1FR"
		}
		r.byDay = append(r.byDay, weekday{n, time.Weekday(day)})
	}
	slices.SortFunc(r.byDay, func(a, b weekday) int { return cmp.Or(a.n-b.n, int(a.day+6)%7-int(b.day+6)%7) })
	r.byDay = slices.Compact(r.byDay)
	return "", ""
}

func (r *recur) has(parts ...int) bool {
	return slices.ContainsFunc(parts, func(part int) bool { return r.by[part] != nil })
}

func (r *recur) hasDays() bool { return r.byDay != nil || r.has(byWeekNo, byYearDay, byMonthDay) }

func (r *recur) hasNumberedDays() bool {
	return slices.ContainsFunc(r.byDay, func(w weekday) bool { return w.n != 0 })
}

// months returns the set that BYMONTH allows.
func (r *recur) months() uint64 {
	if r.has(byMonth) {
		return bitSet(r.by[byMonth], 1)
	}
	return civil.AllMonths
}

// movesDates reports whether SKIP has a say. Below MONTHLY, BYMONTHDAY only limits real days.
func (r *recur) movesDates() bool { return r.skip > skipOmit && r.freq >= monthly && r.has(byMonthDay) }

// dropTimes takes out the parts that the RFC ignores beside a start that is a
// date, and reports whether there were any.
func (r *recur) dropTimes() bool {
	if !r.has(clockParts[:]...) {
		return false
	}
	r.by[byHour], r.by[byMinute], r.by[bySecond] = nil, nil, nil
	// BYSETPOS may now be alone, which stored text can't say. Each period then has one candidate.
	if r.has(bySetPos) && !r.hasDays() && !r.has(byMonth) {
		if positions(r.by[bySetPos], 1) == nil {
			*r = recur{freq: yearly, interval: 1, weekStart: time.Monday}
			r.by[byMonth], r.by[byMonthDay] = []int{2}, []int{30}
		}
		r.by[bySetPos] = nil
	}
	return true
}

// checkParts refuses the combinations that the RFC forbids.
func (r *recur) checkParts() *ParseError {
	freq := "FREQ=" + frequencyNames[r.freq]
	numbered := r.hasNumberedDays()
	switch {
	case r.count != 0 && r.until != nil:
		return fault("UNTIL", "", "a pattern may end by UNTIL or by COUNT, but not both")
	case numbered && r.freq < monthly:
		return fault("BYDAY", r.dayList(), "a number in BYDAY needs FREQ=MONTHLY or YEARLY; for every other week, write INTERVAL=2")
	case numbered && r.has(byWeekNo):
		return fault("BYDAY", r.dayList(), "beside BYWEEKNO, a day in BYDAY must have no number")
	case r.has(byMonthDay) && r.freq == weekly:
		return fault("BYMONTHDAY", "", "can't go with "+freq+": use MONTHLY or DAILY")
	case r.has(byYearDay) && r.freq >= daily && r.freq <= monthly:
		return fault("BYYEARDAY", "", "can't go with "+freq+": use YEARLY")
	case r.has(byWeekNo) && r.freq != yearly:
		return fault("BYWEEKNO", "", "can't go with "+freq+": use YEARLY")
	case r.has(bySetPos) && !r.hasDays() && !r.has(byMonth, byHour, byMinute, bySecond):
		return fault("BYSETPOS", "", "needs another BY part to pick from, as in BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1")
	}
	return nil
}

// checkStart refuses a pattern that needs a start, if that is nil.
func (r *recur) checkStart(start *stamp) *ParseError {
	var needs string
	switch {
	case start != nil:
		return nil
	case r.interval > 1:
		needs = "INTERVAL counts from it"
	case r.count > 0:
		needs = "COUNT counts from it"
	case r.freq > daily && !r.hasDays():
		needs = "FREQ=" + frequencyNames[r.freq] + " takes its day from it"
	default:
		return nil
	}
	return fault("DTSTART", "", "is missing, and "+needs+": add a line such as DTSTART;TZID=Europe/Berlin:20260105T090000")
}

// settleUntil puts UNTIL in UTC, as the RFC wants for a rule with a zone.
func (r *recur) settleUntil(loc *time.Location) {
	if r.until != nil && loc != nil && inRange(r.until.lastInstant(loc)) {
		r.until = &stamp{wall: r.until.lastInstant(loc), loc: time.UTC}
	}
}
