package rrule

import (
	"regexp"
	"strings"
)

var (
	// lineStart matches the name of an iCalendar line. No part of a pattern looks like one.
	lineStart = regexp.MustCompile(`^(?:(DTSTART|RRULE|RDATE|EXDATE|EXRULE)(?:[:;]|$)|[A-Z][A-Z-]+(?::|;TZID=|;VALUE=))`)
	// indented matches what starts a line of its own, even after a line end and a space.
	indented = regexp.MustCompile(`(?i)^(?:(?:DTSTART|RRULE|RDATE|EXDATE|EXRULE)[:;]|FREQ=)`)
)

// splitLines returns the text's lines, with no white space around their
// punctuation. As a space may separate lines too, a line starts wherever a word
// names one, or starts a pattern that can't belong to the line before.
func splitLines(text string) (lines []string) {
	text = unfold(strings.TrimPrefix(text, "\ufeff"))
	var line []byte
	var isPattern, hasFreq, hasValue bool
	for word := range strings.FieldsSeq(text) {
		upper := strings.ToUpper(word)
		name, _, _ := strings.Cut(upper, "=")
		_, isPart := partReaders[name]
		// Before a line's colon, a word with one is the end of a zone's name.
		m := lineStart.FindStringSubmatch(upper[:min(len(upper), longestName)])
		switch {
		case line == nil || m != nil && (m[1] != "" || isPattern || hasValue) || isPart && (!isPattern || name == "FREQ" && hasFreq):
			if line != nil {
				lines = append(lines, string(line))
			}
			line, isPattern, hasFreq, hasValue = nil, isPart || strings.HasPrefix(upper, "RRULE") || strings.HasPrefix(upper, "EXRULE"), false, false
		case !isPunctuation(line[len(line)-1]) && !isPunctuation(word[0]):
			line = append(line, ' ')
		}
		line = append(line, word...)
		hasFreq, hasValue = hasFreq || strings.Contains(upper, "FREQ"), hasValue || strings.Contains(word, ":")
	}
	if line != nil {
		lines = append(lines, string(line))
	}
	return lines
}

// longestName is more than the name of any line, with what follows it in lineStart.
const longestName = 80

// unfold takes out each line end that has a space or a tab after it, and that one space.
func unfold(text string) string {
	if !strings.ContainsAny(text, "\r\n") {
		return text
	}
	var out strings.Builder
	for {
		end := strings.IndexAny(text, "\r\n")
		if end < 0 {
			out.WriteString(text)
			return out.String()
		}
		next := end + 1
		if strings.HasPrefix(text[end:], "\r\n") {
			next++
		}
		rest := text[next:]
		if rest != "" && (rest[0] == ' ' || rest[0] == '\t') && !indented.MatchString(rest[1:min(len(rest), len(" DTSTART:"))]) {
			out.WriteString(text[:end])
			text = rest[1:]
		} else {
			out.WriteString(text[:next])
			text = rest
		}
	}
}

func isPunctuation(c byte) bool { return strings.IndexByte(";:,=", c) >= 0 }

// cutLine splits NAME;PARAMETERS:VALUE. A line with no name is a pattern.
func cutLine(line string) (name string, params []string, value string) {
	end := strings.IndexAny(line, ";:=")
	if end < 0 {
		return strings.ToUpper(line), nil, ""
	}
	name = strings.ToUpper(line[:end])
	if line[end] == '=' && name != "DTSTART" {
		return "RRULE", nil, line
	}
	quoted, start := false, end+1
	for i := start; line[end] == ';' && i < len(line); i++ {
		switch c := line[i]; {
		case c == '"':
			quoted = !quoted
		case !quoted && (c == ';' || c == ':'):
			params, start, end = append(params, line[start:i]), i+1, i
		}
	}
	return name, params, strings.TrimRight(line[start:], ";")
}
