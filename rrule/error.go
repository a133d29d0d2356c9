package rrule

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A ParseError is a fault in a rule's text. It reads like
//
//	rrule: BYMONTHDAY "32": must be 1 to 31, or -1 to -31 to count from the end
type ParseError struct {
	Text string
	// Part is the line or the part of a pattern, such as "DTSTART" or "BYDAY", or
	// empty if the fault is in no one of them.
	Part string
	// Offset is where the failing piece starts in Text, in bytes, or 0 if the fault
	// is in the text as a whole.
	Offset int

	value, reason string
	line          int // from 1, if the fault is in one
}

// fault returns an error about a part's value. Parse fills in Text.
func fault(part, value, reason string) *ParseError {
	return &ParseError{Part: part, value: value, reason: reason}
}

// locate fills in Text and Offset. The lines differ from the text only in their
// white space, so the failing piece has as many other characters before it in both.
func (e *ParseError) locate(text string, lines []string) {
	e.Text = text
	if e.line == 0 {
		return
	}
	line, at := lines[e.line-1], 0
	upper := strings.Map(upperASCII, line)
	if i := strings.Index(upper, e.Part+"="); e.Part != "" && i >= 0 {
		at = i
	}
	if i := indexOfItem(upper[at:], strings.Map(upperASCII, e.value)); i >= 0 && len(upper) == len(line) {
		at += i
	}
	before := 0
	for _, r := range strings.Join(lines[:e.line-1], "") + line[:min(at, len(line))] {
		if !unicode.IsSpace(r) {
			before++
		}
	}
	for offset, r := range text {
		switch {
		case unicode.IsSpace(r) || offset == 0 && r == '\ufeff':
		case before == 0:
			e.Offset = offset
			return
		default:
			before--
		}
	}
}

func upperASCII(r rune) rune {
	if r < utf8.RuneSelf {
		return unicode.ToUpper(r)
	}
	return r
}

// indexOfItem finds a value that stands between punctuation, and not inside another.
func indexOfItem(line, value string) int {
	for from := 0; value != ""; from++ {
		i := strings.Index(line[from:], value)
		if i < 0 {
			break
		}
		from += i
		apart := func(i int) bool { return i < 0 || i >= len(line) || isPunctuation(line[i]) || line[i] == '"' }
		if apart(from-1) && apart(from+len(value)) {
			return from
		}
	}
	return -1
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
