package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/intervalok/intervalok/cmd/intervalok/internal/clockchange"
	"github.com/intervalok/intervalok/internal/english"
	"github.com/intervalok/intervalok/internal/expression"
	"github.com/intervalok/intervalok/internal/seek"
	"github.com/intervalok/intervalok/internal/span/spantext"
)

// A report is what next and prev print, and the shape of their JSON.
type report struct {
	Expression  string   `json:"expression"`
	Description string   `json:"description"`
	Zone        string   `json:"zone"`
	Warnings    []string `json:"warnings"`
	Occurrences []row    `json:"occurrences"`
}

type row struct {
	Time time.Time `json:"time"`
	Note string    `json:"note,omitempty"`
}

func occurrences(out *console, name string, args []string) error {
	c := newCommand(name, "EXPR [flags]", "'30 2 * * *' --tz Europe/Berlin --from 2026-03-28 -n 3")
	flags := c.sourceFlags(specOperand)
	n := 5
	c.rows(&n, "occurrences")
	from := c.reference()
	asJSON := c.Bool("json", false, "print JSON")
	operands, err := c.parse(args)
	if err != nil {
		return err
	}
	var s source
	switch {
	case c.Changed("spec") && len(operands) > 0:
		return errSpecAndExpression
	case c.Changed("spec"):
		s, err = flags.fromLastSpec()
	case len(operands) == 0:
		return fmt.Errorf("no expression: try intervalok %s '0 9 * * MON-FRI'", name)
	case len(operands) > 1:
		return fmt.Errorf("got %d arguments for one expression: %s", len(operands), quoteHint)
	default:
		s, err = flags.fromText(operands[0])
	}
	if err != nil {
		return err
	}
	loc, err := firstZone(flags.reading.Zone, s.zone)
	if err != nil {
		return err
	}
	ref, err := from(loc)
	if err != nil {
		return err
	}

	out.warn(s.idleFlags...)
	r := report{s.text, s.description, loc.String(), append([]string{}, expression.Texts(s.warnings)...), []row{}}
	dir := seek.Forward
	if name == "prev" {
		dir = seek.Backward
	}
	ended := r.walk(s, ref, dir, n)
	if *asJSON {
		return r.printJSON(out)
	}
	r.print(out.stdout, ref, ended)
	return nil
}

const asFar = ", which is as far as the search got"

// walk adds up to n occurrences, and reports whether the schedule has no more. If a
// search gives up, it adds a warning that says where.
func (r *report) walk(s source, ref time.Time, dir seek.Direction, n int) (ended bool) {
	searcher, loc := seek.Of(s.series), ref.Location()
	for last := ref; len(r.Occurrences) < n; {
		a := seek.Find(searcher, seek.Beyond(last, dir))
		if a.At.Ended() {
			return true
		}
		t := a.At.In(loc)
		if t.Year() < 0 || t.Year() > 9999 {
			return true
		}
		if !a.Found {
			r.Warnings = append(r.Warnings, "there is no further occurrence up to "+english.Bound(t, dir == seek.Forward)+asFar)
			return false
		}
		r.Occurrences = append(r.Occurrences, row{t, clockchange.Note(s.series, cmp.Or(s.zone, loc), last, t)})
		last = t
	}
	return false
}

func (r report) printJSON(out *console) error {
	for i, o := range r.Occurrences {
		if _, offset := o.Time.Zone(); offset%60 != 0 {
			r.Occurrences[i].Time = o.Time.UTC() // RFC 3339 has no seconds in an offset
		}
	}
	return out.jsonOut().Encode(r)
}

func (r report) print(out io.Writer, ref time.Time, ended bool) {
	fmt.Fprintln(out, escape(r.Description))
	for _, w := range r.Warnings {
		fmt.Fprintln(out, "warning:", escape(w))
	}
	var table [][]string
	for _, o := range r.Occurrences {
		table = append(table, []string{o.Time.Format("Mon 2006-01-02 15:04:05.999999999 MST"), relative(ref, o.Time), o.Note})
	}
	switch {
	case ended && len(table) == 0:
		table = append(table, []string{"no occurrences"})
	case ended:
		table = append(table, []string{"no more"})
	}
	printTable(out, table)
}

// relative returns "in 3h12m" or "2d4h ago". It counts in seconds, as the
// distance may be too far for a Duration.
func relative(ref, t time.Time) string {
	format := "in %s"
	if t.Before(ref) {
		format, ref, t = "%s ago", t, ref
	}
	if d := t.Sub(ref); d < time.Second {
		return fmt.Sprintf(format, spantext.Rough(d))
	}
	left := t.Add(-time.Duration(ref.Nanosecond())).Unix() - ref.Unix()
	var text strings.Builder
	shown := 0
	for i, seconds := range []int64{86400, 3600, 60, 1} {
		n := left / seconds
		if n > 0 && shown < 2 {
			fmt.Fprintf(&text, "%d%c", n, "dhms"[i])
		}
		left %= seconds
		if text.Len() > 0 {
			shown++
		}
	}
	return fmt.Sprintf(format, text.String())
}
