package cron

import (
	"strings"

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

// expand returns the fields that a body of one descriptor stands for. last ends
// the list of them in an error.
func expand(body word, meanings map[string]string, last string) (word, *ParseError) {
	name, rest := body.split()
	fields, known := meanings[strings.ToLower(name.text)]
	switch {
	case !known:
		return body, descriptorFault(name, "unknown descriptor: must be @yearly, @annually, @monthly, @weekly, @daily, @midnight, "+last)
	case rest.text != "":
		return body, commandFault(rest)
	}
	return word{fields, body.at}, nil
}

func descriptorFault(name word, reason string) *ParseError {
	if name.is("@reboot") {
		reason = "@reboot is an event, not a time: run the job when your program starts"
	}
	return fault("", name, reason)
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
