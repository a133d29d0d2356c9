package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/rrule"
	"github.com/intervalok/intervalok/spec"
)

// A console is where a subcommand's results and messages go.
type console struct {
	stdout *bufio.Writer // it keeps its first error, which main reports as it flushes
	stderr *os.File
	logStyle
}

// A logStyle says how our own messages are written.
type logStyle struct {
	asJSON bool
	quiet  bool   // errors only
	name   string // of the job, if it has one
}

// say writes one of our own messages to standard error, in one write. The attrs
// repeat it for a program to read.
func (c *console) say(level slog.Level, message string, attrs ...slog.Attr) {
	switch {
	case c.quiet && level < slog.LevelError:
	case c.asJSON && c.name != "":
		attrs = append([]slog.Attr{slog.String("name", c.name)}, attrs...)
		fallthrough
	case c.asJSON:
		slog.New(slog.NewJSONHandler(c.stderr, nil)).LogAttrs(context.Background(), level, message, attrs...)
	case c.name != "":
		fmt.Fprintln(c.stderr, "intervalok:", escape(c.name+": "+message))
	default:
		fmt.Fprintln(c.stderr, "intervalok:", escape(message))
	}
}

func (c *console) warn(messages ...string) {
	for _, message := range messages {
		c.say(slog.LevelWarn, "warning: "+message)
	}
}

// fail writes an error, or each of a spec's faults.
func (c *console) fail(err error) {
	for _, fault := range faults(err) {
		c.say(slog.LevelError, fault.Error())
		if !c.asJSON {
			fmt.Fprint(c.stderr, caret(fault))
		}
	}
}

// faults takes apart an error that ends in a spec's list of faults. Each keeps the
// text that stood before the list, such as the file's name.
func faults(err error) (each []error) {
	list, ok := errors.AsType[spec.ErrorList](err)
	if !ok {
		return []error{err}
	}
	prefix := strings.TrimSuffix(err.Error(), list.Error())
	for _, fault := range list {
		each = append(each, fmt.Errorf("%s%w", prefix, fault))
	}
	return each
}

// escape keeps text from input from starting a line or steering a terminal.
func escape(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

// caret returns two lines that point at the failing part of an expression, a rule
// or a policy, or nothing for any other error.
func caret(err error) string {
	var text string
	var offset int
	if e, ok := errors.AsType[*cron.ParseError](err); ok {
		text, offset = e.Expr, e.Offset
	} else if e, ok := errors.AsType[*rrule.ParseError](err); ok {
		text, offset = e.Text, e.Offset
	} else if e, ok := errors.AsType[*backoff.ParseError](err); ok {
		text, offset = e.Text, e.Offset
	}
	if strings.TrimSpace(text) == "" || len(text) > 4096 {
		return ""
	}
	printable := func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}
	return fmt.Sprintf("  %s\n  %*s^\n", strings.Map(printable, text), len([]rune(text[:offset])), "")
}

// printTable prints a blank line, and then the rows in aligned columns.
func printTable(out io.Writer, rows [][]string) {
	var table strings.Builder
	w := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	for _, cells := range rows {
		fmt.Fprintln(w, strings.Join(cells, "\t"))
	}
	_ = w.Flush() // a Builder takes everything
	fmt.Fprintln(out)
	for line := range strings.Lines(table.String()) {
		fmt.Fprintln(out, strings.TrimRight(line, " \n"))
	}
}

func (c *console) jsonOut() *json.Encoder {
	out := json.NewEncoder(c.stdout)
	out.SetIndent("", "  ")
	return out
}
