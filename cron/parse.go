package cron

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/intervalok/intervalok/internal/english"
	"github.com/intervalok/intervalok/internal/localtime/civil"
)

const maxExpr = 4096

// Parse reads a cron expression, such as "30 2 * * MON-FRI", "@daily" or
// "CRON_TZ=Europe/Berlin 0 9 * * *". Letter case and the kind and amount of
// white space make no difference. An expression over 4 KiB is refused.
//
// In the Standard dialect it refuses two things that it would be bound to misread: a step past
// its field, as in */90, and a weekday's number in an expression that looks like Quartz's.
//
// A fault in the expression is a [*ParseError].
func Parse(expr string, opts ...Option) (*Schedule, error) {
	var o options
	for _, opt := range opts {
		o = opt(o)
	}
	if err := o.check(); err != nil {
		return nil, err
	}
	return parse(expr, o, maxExpr)
}

// MustParse is Parse for an expression in the program's source. It panics on
// an error.
func MustParse(expr string, opts ...Option) *Schedule {
	s, err := Parse(expr, opts...)
	if err != nil {
		panic(err)
	}
	return s
}

// A parser fills in a Schedule.
type parser struct {
	s      *Schedule
	syntax *syntax
	source
}

func parse(expr string, o options, limit int) (*Schedule, error) {
	s := new(Schedule)
	if err := s.read(word{expr, 0}, &o, limit); err != nil {
		err.Expr = expr
		return nil, err
	}
	return s, nil
}

func (s *Schedule) read(expr word, o *options, limit int) (err *ParseError) {
	if len(expr.text) > limit {
		return tooLong(expr, limit)
	}
	asked := o.dialect
	s.body, err = s.prefixes(expr.trim(), o)
	switch {
	case err != nil:
		return cmp.Or(foreignText(expr.trim()), err)
	case len(s.body.text) > maxExpr:
		return tooLong(s.body, maxExpr)
	case s.body.text == "":
		return emptyFault(s.body)
	}
	x := dialects[o.dialect]
	if err := x.read(parser{s, x, o.source}, s.body); err != nil {
		return explain(x, s.body, err)
	}
	s.clockRules = x.clockRules(s.wild)
	if o.gap != 0 || o.fold != 0 {
		s.gap, s.fold = cmp.Or(o.gap, s.gap), cmp.Or(o.fold, s.fold)
	}
	s.loc, s.dialect, s.anchorGiven = o.loc, o.dialect, o.anchor != nil && !o.anchor.IsZero()
	// A prefix alone doesn't do this, as that is how a schedule without a zone was stored.
	if x.inUTC && asked == o.dialect && s.loc == nil && s.hasFields() {
		s.loc = time.UTC
	}
	if s.misread && !o.stored {
		return s.misreading()
	}
	if o.strict {
		if faults := s.strictFaults(); len(faults) > 0 {
			return faults[0]
		}
	}
	return nil
}

func emptyFault(body word) *ParseError {
	return fault("", body, `empty schedule: write one such as "30 2 * * *" or "@daily"`)
}

func tooLong(w word, limit int) *ParseError {
	return fault("", w.from(limit), fmt.Sprintf("expression of %d bytes is too long: the limit is %d (4 KiB)", len(w.text), maxExpr))
}

// A layout holds an expression's fields by place. Those left out are empty.
type layout [atYear + 1]word

func (l *layout) read(body word, x *syntax) *ParseError {
	if x.wrapper != "" {
		body, _ = body.unwrap(x.wrapper)
	}
	// Most expressions have no seconds, and so are read straight into place.
	n := body.splitInto(l[atMinute:])
	switch {
	case n < x.fewest || n > x.most:
		return countFault(body, n, x)
	case n > 5 && !x.noSeconds:
		*l = layout{}
		body.splitInto(l[:])
	}
	return nil
}

func countFault(body word, n int, x *syntax) *ParseError {
	surplus := body
	for range x.most {
		_, surplus = surplus.split()
	}
	return fault("", surplus, "found "+english.Quantity(n, "field")+": must be "+x.shape)
}

