package cron

var quartz = syntax{
	name: "Quartz", read: readQuartz, item: quartzItem,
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

func quartzItem(p parser, f *field, item word) (run, *ParseError) {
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
