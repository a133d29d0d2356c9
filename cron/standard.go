package cron

import (
	"crypto/sha256"
	"encoding/binary"
)

var standard = syntax{
	name: "Standard", read: readStandard, item: standardItem, warnings: standardWarnings, notes: crontabTraps,
	fewest: 5, most: 7, shape: "5 (minute hour day-of-month month day-of-week), 6 with seconds first, or 7 with the year last",
	weekday: &weekdayFrom0, year: &yearTo9999,
	fixed: clockRules{GapRunAtEnd, FoldFirst}, wild: clockRules{GapSkip, FoldBoth},
}

func readStandard(p parser, body word) *ParseError {
	if body.startsWith('@') {
		if name, length := body.split(); name.is("@every") {
			return p.every(length)
		}
		var err *ParseError
		if body, err = expand(body, descriptors, ", @hourly or @every with a duration"); err != nil {
			return err
		}
	}
	var words layout
	if err := words.read(body, p.syntax); err != nil {
		return err
	}
	p.s.misread = looksLikeQuartz(&words)
	weekday := &words[atWeekday]
	both := len(weekday.text) > 1 && weekday.startsWith('+')
	if both {
		*weekday = weekday.from(1)
	}
	return p.fields(&words, !both && !starred(words[atDay]) && !starred(*weekday))
}

func standardItem(p parser, f *field, item word) (run, *ParseError) {
	if f.isDay() {
		if done, err := p.dayRule(f, item); done {
			return noRun, err
		}
	}
	head, step, stepped, err := f.step(item)
	if stepped && step > f.size && f.place != atYear {
		p.s.misread = true
	}
	switch {
	case err != nil:
		return noRun, err
	case isHash(head) && f.place != atYear:
		return p.hashedRun(f, head, step, stepped)
	}
	return f.run(head, item, step, stepped)
}

// hashedRun reads H or H(a-b). Without a step it is one value in the range;
// with one, the key picks where the steps start.
func (p *parser) hashedRun(f *field, head word, step int, stepped bool) (run, *ParseError) {
	r, err := f.hashRange(head)
	if err != nil {
		return noRun, err
	}
	r = f.wrapped(r)
	if f.place == atDay {
		if r.lo > lastSureDay || r.hi >= f.size {
			return noRun, fault(f.name, head, "H picks a day from 1 to 28, so its range must start there and not wrap")
		}
		r.hi = min(r.hi, lastSureDay)
	}
	if err := p.useKey(f, head, hashKey); err != nil {
		return noRun, err
	}
	size := min(r.hi-r.lo+1, f.size)
	if !stepped {
		step = size
	}
	return run{r.lo + hashPick(p.s.hash, f.place, min(step, size)), r.lo + size - 1, step}, nil
}

// Users' schedules rest on the values of these two, so neither may ever change.

func hashKey(key string) uint64 {
	sum := sha256.Sum256([]byte(key))
	return binary.BigEndian.Uint64(sum[:])
}

// hashPick returns the number in [0, n) that a key's hash gives a field.
// Each field gets a draw of its own, so that a minute says nothing of the hour.
func hashPick(hash uint64, f place, n int) int {
	seed := append(binary.BigEndian.AppendUint64(nil, hash), byte(f))
	return int(hashKey(string(seed)) % uint64(n))
}

func standardWarnings(_ *Schedule, words *layout) (faults []*ParseError) {
	day, weekday := words[atDay], words[atWeekday]
	switch {
	case !bothRestricted(day, weekday) || weekday.startsWith('+'):
	case starred(day) || starred(weekday):
		faults = append(faults, bothDaysFault(weekday, mustMatchBoth))
	default:
		faults = append(faults, bothDaysFault(weekday, eitherRuns+"; put + before the weekday to require both"))
	}
	if looksLikeQuartz(words) {
		faults = append(faults, quartzFault(weekday))
	}
	return faults
}

// misreading returns the fault for which Parse refuses an expression that it has read.
func (s *Schedule) misreading() *ParseError {
	x := dialects[s.dialect]
	var words layout
	_ = words.read(s.body, x) // it has been read before
	for at := range atYear {
		if faults := longSteps(x, x.field(at), words[at]); faults != nil {
			return faults[0]
		}
	}
	return quartzFault(words[atWeekday])
}

func looksLikeQuartz(words *layout) bool {
	return words[atSecond].text != "" && words[atDay].text == "?" && hasNumericWeekday(words[atWeekday])
}

func quartzFault(weekday word) *ParseError {
	return fault(weekdayName, weekday, "this looks like Quartz, where Sunday is 1, but here Monday is 1: write names, or use the Quartz dialect")
}

func hasNumericWeekday(list word) bool {
	before := byte(',')
	for _, c := range []byte(list.text) {
		if c >= '0' && c <= '9' && (before == ',' || before == '-' || before == '+') {
			return true
		}
		before = c
	}
	return false
}
