package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/cmd/intervalok/internal/clockchange"
	"github.com/intervalok/intervalok/cmd/intervalok/internal/schedulefile"
	"github.com/intervalok/intervalok/internal/english"
	"github.com/intervalok/intervalok/internal/expression"
	"github.com/intervalok/intervalok/internal/seek"
)

// A finding is what check has to say of one input, and the shape of its JSON.
type finding struct {
	Input        string            `json:"input"`
	File         string            `json:"file,omitempty"`
	Line         int               `json:"line,omitempty"`
	OK           bool              `json:"ok"`
	Error        string            `json:"error,omitempty"`
	Description  string            `json:"description,omitempty"`
	Zone         string            `json:"zone,omitempty"`
	Warnings     []string          `json:"warnings"`
	Notes        []string          `json:"notes"`
	ClockChanges []clockchange.Day `json:"clock_changes"`

	faults   []error           // Error, taken apart
	paths    map[string]string // of the values in a spec that the warnings and notes are about
	accepted bool              // a comment accepts its clock changes
}

func newFinding(input string) finding {
	return finding{Input: input, Warnings: []string{}, Notes: []string{}, ClockChanges: []clockchange.Day{}, paths: map[string]string{}}
}

func (f *finding) refuse(err error) { f.Error, f.faults = err.Error(), faults(err) }

// examine looks at a schedule from a time on, in that time's zone.
func (f *finding) examine(s source, from time.Time) {
	f.Description, f.Zone = s.description, from.Location().String()
	f.add(&f.Warnings, s.warnings)
	f.add(&f.Notes, s.notes())
	f.ClockChanges = append(f.ClockChanges, clockchange.Year(s.series, from)...)

	next := seek.Find(seek.Of(s.series), seek.Beyond(from.Add(-1), seek.Forward))
	if next.At.Ended() {
		// A schedule that has never fired either has a warning of its own.
		if last, ok := intervalok.Prev(s.series, from); ok {
			f.Warnings = append(f.Warnings, "the schedule never fires again: its last run was on "+english.DateTime(last))
		}
	} else if !next.Found && len(f.Warnings) == 0 {
		f.Warnings = append(f.Warnings, "there is no run before "+english.Bound(next.At.In(from.Location()), true)+asFar)
	}
}

func (f *finding) add(to *[]string, remarks []expression.Remark) {
	for _, r := range remarks {
		*to, f.paths[r.Text] = append(*to, r.Text), r.Path
	}
}

// accept drops the errors, warnings and notes that a comment has accepted.
func (f *finding) accept(accepts func(path string) bool) {
	if left := slices.DeleteFunc(slices.Clone(f.faults), func(err error) bool { return accepts(schedulefile.PathOf(err)) }); len(left) < len(f.faults) {
		f.faults, f.Error = left, ""
		if len(left) > 0 {
			f.Error = errors.Join(left...).Error()
		}
	}
	accepted := func(text string) bool { return accepts(f.paths[text]) }
	f.Warnings, f.Notes = slices.DeleteFunc(f.Warnings, accepted), slices.DeleteFunc(f.Notes, accepted)
	f.accepted = accepts("")
}

// A remark is one line of a finding.
type remark struct {
	level  string // error, warning or note; empty for a clock change that does no harm
	effect string // of a clock change
	text   string
	path   string // in a spec
	fails  bool
}

func (f *finding) remarks(strict bool) (all []remark) {
	for _, fault := range f.faults {
		all = append(all, remark{level: "error", text: fault.Error(), path: schedulefile.PathOf(fault), fails: true})
	}
	for _, text := range f.Warnings {
		all = append(all, remark{level: "warning", text: text, path: f.paths[text], fails: true})
	}
	for _, text := range f.Notes {
		all = append(all, remark{level: "note", text: text, path: f.paths[text], fails: strict})
	}
	for _, c := range f.ClockChanges {
		r := remark{effect: string(c.Effect()), text: c.String()}
		if c.Harmful() && !f.accepted {
			r.level, r.fails = "warning", true
		}
		all = append(all, r)
	}
	return all
}

const failsMark = " (fails the check)"

// printBlock is for an expression or a spec that the user gave directly.
func (f *finding) printBlock(out io.Writer, remarks []remark) {
	if f.Line > 0 {
		fmt.Fprintf(out, "line %d: ", f.Line)
	}
	fmt.Fprintln(out, escape(fmt.Sprintf("%.200s", strings.Join(strings.Fields(f.Input), " "))))
	if f.Description != "" {
		fmt.Fprintln(out, " ", escape(f.Description))
	}
	for _, r := range remarks {
		label, text := cmp.Or(r.effect, r.level), escape(r.text)
		if r.fails && r.level != "error" {
			text += failsMark
		}
		fmt.Fprintf(out, "  %s: %s\n", label, text)
	}
}

// printLines is for a schedule in a file, in the form that editors link to its line.
func printLines(out io.Writer, e schedulefile.Entry, remarks []remark) {
	for _, r := range remarks {
		text := r.text
		switch {
		case r.level == "":
			continue
		case r.effect != "":
			text = r.effect + ": " + text
		case r.level == "note" && r.fails:
			text += failsMark
		}
		fmt.Fprintf(out, "%s:%d: %s: %s\n", escape(e.Path), e.LineOf(r.path), r.level, escape(text))
	}
}
