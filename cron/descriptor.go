package cron

import (
	"strings"
	"time"

	"github.com/intervalok/intervalok/internal/span"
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

// descriptor reads a body that starts with @.
func (p *parser) descriptor(body word) *ParseError {
	name, rest := body.split()
	fields, known := descriptors[strings.ToLower(name.text)]
	switch {
	case name.is("@reboot"):
		return fault("", name, "@reboot is an event, not a time: run the job when your program starts")
	case p.dialect != Standard:
		return fault("", name, "the "+dialects[p.dialect].name+" dialect has no descriptors")
	case name.is("@every"):
		return p.every(rest)
	case !known:
		return fault("", name, "unknown descriptor: must be @yearly, @annually, @monthly, @weekly, @daily, @midnight, @hourly or @every with a duration")
	case rest.text != "":
		return commandFault(rest)
	}
	return p.body(word{fields, body.at})
}

func (p *parser) every(length word) *ParseError {
	d, err := span.Parse(length.text)
	switch {
	case err != nil:
		return fault("", length, "the period of @every "+err.Error())
	case d <= 0:
		return fault("", length, "the period of @every must be positive, not "+length.text)
	}
	p.s.every = newInterval(d, p.anchor)
	return nil
}

var rateUnits = map[string]time.Duration{"minute": time.Minute, "hour": time.Hour, "day": 24 * time.Hour}

// rate reads what EventBridge's rate() holds.
func (p *parser) rate(rate word) *ParseError {
	value, name := rate.split()
	n, ok := value.number()
	if !ok || n == 0 {
		return fault("", value, "a rate must be a positive whole number and a unit, as in rate(5 minutes)")
	}
	unit, ok := rateUnits[strings.TrimSuffix(strings.ToLower(name.text), "s")]
	if !ok {
		return fault("", name, "a rate's unit must be minutes, hours or days")
	}
	d := span.Times(unit, uint64(n))
	if n == hugeNumber || d == span.Max {
		return fault("", value, "a rate must be under 100 million units, and under 292 years")
	}
	p.s.every = newInterval(d, p.anchor)
	return nil
}
