package cron

import "github.com/intervalok/intervalok/internal/localtime/civil"

func (p *parser) rare() *civil.RareRules {
	days := &p.s.cal.Days
	if days.Rare == nil {
		days.Rare = new(civil.RareRules)
	}
	return days.Rare
}

// dayRule reads an item of a day field if it is one with L, W or #, whose day
// depends on the month.
func (p *parser) dayRule(f *field, item word) (done bool, err *ParseError) {
	if f.place == atDay {
		return p.dateRule(f, item)
	}
	return p.weekdayRule(f, item)
}

// dateRule reads L, L-3, LW, L-3W and 15W.
func (p *parser) dateRule(f *field, item word) (bool, *ParseError) {
	date, nearest := item.cutSuffix("W")
	offset, fromEnd := date.cutPrefix("L")
	switch {
	case fromEnd:
		digits, minus := offset.cutPrefix("-")
		n, ok := digits.number()
		if offset.text != "" && (!minus || !ok || n > 30) {
			return true, fault(f.name, item, "must be L, LW, or L-n with n up to 30")
		}
		if nearest {
			p.rare().NearestFromEnd |= 1 << n
		} else {
			p.rare().FromEnd |= 1 << n
		}
	case nearest:
		day, ok := f.lookUp(date)
		if !ok {
			return true, fault(f.name, item, "W follows a single day, as in 15W, which "+f.limits())
		}
		p.rare().Nearest |= 1 << day
	}
	return fromEnd || nearest, nil
}

// weekdayRule reads 5L, 5#L and 5#3.
func (p *parser) weekdayRule(f *field, item word) (bool, *ParseError) {
	name, which, numbered := item.cut('#')
	last := which.is("L")
	if !numbered {
		name, last = item.cutSuffix("L")
		if !last {
			return false, nil
		}
	}
	weekday, ok := f.lookUp(name)
	if !ok {
		return true, fault(f.name, item, "L and # follow a single weekday, as in FRIL or FRI#3, which "+f.limits())
	}
	weekday %= 7
	switch week, _ := which.number(); {
	case last:
		p.rare().Last |= 1 << weekday
	case week >= 1 && week <= 5:
		p.rare().Nth |= 1 << (7*(week-1) + weekday)
	default:
		return true, fault(f.name, item, "what follows # must be 1 to 5, or L")
	}
	return true, nil
}
