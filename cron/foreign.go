package cron

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/intervalok/intervalok/internal/localtime/tzname"
	"github.com/intervalok/intervalok/internal/ruletext"
)

// This file recognises the syntax of systems that have no dialect here, and
// says how to write the same thing.

// foreignItems match an item of a field. The advice may use their groups.
var foreignItems = []struct {
	*regexp.Regexp
	field, advice string // field is empty for any
}{
	{regexp.MustCompile(`^\w+%(\d+).*$`), "", "% is fugit's way to skip weeks, which cron can't: use a rule (package rrule), such as FREQ=WEEKLY;INTERVAL=$1 with BYDAY and a DTSTART"},
	{regexp.MustCompile(`^(\d+)~(\d+)(/\d+)?$`), "", "~ is OpenBSD's random value: write H($1-$2)$3, which picks one by a hash key"},
	{regexp.MustCompile(`^\d*~\d*(/\d+)?$`), "", "~ is OpenBSD's random value: write H$1 or H(a-b)$1, which picks one by a hash key"},
	{regexp.MustCompile(`(?i)^L(\d|[a-z]{3})$`), weekdayName, "the L goes after the weekday: write ${1}L for the month's last such day"},
	{regexp.MustCompile(`(?i)^L(\d+)$`), "day-of-month", "write L-$1 for that many days before the last; for the month's last such weekday, write ${1}L in day-of-week"},
	{regexp.MustCompile(`(?i)^(\d+)-L$`), "day-of-month", "L can't end a range: write $1-31, as the days that a month lacks are passed over"},
	{regexp.MustCompile(`^(\w+)\.\.(\w+)$`), "", ".. is systemd's way to write a range: write $1-$2"},
}

// foreignItem returns a better error for the item in which err lies, or nil.
func foreignItem(body word, err *ParseError) *ParseError {
	i := err.Offset - body.at
	if err.Field == "" || i < 0 || i > len(body.text) {
		return nil
	}
	separates := func(r rune) bool { return r == ',' || unicode.IsSpace(r) }
	item := body.from(len(strings.TrimRightFunc(body.text[:i], func(r rune) bool { return !separates(r) })))
	if end := strings.IndexFunc(item.text, separates); end >= 0 {
		item = item.upTo(end)
	}
	for _, f := range foreignItems {
		if (f.field == "" || f.field == err.Field) && f.MatchString(item.text) {
			return fault(err.Field, item, f.ReplaceAllString(item.text, f.advice))
		}
	}
	return nil
}

var (
	systemdLike   = regexp.MustCompile(`(?i)^(OnCalendar=|([a-z]{3,9}([.,-]+[a-z]{3,9})*\s+)?([\d*]+-[\d*]+-[\d*]+\s*)?[\d*,./]+:[\d*]|[\d*]+-[\d*]+-[\d*]+$|[a-z]{3}\.\.[a-z]{3})`)
	systemdSimple = regexp.MustCompile(`(?i)^(?:([a-z.,-]+)\s+)?(?:\*-\*-\*\s+)?0?(\d\d?):0?(\d\d?)(?::00)?$`)
)

// foreignText returns a better error for text that is no cron at all, or nil.
func foreignText(text word) *ParseError {
	switch {
	case ruletext.Is(text.text):
		return fault("", text, "this is a recurrence rule, and no cron expression: read it with package rrule")
	case !systemdLike.MatchString(text.text):
		return nil
	}
	fix := "Mon..Fri 09:00 is 0 9 * * MON-FRI"
	if m := systemdSimple.FindStringSubmatch(text.text); m != nil {
		fix = fmt.Sprintf("write %s %s * * %s", m[3], m[2], cmp.Or(strings.ToUpper(strings.ReplaceAll(m[1], "..", "-")), "*"))
	}
	return fault("", text, "this looks like systemd's OnCalendar; cron has the minute first, then hour, day, month and weekday: "+fix)
}

// trailingZone returns a better error for a whole schedule with a zone after it, or nil.
func trailingZone(x *syntax, body word) *ParseError {
	last := body.from(len(strings.TrimRightFunc(body.text, func(r rune) bool { return !unicode.IsSpace(r) })))
	schedule, name := body.upTo(last.at-body.at).trim(), last
	name, _ = name.cutPrefix("CRON_")
	name, _ = name.cutPrefix("TZ=")
	if schedule.text == "" || x.try(schedule) != nil {
		return nil
	}
	if _, err := tzname.Load(name.text); err != nil {
		return nil
	}
	return fault("", last, "a zone goes before the schedule: write CRON_TZ="+name.text+" "+strings.Join(strings.Fields(schedule.text), " "))
}

// yearInSixFields returns advice for five fields and a year, or nothing.
func yearInSixFields(x *syntax, body word) string {
	fields := strings.Fields(body.text)
	if whole := "0 " + strings.Join(fields, " "); len(fields) == 6 && x.try(word{text: whole}) == nil {
		return "; six fields have seconds first, so if the last is a year, leave it out or write all seven: " + whole
	}
	return ""
}
