package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/internal/clockchange"
	"github.com/intervalok/intervalok/internal/span"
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

func occurrences(name string, args []string) error {
	c := newCommand(name, "EXPR [flags]", "'30 2 * * *' --tz Europe/Berlin --from 2026-03-28 -n 3")
	flags := c.sourceFlags(specOperand)
	n := 5
	c.rows(&n, "occurrences")
	from := c.reference()
	asJSON := c.Bool("json", false, "print JSON")
	operands, err := c.parseMixed(args)
	if err != nil {
		return err
	}
	var s source
	switch {
	case c.given("spec") && len(operands) > 0:
		return errSpecAndExpression
	case c.given("spec"):
		s, err = flags.fromSpec()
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
	loc := cmp.Or(flags.reading.Zone, s.zone, time.Local)
	ref, err := from(loc)
	if err != nil {
		return err
	}

	for _, w := range s.idleFlags {
		warn(w)
	}
	r := report{s.text, s.description, loc.String(), append([]string{}, s.warnings...), []row{}}
	walk, last := intervalok.Forward, ref
	if name == "prev" {
		walk = intervalok.Backward
	}
	for t := range walk(s.series, ref) {
		if len(r.Occurrences) == n || t.Year() < 0 || t.Year() > 9999 {
			break
		}
		r.Occurrences, last = append(r.Occurrences, row{t, clockchange.Note(s.series, cmp.Or(s.zone, loc), last, t)}), t
	}
	if *asJSON {
		return r.printJSON()
	}
	return r.print(ref, n)
}

func (r report) printJSON() error {
	for i, o := range r.Occurrences {
		if _, offset := o.Time.Zone(); offset%60 != 0 {
			r.Occurrences[i].Time = o.Time.UTC() // RFC 3339 has no seconds in an offset
		}
	}
	return jsonOut().Encode(r)
}

func (r report) print(ref time.Time, wanted int) error {
	fmt.Fprintln(stdout, escape(r.Description))
	for _, w := range r.Warnings {
		fmt.Fprintln(stdout, "warning:", escape(w))
	}
	var table [][]string
	for _, o := range r.Occurrences {
		table = append(table, []string{o.Time.Format("Mon 2006-01-02 15:04:05.999999999 MST"), relative(ref, o.Time), o.Note})
	}
	if len(table) == 0 {
		table = append(table, []string{"no occurrences"})
	} else if len(table) < wanted {
		table = append(table, []string{"no more"})
	}
	return printTable(table)
}

// relative returns "in 3h12m" or "2d4h ago". It counts in seconds, as the
// distance may be too far for a Duration.
func relative(ref, t time.Time) string {
	format := "in %s"
	if t.Before(ref) {
		format, ref, t = "%s ago", t, ref
	}
	if d := t.Sub(ref); d < time.Second {
		return fmt.Sprintf(format, span.Rough(d))
	}
	left := t.Add(-time.Duration(ref.Nanosecond())).Unix() - ref.Unix()
	var text strings.Builder
	shown := 0
	for i, seconds := range []int64{86400, 3600, 60, 1} {
		n := left / seconds
		if n > 0 && shown < 2 {
			fmt.Fprintf(&text, "%d%c", n, "dhms"[i])
		}
		if left %= seconds; text.Len() > 0 {
			shown++
		}
	}
	return fmt.Sprintf(format, text.String())
}
