package main

import (
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/internal/expression"
	"github.com/intervalok/intervalok/internal/tzname"
	"github.com/intervalok/intervalok/window"
)

// A source is a schedule from the command line: an expression, a rule or a spec.
type source struct {
	series      intervalok.Series
	text        string // its stored form
	description string
	zone        *time.Location // nil if it has none of its own
	warnings    []string
	notes       func() []string
	blackout    window.Set
	idleFlags   []string // a warning for each flag that had no say in it
}

// sourceFlags say where a schedule comes from, and how it is read.
type sourceFlags struct {
	command
	reading  expression.Options
	specPath string
}

func (c command) sourceFlags(specUsage string) *sourceFlags {
	f := &sourceFlags{command: c}
	c.Func("tz", "the `zone`, such as Europe/Berlin or +05:30 (default: the expression's, else the machine's)", func(name string) (err error) {
		f.reading.Zone, err = tzname.Load(strings.TrimSpace(name))
		return err
	})
	c.TextVar(&f.reading.Dialect, "dialect", cron.Standard, "the `dialect` of cron: standard, kubernetes, quartz, eventbridge, spring or jenkins")
	c.StringVar(&f.reading.HashKey, "hash-key", "", "the `key` from which H takes its values")
	c.StringVar(&f.specPath, "spec", "", specUsage)
	return f
}

const specOperand = "in place of an expression, the spec in this JSON `file`, or - for standard input"

var errSpecAndExpression = errors.New("give an expression or --spec, not both")

func (f *sourceFlags) fromText(text string) (source, error) {
	e, err := f.reading.Parse(text)
	if err != nil {
		return source{}, err
	}
	s := source{series: e, text: e.String(), description: e.Describe(), zone: e.Location(), warnings: expression.Warnings(e)}
	s.notes = func() []string { return expression.Notes(e, text) }
	if _, isCron := e.(*cron.Schedule); !isCron {
		s.idleFlags = f.noEffect("on a rule", "dialect", "hash-key")
	} else if !strings.Contains(s.text, "HASH=") {
		s.idleFlags = f.noEffect("on an expression without H", "hash-key")
	}
	return s, nil
}

func (f *sourceFlags) fromSpec() (source, error) {
	built, data, err := loadSpec(f.specPath)
	if err != nil {
		return source{}, err
	}
	text, err := json.Marshal(data)
	s := source{
		series: built, text: string(text), description: built.Describe(), zone: built.Location(), warnings: built.Warnings(), notes: built.Notes,
		idleFlags: f.noEffect("on a spec, which has a key for it", "dialect", "hash-key"),
	}
	if strings.TrimSpace(data.Roll) == "" { // a roll's windows say when a run is, and not when work must rest
		s.blackout = built.Except()
	}
	return s, err
}
