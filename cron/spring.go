package cron

import "strings"

var spring = syntax{
	name: "Spring", read: readSpring, item: springItem,
	fewest: 6, most: 6, shape: "6 (second minute hour day-of-month month day-of-week)",
	month:   &field{"month", atMonth, 1, 12, 12, strings.Fields("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec")},
	weekday: &field{weekdayName, atWeekday, 0, 7, 7, strings.Fields("Sun Mon Tue Wed Thu Fri Sat")},
	fixed:   clockRules{GapSkip, FoldBoth}, wild: clockRules{GapSkip, FoldBoth},
}

func readSpring(p parser, body word) *ParseError {
	if body.startsWith('@') {
		fields, err := expand(body, descriptors, " or @hourly")
		if err != nil {
			return err
		}
		body.text = "0 " + fields.text
	}
	var words layout
	if err := words.read(body, p.syntax); err != nil {
		return err
	}
	return p.fields(&words, false)
}

func springItem(p parser, f *field, item word) (run, *ParseError) {
	if f.isDay() {
		if done, err := springDayRule(p, f, item); done {
			return noRun, err
		}
	}
	head, step, stepped, err := f.step(item)
	if err != nil {
		return noRun, err
	}
	if head.text == "*" && f.place == atWeekday {
		return run{1, 7, step}, nil
	}
	if head.text == "*" {
		return run{0, f.size - 1, step}, nil
	}
	r, isRange, err := f.ends(head, item)
	if f.place == atWeekday { // SUN is 7, but a range that starts at 7 starts at 0
		if _, sunday := head.cutSuffix("SUN"); sunday {
			r.hi = 7
		}
		r.lo %= 7
		if !isRange {
			r.lo = r.hi
		}
	}
	if stepped && !isRange {
		r.hi = f.max - f.min
	}
	r.step = step
	if err == nil && r.hi < r.lo {
		err = reversedFault(f, head, p.syntax)
	}
	return r, err
}

// springDayRule is dayRule less L-0, L-3W and 5#L, and with Spring's own W.
func springDayRule(p parser, f *field, item word) (bool, *ParseError) {
	offset, fromEnd := item.cutPrefix("L-")
	if n, _ := offset.number(); fromEnd && n == 0 || strings.HasSuffix(strings.ToUpper(item.text), "#L") {
		return true, fault(f.name, item, "Spring has L, L-n with n from 1, LW, nW, dL and d#n")
	}
	done, err := p.dayRule(f, item)
	if done && err == nil {
		p.rare().NotFromLastSunday = true
	}
	return done, err
}
