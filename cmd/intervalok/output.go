package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/cron"
)

// stdout keeps its first error, which main reports as it flushes.
var stdout = bufio.NewWriter(os.Stdout)

// jsonLog, if set, takes every message in place of a line of text.
var jsonLog *slog.Logger

// say writes one of our own messages to standard error. The attrs repeat it
// for a program to read.
func say(level slog.Level, message string, attrs ...slog.Attr) {
	if jsonLog != nil {
		jsonLog.LogAttrs(context.Background(), level, message, attrs...)
		return
	}
	fmt.Fprintln(os.Stderr, "intervalok:", escape(message))
}

func warn(message string) { say(slog.LevelWarn, "warning: "+message) }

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

// caret returns two lines that point at the failing part of an expression or
// policy, or nothing for any other error.
func caret(err error) string {
	var text string
	var offset int
	if e, ok := errors.AsType[*cron.ParseError](err); ok {
		text, offset = e.Expr, e.Offset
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
func printTable(rows [][]string) error {
	var table strings.Builder
	w := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	for _, cells := range rows {
		fmt.Fprintln(w, strings.Join(cells, "\t"))
	}
	err := w.Flush()
	fmt.Fprintln(stdout)
	for line := range strings.Lines(table.String()) {
		fmt.Fprintln(stdout, strings.TrimRight(line, " \n"))
	}
	return err
}

func jsonOut() *json.Encoder {
	out := json.NewEncoder(stdout)
	out.SetIndent("", "  ")
	return out
}
