package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/internal/tzname"
)

const quoteHint = "put the expression in quotes, or the shell splits it and turns * into file names: '0 9 * * *'"

// A command is a subcommand's flags and help.
type command struct {
	*flag.FlagSet
	operands, example string
}

func newCommand(name, operands, example string) command {
	flags := flag.NewFlagSet(name, flag.ContinueOnError)
	flags.SetOutput(io.Discard) // main prints errors
	return command{flags, operands, example}
}

// parse reads flags up to the first other argument.
func (c command) parse(args []string) error {
	err := c.Parse(args)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Printf("Usage:\n  intervalok %[1]s %[2]s\n\nExample:\n  intervalok %[1]s %[3]s\n\nFlags:\n", c.Name(), c.operands, c.example)
		c.SetOutput(os.Stdout)
		c.PrintDefaults()
	}
	if err != nil {
		return fmt.Errorf("%w; see intervalok %s --help", err, c.Name())
	}
	return nil
}

// parseMixed reads flags wherever they stand, and returns the other arguments.
func (c command) parseMixed(args []string) (operands []string, err error) {
	for err = c.parse(args); err == nil && c.NArg() > 0; err = c.parse(c.Args()[1:]) {
		operands = append(operands, c.Arg(0))
	}
	return operands, err
}

func (c command) given(name string) (found bool) {
	c.Visit(func(f *flag.Flag) { found = found || f.Name == name })
	return found
}

// rows adds the flag for the length of a table.
func (c command) rows(n *int, what string) {
	const most = 100_000
	c.Func("n", fmt.Sprintf("the `number` of %s to show (default %d)", what, *n), func(text string) (err error) {
		if *n, err = strconv.Atoi(strings.TrimSpace(text)); err != nil || *n < 1 || *n > most {
			return fmt.Errorf("must be 1 to %d", most)
		}
		return nil
	})
}

// cronFlags say how an expression is read.
type cronFlags struct {
	zone    *time.Location
	dialect cron.Dialect
	hashKey string
}

func (f *cronFlags) register(c command) {
	c.Func("tz", "the `zone`, such as Europe/Berlin or +05:30 (default: the expression's, else the machine's)", func(name string) (err error) {
		f.zone, err = tzname.Load(strings.TrimSpace(name))
		return err
	})
	c.TextVar(&f.dialect, "dialect", cron.Standard, "the `dialect`: standard, kubernetes, quartz or eventbridge")
	c.StringVar(&f.hashKey, "hash-key", "", "the `key` from which H takes its values")
}

func (f *cronFlags) parse(expr string) (*cron.Schedule, error) {
	return cron.Parse(expr, cron.WithLocation(f.zone), cron.WithDialect(f.dialect), cron.WithHashKey(f.hashKey))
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
