package rrule

import (
	"fmt"
	"strings"
)

// A ParseError is a fault in a rule's text. It reads like
//
//	rrule: BYMONTHDAY "32": must be 1 to 31, or -1 to -31 to count from the end
type ParseError struct {
	Text string
	// Part is the line or the part of a pattern, such as "DTSTART" or "BYDAY", or
	// empty if the fault is in no one of them.
	Part string

	value, reason string
}

// fault returns an error about a part's value. Parse fills in Text.
func fault(part, value, reason string) *ParseError {
	return &ParseError{Part: part, value: value, reason: reason}
}

// Reason returns what is wrong and what would be right, without the part or its
// value. The wording may change between releases.
func (e *ParseError) Reason() string { return e.reason }

// Error names the part and says what would be right.
func (e *ParseError) Error() string {
	where := e.Part
	if e.value != "" {
		where = strings.TrimSpace(fmt.Sprintf("%s %.80q", e.Part, e.value))
	}
	if where == "" {
		return "rrule: " + e.reason
	}
	return "rrule: " + where + ": " + e.reason
}
