package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/cmd/intervalok/internal/schedulefile"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/internal/english"
	"github.com/intervalok/intervalok/internal/expression"
	"github.com/intervalok/intervalok/internal/localtime/tzname"
	"github.com/intervalok/intervalok/internal/ruletext"
	"github.com/intervalok/intervalok/internal/seek"
	"github.com/intervalok/intervalok/spec"
	"github.com/intervalok/intervalok/window"
)

// A source is a schedule that the user gave: an expression, a rule or a spec.
type source struct {
	series      intervalok.Series
	text        string // its stored form
	description string
	zone        *time.Location // nil if it has none of its own
	warnings    []expression.Remark
	notes       func() []expression.Remark
	blackout    window.Set
	idleFlags   []string // a warning for each flag that had no say in it
}

func expressionSource(e expression.Schedule, typed string) source {
	return source{
		series: e, text: e.String(), description: e.Describe(), zone: e.Location(), warnings: unplaced(expression.Warnings(e)),
		notes: func() []expression.Remark { return unplaced(expression.Notes(e, typed)) },
	}
}

func unplaced(texts []string) (remarks []expression.Remark) {
	for _, text := range texts {
		remarks = append(remarks, expression.Remark{Text: text})
	}
	return remarks
}

func specSource(built *spec.Schedule) source {
	text, _ := json.Marshal(built) // it holds only text and a number
	remarked := seek.Own(built).(expression.Remarked)
	return source{series: built, text: string(text), description: built.Describe(), zone: built.Location(), warnings: remarked.Warnings(), notes: remarked.Notes}
}

// sourceFlags say where a schedule comes from, and how it is read.
type sourceFlags struct {
	*command
	reading   expression.Options
	specPaths []string
}

func (c *command) sourceFlags(specUsage string) *sourceFlags {
	f := &sourceFlags{command: c}
	c.Func("tz", "the time `zone`, such as Europe/Berlin or +05:30 (default: the expression's own, or else the machine's)", func(name string) (err error) {
		f.reading.Zone, err = tzname.Load(strings.TrimSpace(name))
		return err
	})
	c.TextVar(&f.reading.Dialect, "dialect", cron.Standard, "the `dialect` of cron: "+english.Choice(dialectNames()))
	c.StringVar(&f.reading.HashKey, "hash-key", "", "the `key`, such as the job's name, from which H takes its values")
	c.list(&f.specPaths, "spec", specUsage)
	return f
}

func dialectNames() (names []string) {
	for d := cron.Standard; ; d++ {
		name, err := d.MarshalText()
		if err != nil {
			return names
		}
		names = append(names, string(name))
	}
}

const specOperand = "read a spec from this JSON or YAML `file`, or from standard input for -"

var errSpecAndExpression = errors.New("give an expression or --spec, not both")

// lacksOnlyAKey reports whether a hash key would mend text that doesn't parse. A rule
// takes none, and may be slow to read again.
func (f *sourceFlags) lacksOnlyAKey(text string) bool {
	if ruletext.Is(text) {
		return false
	}
	withKey := f.reading
	withKey.HashKey = "any"
	_, err := withKey.Parse(text)
	return err == nil
}

func (f *sourceFlags) fromText(text string) (source, error) {
	e, err := f.reading.Parse(text)
	if err != nil {
		if f.lacksOnlyAKey(text) {
			err = fmt.Errorf("%w: give it with --hash-key", err)
		}
		return source{}, err
	}
	dialect, hashed, isCron := expression.CronReading(e)
	if dialect == cron.EventBridge && f.reading.Dialect != dialect { // by a prefix, and so not yet in UTC
		asEventBridge := *f
		asEventBridge.reading.Dialect = dialect
		return asEventBridge.fromText(text)
	}
	s := expressionSource(e, text)
	if !isCron {
		s.idleFlags = f.noEffect("on a rule", "dialect", "hash-key")
	} else if !hashed {
		s.idleFlags = f.noEffect("on an expression without H", "hash-key")
	}
	return s, nil
}

// fromLastSpec is for the subcommands that take one schedule.
func (f *sourceFlags) fromLastSpec() (source, error) {
	s, err := f.fromSpec(f.specPaths[len(f.specPaths)-1])
	s.idleFlags = append(s.idleFlags, overridden("spec", f.specPaths, "put all of the expressions in one spec")...)
	return s, err
}

// fromSpec reads a file, or standard input for "-".
func (f *sourceFlags) fromSpec(path string) (_ source, err error) {
	in := os.Stdin
	if path != "-" {
		if in, err = os.Open(path); err != nil {
			return source{}, fmt.Errorf("--spec: %w", err)
		}
		defer in.Close()
	}
	data, err := schedulefile.ReadSpec(path, in)
	var built *spec.Schedule
	if err == nil {
		built, err = data.Build()
	}
	if err != nil {
		return source{}, fmt.Errorf("%s: %w", in.Name(), err)
	}
	s := specSource(built)
	s.idleFlags = f.noEffect("on a spec, which has a key for it", "dialect", "hash-key")
	if strings.TrimSpace(data.Roll) == "" { // a roll's windows say when a run is, and not when work must rest
		s.blackout = built.Except()
	}
	return s, nil
}
