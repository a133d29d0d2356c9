package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/intervalok/intervalok/internal/clockchange"
	"github.com/intervalok/intervalok/internal/english"
)

// A finding is what check has to say of one input, and the shape of its JSON.
type finding struct {
	Input        string            `json:"input"`
	Line         int               `json:"line,omitempty"`
	OK           bool              `json:"ok"`
	Error        string            `json:"error,omitempty"`
	Description  string            `json:"description,omitempty"`
	Zone         string            `json:"zone,omitempty"`
	Warnings     []string          `json:"warnings"`
	Notes        []string          `json:"notes"`
	ClockChanges []clockchange.Day `json:"clock_changes"`
}

// A checker goes through the inputs.
type checker struct {
	flags          *sourceFlags
	from           func(*time.Location) (time.Time, error)
	strict, asJSON bool

	findings                 []finding // kept for JSON only
	total, doubtful, refused int
}

func checkSchedules(args []string) error {
	c := newCommand("check", "[EXPR...] [flags]", "'30 2 * * *' --tz Europe/Berlin --dialect kubernetes --from 2026-01-01")
	k := checker{flags: c.sourceFlags(specOperand), from: c.reference()}
	c.BoolVar(&k.strict, "strict", false, "exit with 1 on a note too")
	c.BoolVar(&k.asJSON, "json", false, "print JSON")
	operands, err := c.parseMixed(args)
	if err == nil {
		_, err = k.from(cmp.Or(k.flags.reading.Zone, time.UTC))
	}
	switch {
	case err != nil:
	case c.given("spec") && len(operands) > 0:
		err = errSpecAndExpression
	case c.given("spec"):
		s, err := k.flags.fromSpec()
		for _, w := range s.idleFlags {
			warn(w)
		}
		k.add(finding{Input: k.flags.specPath}, s, err)
	case len(operands) == 0 || slices.Equal(operands, []string{"-"}):
		err = k.addLines(os.Stdin)
	default:
		for _, text := range operands {
			s, err := k.flags.fromText(text)
			k.add(finding{Input: text}, s, err)
		}
	}
	if err != nil {
		return err
	}
	return k.finish(len(operands) >= 5)
}

var plainLines = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "")

// addLines checks each line that is neither blank nor a comment.
func (k *checker) addLines(in io.Reader) error {
	data, err := io.ReadAll(in)
	if err != nil {
		return err
	}
	for i, line := range strings.Split(plainLines.Replace(string(data)), "\n") {
		if text := strings.TrimSpace(line); text != "" && text[0] != '#' {
			s, err := k.flags.fromText(text)
			k.add(finding{Input: text, Line: i + 1}, s, err)
		}
	}
	if k.total == 0 {
		return errors.New("nothing to check: give expressions as arguments, or one a line on standard input")
	}
	return nil
}

func (k *checker) add(f finding, s source, err error) {
	loc := cmp.Or(s.zone, time.Local)
	var from time.Time
	if err == nil {
		from, err = k.from(cmp.Or(k.flags.reading.Zone, loc))
	}
	f.Warnings, f.Notes, f.ClockChanges = []string{}, []string{}, []clockchange.Day{}
	if k.total++; err != nil {
		f.Error = err.Error()
		k.refused++
	} else {
		f.Description, f.Zone = s.description, loc.String()
		f.Warnings, f.Notes = append(f.Warnings, s.warnings...), append(f.Notes, s.notes()...)
		f.ClockChanges = append(f.ClockChanges, clockchange.Year(s.series, from.In(loc))...)
		f.OK = len(f.Warnings) == 0 && !slices.ContainsFunc(f.ClockChanges, clockchange.Day.Harmful) && (!k.strict || len(f.Notes) == 0)
		if !f.OK {
			k.doubtful++
		}
	}
	if k.asJSON {
		k.findings = append(k.findings, f)
	} else {
		f.print(k.total == 1)
	}
}

func (f finding) print(first bool) {
	if !first {
		fmt.Fprintln(stdout)
	}
	if f.Line > 0 {
		fmt.Fprintf(stdout, "line %d: ", f.Line)
	}
	fmt.Fprintln(stdout, escape(fmt.Sprintf("%.200s", strings.Join(strings.Fields(f.Input), " "))))
	indented := func(label string, texts ...string) {
		for _, text := range texts {
			fmt.Fprintln(stdout, "  "+label+escape(text))
		}
	}
	if f.Error != "" {
		indented("error: ", f.Error)
		return
	}
	indented("", f.Description)
	indented("warning: ", f.Warnings...)
	indented("note: ", f.Notes...)
	for _, c := range f.ClockChanges {
		indented(string(c.Effect())+": ", c.String())
	}
}

func (k *checker) finish(mayBeSplit bool) error {
	if k.asJSON {
		if err := jsonOut().Encode(k.findings); err != nil {
			return err
		}
	}
	inputs := english.Quantity(k.total, "input")
	switch {
	case k.refused == k.total && mayBeSplit:
		return fmt.Errorf("none of the %s could be read: %s", inputs, quoteHint)
	case k.refused > 0:
		return fmt.Errorf("%d of %s could not be read", k.refused, inputs)
	case k.doubtful > 0:
		return &exitError{1, fmt.Errorf("%d of %s to look at", k.doubtful, inputs)}
	}
	return nil
}
