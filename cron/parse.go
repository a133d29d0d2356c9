package cron

import (
	"cmp"
	"fmt"
)

const maxExpr = 4096

// Parse reads a cron expression, such as "30 2 * * MON-FRI", "@daily" or
// "CRON_TZ=Europe/Berlin 0 9 * * *". Letter case and the kind and amount of
// white space make no difference. An expression over 4 KiB is refused.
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
	options
	s *Schedule
}

func parse(expr string, o options, limit int) (*Schedule, error) {
	p := parser{o, &Schedule{expr: expr}}
	if err := p.expression(word{expr, 0}, limit); err != nil {
		err.Expr = expr
		return nil, err
	}
	return p.s, nil
}

func (p *parser) expression(expr word, limit int) *ParseError {
	if len(expr.text) > limit {
		return tooLong(expr, limit)
	}
	body, err := p.prefixes(expr.trim())
	if err != nil {
		return err
	}
	if len(body.text) > maxExpr {
		return tooLong(body, maxExpr)
	}
	if err := p.body(body); err != nil {
		return p.explain(body, err)
	}
	s := p.s
	gap, fold := p.dialect.transitionRules(s.wild)
	s.gap, s.fold = cmp.Or(p.gap, gap), cmp.Or(p.fold, fold)
	s.loc, s.dialect, s.bodyAt = p.loc, p.dialect, body.at
	if p.strict {
		if doubts := s.doubts(); len(doubts) > 0 {
			return doubts[0]
		}
	}
	return nil
}

func tooLong(w word, limit int) *ParseError {
	return fault("", w.from(limit), fmt.Sprintf("expression of %d bytes is too long: the limit is %d (4 KiB)", len(w.text), maxExpr))
}

// body reads what follows the prefixes.
func (p *parser) body(body word) *ParseError {
	switch {
	case body.text == "":
		return fault("", body, `empty schedule: write one such as "30 2 * * *" or "@daily"`)
	case p.dialect == Kubernetes:
		return p.kubernetes(body)
	case body.startsWith('@'):
		return p.descriptor(body)
	case p.dialect == EventBridge:
		if rate, ok := body.unwrap("rate"); ok {
			return p.rate(rate)
		}
	}
	var words layout
	if err := words.read(body, p.dialect); err != nil {
		return err
	}
	return p.fields(&words)
}

// A layout holds an expression's fields by place. Those left out are empty.
type layout [atYear + 1]word

func (l *layout) read(body word, d Dialect) *ParseError {
	if d == EventBridge {
		body, _ = body.unwrap("cron")
	}
	rules := &dialects[d]
	n, surplus := 0, body.end()
	for rest := body; rest.text != ""; n++ {
		if n == rules.most {
			surplus = rest
		}
		var w word
		if w, rest = rest.split(); n < len(l) {
			l[n] = w
		}
	}
	if n < rules.fewest || n > rules.most {
		found := fmt.Sprintf("found %d fields", n)
		if n == 1 {
			found = "found 1 field"
		}
		return fault("", surplus, found+": must be "+rules.shape)
	}
	if n == 5 || d == EventBridge {
		copy(l[atMinute:], l[:])
		l[atSecond] = word{}
	}
	return nil
}

func (p *parser) fields(words *layout) *ParseError {
	c := &p.s.cal
	sets := [atYear]uint64{allSixty, allSixty, allHours, allDays, allMonths, allWeekdays}
	if words[atSecond].text == "" {
		sets[atSecond] = 1
	}
	for at := range atYear {
		if words[at].text == "" || words[at].text == "*" {
			continue
		}
		var err *ParseError
		if sets[at], err = p.set(p.dialect.field(at), words[at]); err != nil {
			return err
		}
	}
	if err := p.years(words[atYear]); err != nil {
		return err
	}
	day, weekday := words[atDay], words[atWeekday]
	if p.dialect != Standard && (day.text == "?") == (weekday.text == "?") {
		return fault(weekdayName, weekday, "exactly one of day-of-month and day-of-week must be ? in the "+dialects[p.dialect].name+" dialect")
	}
	c.second, c.minute, c.hour = sets[atSecond], sets[atMinute], sets[atHour]
	c.days.day, c.days.month, c.days.weekday = uint32(sets[atDay]), uint16(sets[atMonth]), uint8(sets[atWeekday])
	c.days.either = !starred(day) && !starred(weekday) && !weekday.startsWith('+')
	c.prepare()
	p.s.wild = words[atMinute].startsWith('*') || words[atHour].startsWith('*')
	return nil
}

func starred(w word) bool { return w.startsWith('*') || w.startsWith('?') }
