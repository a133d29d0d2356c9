package schedulefile

import (
	"cmp"
	"errors"
	"regexp"
	"strings"

	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/spec"
)

// An Entry is a schedule in a file, or another line that calls for a remark.
type Entry struct {
	Path string
	Line int    // from 1
	Text string // the expression, as it was written

	// Cron and Spec count only if Err is nil, and at most one of them is set.
	Cron *cron.Schedule
	Spec *spec.Schedule
	Err  error
	// IsSchedule is false for a variable, and for a fault in the file as a whole.
	IsSchedule bool

	Warnings, Notes []string // on what surrounds the expression

	lines []string
	place func(path string) int
}

// LineOf returns the line of the value at a path in a spec, such as except[1].days. For
// any other entry, and for no path, it is the entry's own.
func (e Entry) LineOf(path string) int {
	if e.place == nil {
		return e.Line
	}
	return cmp.Or(e.place(path), e.Line)
}

var ignore = regexp.MustCompile(`(?i)#.*\bintervalok:\s*ignore\b`)

// Accepts reports whether a comment accepts an error, a warning or a note about the value at a path.
func (e Entry) Accepts(path string) bool {
	return Accepted(e.lines, e.Line) || Accepted(e.lines, e.LineOf(path))
}

// Accepted reports whether the comment intervalok:ignore stands on a line, counted
// from 1, or alone on the one above.
func Accepted(lines []string, line int) bool {
	if line < 1 || line > len(lines) {
		return false
	}
	return ignore.MatchString(lines[line-1]) || line > 1 && isComment(lines[line-2]) && ignore.MatchString(lines[line-2])
}

func isComment(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#") }

// PathOf returns the path in a spec that an error is about, if any.
func PathOf(err error) string {
	if fault, ok := errors.AsType[*spec.Error](err); ok {
		return fault.Path
	}
	return ""
}
