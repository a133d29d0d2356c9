package cron

import "strings"

var quartz = syntax{
	name: "Quartz", read: readQuartz, item: quartzItem, notes: quartzNotes,
	fewest: 6, most: 7, shape: "6 (second minute hour day-of-month month day-of-week), or 7 with the year last",
	weekday: &weekdayFrom1, year: &yearTo2199,
	fixed: clockRules{GapSkip, FoldSecond}, wild: clockRules{GapSkip, FoldSecond},
}

// readQuartz reads fields of which one day field is ?.
func readQuartz(p parser, body word) *ParseError {
	if body.startsWith('@') {
		name, _ := body.split()
		return descriptorFault(name, "the "+p.syntax.name+" dialect has no descriptors")
	}
	var words layout
	if err := words.read(body, p.syntax); err != nil {
		return err
	}
	if err := p.fields(&words, false); err != nil {
		return err
	}
	if weekday := words[atWeekday]; (words[atDay].text == "?") == (weekday.text == "?") {
		return fault(weekdayName, weekday, "exactly one of day-of-month and day-of-week must be ? in the "+p.syntax.name+" dialect")
	}
	return nil
}

// quartzItem also takes a step with nothing before it, and a step of 0.
func quartzItem(p parser, f *field, item word) (run, *ParseError) {
	head, tail, stepped := item.cut('/')
	step, isNumber := tail.number()
	if stepped && head.text == "" {
		head.text = "*"
	}
	switch {
	case !isNumber:
		return itemWithDayRules(p, f, item)
	case step > 0:
		return f.run(head, item, step, true)
	}
	r, err := f.run(head, item, 1, false)
	if head.text != "*" {
		r.hi = r.lo // a step of 0 never leaves the first value
	}
	return r, err
}

func itemWithDayRules(p parser, f *field, item word) (run, *ParseError) {
	if f.place == atWeekday && item.is("L") {
		item.text = "SAT" // the last day of the week
	}
	if f.isDay() {
		if done, err := p.dayRule(f, item); done {
			return noRun, err
		}
	}
	return f.item(item)
}

func quartzNotes(_ *Schedule, words *layout) (notes []*ParseError) {
	for _, at := range []place{atDay, atMonth, atWeekday} {
		list := words[at]
		name := map[place]string{atDay: commonFields[atDay].name, atMonth: commonFields[atMonth].name, atWeekday: weekdayName}[at]
		if text := strings.ToUpper(list.text); at != atMonth && strings.Contains(text, ",") && strings.Contains(text, "L") || strings.Count(text, "#") > 1 {
			notes = append(notes, fault(name, list, "it runs on each of these days here, but Quartz 2.3.2 refuses L in a list, and a second #"))
		}
		for item := range list.items {
			if _, _, stepped := item.cut('/'); stepped && item.text[0] >= 'A' {
				notes = append(notes, fault(name, item, "the step counts here, but Quartz 2.3.2 ignores one after a name: write numbers"))
			}
		}
	}
	return notes
}
