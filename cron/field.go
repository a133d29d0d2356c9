package cron

import (
	"fmt"
	"strings"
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
	monthNames   = strings.Fields("January February March April May June July August September October November December")
	weekdayNames = strings.Fields("Sunday Monday Tuesday Wednesday Thursday Friday Saturday")

	commonFields = [...]field{
		{"second", atSecond, 0, 59, 60, nil},
		{"minute", atMinute, 0, 59, 60, nil},
		{"hour", atHour, 0, 23, 24, nil},
		{"day-of-month", atDay, 1, 31, 31, nil},
		{"month", atMonth, 1, 12, 12, monthNames},
	}
	weekdayFrom0 = field{weekdayName, atWeekday, 0, 7, 7, weekdayNames}
	weekdayTo6   = field{weekdayName, atWeekday, 0, 6, 7, weekdayNames}
	weekdayFrom1 = field{weekdayName, atWeekday, 1, 7, 7, weekdayNames}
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

// bounds reads "a" or "a-b".
func (f *field) bounds(w, item word) (r run, isRange bool, err *ParseError) {
	from, to, isRange := w.cut('-')
	if r.lo, err = f.value(from, item); err != nil || !isRange {
		return run{r.lo, r.lo, 1}, false, err
	}
	if r.hi, err = f.value(to, item); err != nil {
		return r, true, err
	}
	if r.hi < r.lo {
		if f.place == atYear {
			return r, true, fault(f.name, w, "a range of years must run forward")
		}
		r.hi += f.size
	}
	return run{r.lo, r.hi, 1}, true, nil
}

// run reads one item of a list: *, a value, a range or H, with any step.
func (p *parser) run(f *field, item word) (run, *ParseError) {
	head, tail, stepped := item.cut('/')
	step := 1
	if stepped {
		if step, _ = tail.number(); step == 0 {
			return run{}, fault(f.name, item, "the step after / must be a whole number, 1 or more")
		}
	}
	if head.text == "*" {
		return run{0, f.size - 1, step}, nil
	}
	if _, ranged := head.cutPrefix("H("); ranged || head.is("H") {
		return p.hashedRun(f, head, step, stepped)
	}
	r, isRange, err := f.bounds(head, item)
	if stepped && !isRange {
		r.hi = f.max - f.min
	}
	r.step = step
	return r, err
}

// hashedRun reads H or H(a-b). Without a step it is one value in the range;
// with one, the key picks where the steps start.
func (p *parser) hashedRun(f *field, head word, step int, stepped bool) (run, *ParseError) {
	const lastSureDay = 27 // every month has a 28th
	if p.dialect != Standard || f.place == atYear {
		return run{}, fault(f.name, head, "H belongs to the Standard dialect, and not to its year: a value "+f.limits())
	}
	r := run{0, f.size - 1, 1}
	if !head.is("H") {
		inner, _ := head.unwrap("H")
		given, isRange, err := f.bounds(inner, head)
		if err != nil || !isRange {
			return run{}, fault(f.name, head, "must have the form H(a-b), where a and b "+f.limits())
		}
		r = given
	}
	if f.place == atDay {
		if r.lo > lastSureDay || r.hi >= f.size {
			return run{}, fault(f.name, head, "H picks a day from 1 to 28, so its range must start there and not wrap")
		}
		r.hi = min(r.hi, lastSureDay)
	}
	if !p.keyed {
		return run{}, fault(f.name, head, "H needs a hash key, such as the job's name")
	}
	p.s.hashed, p.s.hash = true, p.hash
	size := min(r.hi-r.lo+1, f.size)
	if !stepped {
		step = size
	}
	return run{r.lo + hashPick(p.hash, f.place, min(step, size)), r.lo + size - 1, step}, nil
}

// items calls read for each item of a list.
func (f *field) items(list word, read func(item word) *ParseError) *ParseError {
	for rest, more := list, true; more; {
		var item word
		if item, rest, more = rest.cut(','); item.text == "" {
			return fault(f.name, list, "an item of the list is missing: write 1,2,3 with no spaces or spare commas")
		}
		if err := read(item); err != nil {
			return err
		}
	}
	return nil
}

// set reads any field but the year as a bit set.
func (p *parser) set(f *field, list word) (set uint64, err *ParseError) {
	isDay := f.place == atDay || f.place == atWeekday
	if f.place == atWeekday && p.dialect == Standard && len(list.text) > 1 && list.startsWith('+') {
		list = list.from(1)
	}
	if isDay && list.text == "?" {
		return below(uint(f.size)), nil
	}
	if n, ok := list.number(); ok && n >= f.min && n <= f.max { // the usual case
		return f.bit(n - f.min), nil
	}
	err = f.items(list, func(item word) *ParseError {
		if f.place == atWeekday && f.min == 1 && item.is("L") {
			item.text = "SAT" // to Quartz, the last day of the week
		}
		if isDay {
			if done, err := p.dayRule(f, item); done {
				return err
			}
		}
		r, err := p.run(f, item)
		for v := r.lo; err == nil && v <= r.hi; v += r.step {
			set |= f.bit(v)
		}
		return err
	})
	return set, err
}

// bit returns the set of one value, which may have wrapped past the field's end.
func (f *field) bit(v int) uint64 {
	if v >= f.size {
		v -= f.size
	}
	return 1 << v
}

func (p *parser) years(list word) *ParseError {
	if list.text == "" || list.text == "*" {
		return nil
	}
	f := p.dialect.field(atYear)
	chosen := make([]bool, f.size)
	err := f.items(list, func(item word) *ParseError {
		r, err := p.run(f, item)
		for v := r.lo; err == nil && v <= r.hi; v += r.step {
			chosen[v] = true
		}
		return err
	})
	rare := p.rare()
	for v, ok := range chosen {
		if ok {
			rare.years = append(rare.years, uint16(f.min+v))
		}
	}
	return err
}
