package cron

import (
	"fmt"
	"strings"

	"github.com/intervalok/intervalok/internal/english"
)

// A place is a field's position in the longest form of an expression.
// The values of H depend on these numbers.
type place uint8

const (
	atSecond place = iota
	atMinute
	atHour
	atDay
	atMonth
	atWeekday
	atYear
)

// A field says what may be written in one place. Once read, a value is held as
// its distance from min.
type field struct {
	name     string
	place    place
	min, max int
	size     int      // the number of distinct values: Sunday may be both min and max
	names    []string // from min up
}

const weekdayName = "day-of-week"

var (
	commonFields = [...]field{
		{"second", atSecond, 0, 59, 60, nil},
		{"minute", atMinute, 0, 59, 60, nil},
		{"hour", atHour, 0, 23, 24, nil},
		{"day-of-month", atDay, 1, 31, 31, nil},
		{"month", atMonth, 1, 12, 12, english.Months},
	}
	weekdayFrom0 = field{weekdayName, atWeekday, 0, 7, 7, english.Weekdays}
	weekdayTo6   = field{weekdayName, atWeekday, 0, 6, 7, english.Weekdays}
	weekdayFrom1 = field{weekdayName, atWeekday, 1, 7, 7, english.Weekdays}
	yearTo9999   = field{"year", atYear, 1970, 9999, 8030, nil}
	yearTo2199   = field{"year", atYear, 1970, 2199, 230, nil}
)

// limits says what a value must be.
func (f *field) limits() string {
	text := fmt.Sprintf("must be %d to %d", f.min, f.max)
	if f.names != nil {
		text += " or " + strings.ToUpper(f.names[0][:3]) + " to " + strings.ToUpper(f.names[len(f.names)-1][:3])
	}
	return text
}

// lookUp reads a number, or a name in its short or full form.
func (f *field) lookUp(w word) (int, bool) {
	if n, ok := w.number(); ok {
		return n - f.min, n >= f.min && n <= f.max
	}
	for i, name := range f.names {
		if w.is(name[:3]) || w.is(name) {
			return i, true
		}
	}
	return 0, false
}

// value is lookUp for a part of item, which an error names if the part is empty.
func (f *field) value(part, item word) (int, *ParseError) {
	v, ok := f.lookUp(part)
	switch {
	case ok:
		return v, nil
	case part.text == "":
		return 0, fault(f.name, item, "a value is missing: it "+f.limits())
	case isHash(item):
		return 0, fault(f.name, item, "H belongs to the Standard and Jenkins dialects, and not to a year: a value "+f.limits())
	case part.text == "?":
		return 0, fault(f.name, part, "? stands alone, and only in day-of-month or day-of-week; elsewhere write *")
	case part.text == "*":
		return 0, fault(f.name, item, "* can't be one end of a range: a value "+f.limits())
	}
	return 0, fault(f.name, part, f.limits())
}

// A run is the values lo, lo+step and so on up to hi. Where a range wraps, hi
// lies past the field's end.
type run struct{ lo, hi, step int }

// ends reads "a" or "a-b" as it stands, so hi may be below lo.
func (f *field) ends(w, item word) (r run, isRange bool, err *ParseError) {
	from, to, isRange := w.cut('-')
	if r.lo, err = f.value(from, item); err != nil || !isRange {
		return run{r.lo, r.lo, 1}, false, err
	}
	r.hi, err = f.value(to, item)
	return run{r.lo, r.hi, 1}, true, err
}

// wrapped takes a range that runs backward on through the field's end.
func (f *field) wrapped(r run) run {
	if r.hi < r.lo {
		r.hi += f.size
	}
	return r
}

func reversedFault(f *field, w word, x *syntax) *ParseError {
	return fault(f.name, w, "in the "+x.name+" dialect a range must run forward: write it as two")
}

// noRun has no values.
var noRun = run{0, -1, 1}

// item reads an item of a list in the syntax that dialects share: *, a value
// or a range, with any step.
func (f *field) item(item word) (run, *ParseError) {
	head, step, stepped, err := f.step(item)
	if err != nil {
		return noRun, err
	}
	return f.run(head, item, step, stepped)
}

// step cuts any step off an item.
func (f *field) step(item word) (head word, step int, stepped bool, err *ParseError) {
	head, tail, stepped := item.cut('/')
	if !stepped {
		return head, 1, false, nil
	}
	step, _ = tail.number()
	if step == 0 {
		err = fault(f.name, item, "the step after / must be a whole number, 1 or more")
	}
	return head, step, true, err
}

// run reads what stands before an item's step.
func (f *field) run(head, item word, step int, stepped bool) (run, *ParseError) {
	if head.text == "*" {
		return run{0, f.size - 1, step}, nil
	}
	r, isRange, err := f.ends(head, item)
	r.step = step
	switch {
	case err != nil:
	case stepped && !isRange:
		r.hi = f.max - f.min
	case r.hi < r.lo && f.place == atYear:
		err = fault(f.name, head, "a range of years must run forward")
	}
	return f.wrapped(r), err
}

// lastSureDay is the last that every month has, the 28th.
const lastSureDay = 27

func isHash(head word) bool {
	return head.text != "" && head.text[0]|0x20 == 'h' && (len(head.text) == 1 || head.text[1] == '(')
}

// hashRange returns the values that H or H(a-b) picks from.
func (f *field) hashRange(head word) (run, *ParseError) {
	if head.is("H") {
		return run{0, f.size - 1, 1}, nil
	}
	inner, _ := head.unwrap("H")
	r, isRange, err := f.ends(inner, head)
	if err != nil || !isRange {
		return noRun, fault(f.name, head, "must have the form H(a-b), where a and b "+f.limits())
	}
	return r, nil
}

func (f *field) isDay() bool { return f.place == atDay || f.place == atWeekday }

// bit returns the set of one value, which may have wrapped past the field's end.
func (f *field) bit(v int) uint64 {
	if v >= f.size {
		v -= f.size
	}
	return 1 << (v & 63)
}
