package cron

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/intervalok/intervalok/internal/span/spantext"
)

var descriptors = map[string]string{
	"@yearly":   "0 0 1 1 *",
	"@annually": "0 0 1 1 *",
	"@monthly":  "0 0 1 * *",
	"@weekly":   "0 0 * * 0",
	"@daily":    "0 0 * * *",
	"@midnight": "0 0 * * *",
	"@hourly":   "0 * * * *",
}

// expand returns the fields that a body of one descriptor stands for. last ends
// the list of them in an error.
func expand(body word, meanings map[string]string, last string) (word, *ParseError) {
	name, rest := body.split()
	fields, known := meanings[strings.ToLower(name.text)]
	switch {
	case !known:
		return body, descriptorFault(name, "unknown descriptor: must be @yearly, @annually, @monthly, @weekly, @daily, @midnight"+last)
	case rest.text != "":
		return body, commandFault(rest)
	}
	return word{fields, body.at}, nil
}

func descriptorFault(name word, reason string) *ParseError {
	return fault("", name, cmp.Or(otherDescriptors[strings.ToLower(name.text)], reason))
}

// otherDescriptors are those that people try.
var otherDescriptors = map[string]string{
	"@reboot":       "@reboot is an event, not a time: run the job when your program starts",
	"@quarterly":    "there is no such descriptor: in five fields, the start of each quarter is 0 0 1 1,4,7,10 *",
	"@semiannually": "there is no such descriptor: in five fields, it is 0 0 1 1,7 *",
	"@minutely":     "there is no such descriptor: in five fields, it is * * * * *",
	"@biweekly":     everyOtherWeek,
	"@fortnightly":  everyOtherWeek,
}

const everyOtherWeek = "cron can't skip weeks: use a rule (package rrule), such as FREQ=WEEKLY;INTERVAL=2 with a DTSTART"

// calendarPeriod matches a period in days, weeks, months or years.
var calendarPeriod = regexp.MustCompile(`(?i)^(\d+)\s*(?:(d)(?:ays?)?|(w)(?:eeks?|k)?|(mo)(?:nths?)?|(y)(?:ears?|r)?)(?:$|\d)`)

func periodFault(length word, err error) *ParseError {
	m := calendarPeriod.FindStringSubmatch(length.text)
	if m == nil {
		return fault("", length, "the period of @every "+err.Error())
	}
	freq := []string{"DAILY", "WEEKLY", "MONTHLY", "YEARLY"}[slices.IndexFunc(m[2:], func(unit string) bool { return unit != "" })]
	return fault("", length, "@every counts elapsed time, in units up to d, which is always 24h: write it as in 36h or 7d or, to keep to the local time, "+
		"use a rule (package rrule) such as FREQ="+freq+";INTERVAL="+m[1]+" with a DTSTART")
}

func (p *parser) every(length word) *ParseError {
	d, err := spantext.Parse(length.text)
	switch {
	case err != nil:
		return periodFault(length, err)
	case d <= 0:
		return fault("", length, "the period of @every must be positive, not "+length.text)
	}
	p.s.every = newInterval(d, p.anchor)
	return nil
}
