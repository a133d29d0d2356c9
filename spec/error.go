package spec

import (
	"fmt"
	"strconv"
	"strings"
)

// An Error is one fault in a spec. A form can show Err beside the field at Path.
type Error struct {
	Path string // as in "except[1].dates[0]"; empty if the fault is in the spec as a whole
	Err  error  // it may hold a [github.com/intervalok/intervalok/cron.ParseError] or an [rrule.ParseError]
}

// Error names the place and says what would be right.
func (e *Error) Error() string {
	if _, ok := e.Err.(*valueError); ok { //nolint:errorlint // Only our own follows the path without a colon.
		return fmt.Sprintf("spec: %s %v", e.Path, e.Err)
	}
	if e.Path == "" {
		return fmt.Sprintf("spec: %v", e.Err)
	}
	return fmt.Sprintf("spec: %.80s: %v", e.Path, e.Err)
}

// Unwrap returns Err.
func (e *Error) Unwrap() error { return e.Err }

// An ErrorList is the error of [Spec.Build] and [Spec.OpenHours]. It holds every
// fault, up to 100, in the order in which the parts of a spec apply. [errors.Is]
// and [errors.As] look at each of them.
type ErrorList []*Error

const maxErrors = 100

// Error returns the text of each fault, one to a line.
func (l ErrorList) Error() string {
	lines := make([]string, len(l))
	for i, e := range l {
		lines[i] = e.Error()
	}
	return strings.Join(lines, "\n")
}

// Unwrap returns the faults.
func (l ErrorList) Unwrap() []error {
	errs := make([]error, len(l))
	for i, e := range l {
		errs[i] = e
	}
	return errs
}

// A valueError adds the value to an error that doesn't name it.
type valueError struct {
	value string
	err   error
}

func (e *valueError) Error() string { return fmt.Sprintf("%.80q: %v", e.value, e.err) }
func (e *valueError) Unwrap() error { return e.err }

// A place is where a value stands in a spec, such as except[1].dates[0].
type place string

func (p place) key(name string) place {
	if p == "" {
		return place(name)
	}
	return p + "." + place(name)
}

func (p place) index(i int) place { return p + "[" + place(strconv.Itoa(i)) + "]" }

func (p place) fault(err error) *Error { return &Error{string(p), err} }

// badValue is fault for an error that doesn't name the value itself.
func (p place) badValue(value string, err error) *Error { return p.fault(&valueError{value, err}) }
