package cron

import (
	"fmt"
	"slices"
	"strings"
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
	// without the wrapper, and rate(5 minutes). One day field is ?, and Sunday
	// is 1. It skips gaps and runs on a fold's first pass.
	EventBridge
)

type dialectRules struct {
	name          string
	fewest, most  int    // fields
	shape         string // the fields, for a message
	fold          Fold
	weekday, year *field
}

var dialects = [...]dialectRules{
	Standard: {"Standard", 5, 7, "5 (minute hour day-of-month month day-of-week), 6 with seconds first, or 7 with the year last",
		FoldBoth, &weekdayFrom0, &yearTo9999},
	Kubernetes: {"Kubernetes", 5, 5, "5 (minute hour day-of-month month day-of-week)",
		FoldBoth, &weekdayTo6, &yearTo9999},
	Quartz: {"Quartz", 6, 7, "6 (second minute hour day-of-month month day-of-week), or 7 with the year last",
		FoldSecond, &weekdayFrom1, &yearTo2199},
	EventBridge: {"EventBridge", 6, 6, "6 (minute hour day-of-month month day-of-week year)",
		FoldFirst, &weekdayFrom1, &yearTo2199},
}

// field returns the dialect's field for a place.
func (d Dialect) field(at place) *field {
	switch at {
	case atWeekday:
		return dialects[d].weekday
	case atYear:
		return dialects[d].year
	}
	return &commonFields[at]
}

// transitionRules returns the dialect's own gap and fold rules.
func (d Dialect) transitionRules(wild bool) (Gap, Fold) {
	if d == Standard && !wild {
		return GapRunAtEnd, FoldFirst
	}
	return GapSkip, dialects[d].fold
}

func (d Dialect) valid() bool { return int(d) < len(dialects) }

const wantDialect = "must be standard, kubernetes, quartz or eventbridge"

func unknownDialect(name string) error {
	return fmt.Errorf("cron: dialect %q: %s", name, wantDialect)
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
	i := slices.IndexFunc(dialects[:], func(r dialectRules) bool { return strings.EqualFold(r.name, name) })
	if i < 0 {
		return unknownDialect(name)
	}
	*d = Dialect(i)
	return nil
}
