package cron

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/intervalok/intervalok/internal/english"
)

// Debian's cron refuses some of what Standard takes, and accepts more of it only to
// do something else. It reads as much of a field as it understands, and drops the
// rest, so 6#1 is 6. It fills in a range by counting up, so 22-4 is empty. Both kinds
// are errors here, and those of the second kind say what would happen.

var crontab = syntax{
	name: "Crontab", read: readCrontab, item: crontabItem, warnings: crontabWarnings, notes: crontabNotes, bare: true,
	fewest: 5, most: 5, shape: fiveFields,
	weekday: &weekdayFrom0, year: &yearTo9999,
	fixed: clockRules{GapRunAtEnd, FoldFirst}, wild: clockRules{GapSkip, FoldBoth},
}

func readCrontab(p parser, body word) *ParseError {
	if i := strings.IndexFunc(body.text, func(r rune) bool { return unicode.IsSpace(r) && r != ' ' && r != '\t' }); i >= 0 {
		r, size := utf8.DecodeRuneInString(body.text[i:])
		return fault("", body.from(i).upTo(size), fmt.Sprintf("Debian's cron doesn't take %U for a space: write a plain space or a tab", r))
	}
	if body.startsWith('@') {
		var err *ParseError
		if body, err = crontabDescriptor(body); err != nil {
			return err
		}
	}
	var words layout
	if err := words.read(body, p.syntax); err != nil {
		return err
	}
	for at := atMinute; at <= atWeekday; at++ {
		if words[at].text == "?" {
			return fault(p.syntax.field(at).name, words[at], "Debian's cron has no such sign: write *")
		}
	}
	return p.fields(&words, !starred(words[atDay]) && !starred(words[atWeekday]))
}

func crontabDescriptor(body word) (word, *ParseError) {
	name, _ := body.split()
	lower := strings.ToLower(name.text)
	switch _, known := descriptors[lower]; {
	case known && name.text != lower:
		return body, fault("", name, "Debian's cron takes a descriptor only in lower case: write "+lower)
	case !known && lower != "@reboot":
		return body, fault("", name, "Debian's cron has no such descriptor: write five fields, such as */5 * * * * for every five minutes, "+
			"or one of @yearly, @annually, @monthly, @weekly, @daily, @midnight and @hourly")
	}
	return expand(body, descriptors, "")
}

// debianItem matches as much of an item as Debian's cron reads: * or a value or a
// range, and then a step. The last group is what it leaves.
var debianItem = regexp.MustCompile(`(?s)^(\*|([[:alnum:]]*)(?:-([[:alnum:]]*))?)(?:/([[:alnum:]]*))?(.*)$`)

func crontabItem(_ parser, f *field, item word) (run, *ParseError) {
	m := debianItem.FindStringSubmatch(item.text)
	head, from, to, rest := m[1], m[2], m[3], m[5]
	read := item.upTo(len(item.text) - len(rest))
	isRange, stepped := strings.Contains(head, "-"), len(read.text) > len(head)
	isValue := func(text string) bool {
		_, isNumber := word{text: text}.number()
		_, ok := f.lookUp(word{text: text})
		return ok && (isNumber || len(text) == 3)
	}
	switch step, _ := (word{text: m[4]}).number(); {
	case head != "*" && (!isValue(from) || isRange && !isValue(to)):
		return noRun, fault(f.name, item, f.limits()+", as Debian's cron takes only such values, with *, ranges, lists and steps")
	case stepped && (step == 0 || step == hugeNumber):
		return noRun, fault(f.name, item, fmt.Sprintf("the step after / must be a whole number, such as 1 to %d", f.size))
	case stepped && head != "*" && !isRange:
		return noRun, fault(f.name, item, fmt.Sprintf("Debian's cron takes a step only after * or a range: write %s-%d/%d", from, f.max, step))
	case rest != "":
		return noRun, fault(f.name, item, debianDrops(f, read, rest))
	}
	if problem, backward := debianBackward(f, item); backward {
		return noRun, fault(f.name, item, problem)
	}
	return f.item(item)
}

// debianDrops says what becomes of an item of which only the start is read.
func debianDrops(f *field, read word, rest string) string {
	effect := "reads only " + read.text
	if v, ok := f.lookUp(read); ok && f.place == atWeekday {
		effect = "runs every " + english.Weekdays[v%f.size]
	}
	return fmt.Sprintf("Debian's cron ignores %q and all that follows it in the field, and so %s", rest, effect)
}

// debianBackward says what becomes of a range that runs backward, if item is one.
func debianBackward(f *field, item word) (problem string, backward bool) {
	head, _, stepped := item.cut('/')
	r, isRange, err := f.ends(head, item)
	if err != nil || !isRange || r.lo <= r.hi {
		return "", false
	}
	span := func(lo, hi int) string {
		if lo >= hi {
			return fmt.Sprint(lo + f.min)
		}
		return fmt.Sprintf("%d-%d", lo+f.min, hi+f.min)
	}
	fix := span(r.lo, f.size-1) + "," + span(0, r.hi)
	if stepped {
		fix = "the values as a list"
	}
	return "to Debian's cron a range that runs backward is empty, so it never runs then: write " + fix, true
}

func crontabWarnings(_ *Schedule, words *layout) []*ParseError {
	switch day, weekday := words[atDay], words[atWeekday]; {
	case !bothRestricted(day, weekday):
		return nil
	case starred(day) || starred(weekday):
		return []*ParseError{bothDaysFault(weekday, mustMatchBoth)}
	default:
		return []*ParseError{bothDaysFault(weekday, eitherRuns)}
	}
}

func crontabNotes(s *Schedule, _ *layout) []*ParseError {
	if !s.zonePrefixed {
		return nil
	}
	return []*ParseError{fault("", word{}, "the zone prefix counts here, but a crontab line can't have one, and Debian's cron goes by the machine's zone")}
}

// crontabTraps notes what Debian's cron would accept in five Standard fields, and read otherwise.
func crontabTraps(_ *Schedule, words *layout) (notes []*ParseError) {
	if words[atSecond].text != "" {
		return nil
	}
	for at := atMinute; at <= atWeekday; at++ {
		f := &weekdayFrom0
		if at != atWeekday {
			f = &commonFields[at]
		}
		for item := range words[at].items {
			problem, found := debianBackward(f, item)
			if day, nth, isNth := item.cut('#'); isNth && !day.startsWith('+') {
				problem, found = debianDrops(f, day, "#"+nth.text), true
			}
			if found {
				notes = append(notes, fault(f.name, item, "it works here, but not in a crontab: "+problem))
				break
			}
		}
	}
	return notes
}