// fields fills in the calendar. With either, a day need match only one of the day fields.
func (p *parser) fields(words *layout, either bool) *ParseError {
	sets := [atYear]uint64{1, civil.AllSixty, civil.AllHours, civil.AllDays, civil.AllMonths, civil.AllWeekdays}
	if words[atSecond].text != "" {
		sets[atSecond] = civil.AllSixty
	}
	for at := range atYear {
		if text := words[at].text; text == "" || text == "*" {
			continue
		}
		var err *ParseError
		if sets[at], err = p.set(p.syntax.field(at), words[at]); err != nil {
			return err
		}
	}
	if year := words[atYear]; year.text != "" && year.text != "*" {
		if err := p.years(year); err != nil {
			return err
		}
	}
	c := &p.s.cal
	c.Second, c.Minute, c.Hour = sets[atSecond], sets[atMinute], sets[atHour]
	c.Days.Day, c.Days.Month, c.Days.Weekday, c.Days.Either = uint32(sets[atDay]), uint16(sets[atMonth]), uint8(sets[atWeekday]), either
	c.Prepare()
	p.s.wild = words[atMinute].startsWith('*') || words[atHour].startsWith('*')
	return nil
}

// set reads any field but the year as a bit set.
func (p *parser) set(f *field, list word) (set uint64, err *ParseError) {
	if n, ok := list.number(); ok && n >= f.min && n <= f.max { // the usual case
		return f.bit(n - f.min), nil
	}
	if f.isDay() && list.text == "?" {
		return civil.Below(uint(f.size)), nil
	}
	for item := range list.items {
		r, err := p.item(f, list, item)
		if err != nil {
			return 0, err
		}
		for v := r.lo; v <= r.hi; v += r.step {
			set |= f.bit(v)
		}
	}
	return set, nil
}

func (p *parser) years(list word) *ParseError {
	f := p.syntax.year
	var chosen [(civil.LastYear + 63) / 64]uint64
	for item := range list.items {
		r, err := p.item(f, list, item)
		if err != nil {
			return err
		}
		r.addTo(chosen[:])
	}
	n := 0
	for _, set := range &chosen {
		n += bits.OnesCount64(set)
	}
	rare := p.rare()
	rare.Years = slices.Grow(rare.Years, n)
	for i, set := range &chosen {
		for ; set != 0; set &= set - 1 {
			rare.Years = append(rare.Years, uint16(f.min+64*i+int(civil.Lowest(set))))
		}
	}
	return nil
}

// addTo puts a run's values in a bit set of many words. It goes a word at a time,
// as a list may hold a thousand runs of thousands of years each.
func (r run) addTo(words []uint64) {
	comb := uint64(1) // a bit at every step
	for width := r.step; width < 64; width *= 2 {
		comb |= comb << width
	}
	for v := r.lo; v <= r.hi; {
		set := comb << (v % 64)
		if v/64 == r.hi/64 {
			set &= math.MaxUint64 >> (63 - r.hi%64)
		}
		words[v/64] |= set
		v += r.step * bits.OnesCount64(set)
	}
}

func (p *parser) item(f *field, list, item word) (run, *ParseError) {
	if item.text == "" {
		return noRun, fault(f.name, list, "an item of the list is missing: write 1,2,3 with no spaces or spare commas")
	}
	return p.syntax.item(*p, f, item)
}

// useKey gives the schedule its hash for an H, unless a prefix or an earlier H has.
func (p *parser) useKey(f *field, h word, hash func(key string) uint64) *ParseError {
	switch {
	case p.s.hashed || p.s.hashGiven:
	case p.key == nil:
		return fault(f.name, h, "H needs a hash key, such as the job's name")
	default:
		p.s.hash = p.key.hash(p.syntax, hash)
	}
	p.s.hashed = true
	return nil
}

func starred(w word) bool { return w.startsWith('*') || w.startsWith('?') }
