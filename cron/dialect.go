package cron

import (
	"fmt"
	"slices"
	"strings"

	"github.com/intervalok/intervalok/internal/english"
)

// A Dialect is a system's cron syntax, with its rules for gaps and folds.
type Dialect uint8

// The dialects. Their names in text are these, in any letter case.
const (
	// Standard is Debian's cron, with common extensions: five fields, six with
	// seconds first, or seven with the year last. Sunday is 0 or 7. A schedule
	// whose minute or hour starts with * is wild: it skips gaps and runs on both
	// passes of a fold. Any other runs at a gap's end, and on the first pass.
	Standard Dialect = iota
	// Kubernetes is five fields as robfig/cron reads them. Sunday is 0. It skips
	// gaps and runs on both passes of a fold.
	Kubernetes
	// Quartz has seconds first and an optional year, and ? in one day field.
	// Sunday is 1. It skips gaps and runs on a fold's second pass.
	Quartz
	// EventBridge is AWS's cron(minute hour day month weekday year), with or
	// without the wrapper, rate(5 minutes) and at(2027-03-01T09:00:00). One day
	// field is ?, Sunday is 1, and years end with 2199.
	// It skips gaps and runs on a fold's first pass. With no zone, it is in UTC.
	EventBridge
	// Spring is Spring's CronExpression: six fields with seconds first, and
	// three-letter names. A day must match both day fields. Sunday is 0 or 7, and
	// a weekday of * is 1-7. Ranges don't wrap. It skips gaps and runs on both
	// passes of a fold.
	Spring
	// Jenkins is five fields of numbers, with # comment lines and a first line
	// TZ=Zone. H and the descriptors give the very times that Jenkins gives the
	// job whose full name is the hash key. A day must match both day fields.
	// Sunday is 0 or 7. Ranges don't wrap. It skips gaps and runs on both passes
	// of a fold.
	Jenkins
	// Crontab is exactly what Debian's cron runs as written: five fields of values,
	// ranges, lists and steps, or a descriptor in lower case. Text that it accepts
	// and reads otherwise, such as a range that runs backward, is an error. Days,
	// gaps and folds are as in Standard.
	Crontab
)

// Each dialect is a file of its own, which fills in a syntax.
var dialects = [...]*syntax{
	Standard: &standard, Kubernetes: &kubernetes, Quartz: &quartz, EventBridge: &eventBridge, Spring: &spring, Jenkins: &jenkins,
	Crontab: &crontab,
}

// A syntax is all that the shared code knows of a dialect. Its funcs take the
// parser by value, which keeps that off the heap.
type syntax struct {
	name string

	// read fills in the schedule from what follows the prefixes.
	read func(p parser, body word) *ParseError
	// item reads one item of a field's list, for a read that calls parser.fields.
	item func(p parser, f *field, item word) (run, *ParseError)
	// warnings and notes return those that are this dialect's alone, and may be
	// nil. For notes, the layout is empty if the expression has no fields.
	warnings, notes func(s *Schedule, words *layout) []*ParseError

	fewest, most         int    // fields
	noSeconds            bool   // the first field is the minute, as it always is among five
	wrapper              string // a name with brackets that may surround the fields
	shape                string // the fields, for a message
	month, weekday, year *field // month is nil for the usual one

	fixed, wild clockRules // wild is for a schedule whose minute or hour starts with *
	// robfigZones reads an empty zone as UTC, and Local as no zone.
	robfigZones bool
	// inUTC is set if the system reads a schedule that names no zone in UTC.
	inUTC bool
	// lenient is set if the dialect lets mistakes through, so that no error should suggest it.
	lenient bool
	// bare is set if the dialect has none of the extensions, so that no advice should suggest one.
	bare bool
}

// clockRules say what happens when the clocks change.
type clockRules struct {
	gap  Gap
	fold Fold
}

const fiveFields = "5 (minute hour day-of-month month day-of-week)"

// try returns the dialect's error for a body, given a hash key.
func (x *syntax) try(body word) *ParseError {
	return x.read(parser{&Schedule{}, x, source{key: &sharedKey{text: "any"}}}, body)
}

func (x *syntax) field(at place) *field {
	switch {
	case at == atMonth && x.month != nil:
		return x.month
	case at == atWeekday:
		return x.weekday
	case at == atYear:
		return x.year
	}
	return &commonFields[at]
}

// advise returns advice that names an extension, unless the dialect has none.
func (x *syntax) advise(advice string) string {
	if x.bare {
		return ""
	}
	return advice
}

func (x *syntax) clockRules(wild bool) clockRules {
	if wild {
		return x.wild
	}
	return x.fixed
}

func (d Dialect) valid() bool { return int(d) < len(dialects) }

func wantDialect() string {
	names := make([]string, len(dialects))
	for d := range names {
		names[d] = Dialect(d).String()
	}
	return "must be " + english.Choice(names)
}

func unknownDialect(name string) error {
	return fmt.Errorf("cron: dialect %q: %s", name, wantDialect())
}

// String returns the dialect's name, in lower case.
func (d Dialect) String() string {
	if !d.valid() {
		return fmt.Sprintf("Dialect(%d)", uint8(d))
	}
	return strings.ToLower(dialects[d].name)
}

// MarshalText returns the dialect's name.
func (d Dialect) MarshalText() ([]byte, error) {
	if !d.valid() {
		return nil, unknownDialect(d.String())
	}
	return []byte(d.String()), nil
}

// UnmarshalText reads a dialect's name, in any letter case.
func (d *Dialect) UnmarshalText(text []byte) error {
	name := strings.TrimSpace(string(text))
	i := slices.IndexFunc(dialects[:], func(x *syntax) bool { return strings.EqualFold(x.name, name) })
	if i < 0 {
		return unknownDialect(name)
	}
	*d = Dialect(i)
	return nil
}
