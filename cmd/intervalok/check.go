package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/intervalok/intervalok/cmd/intervalok/internal/schedulefile"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/internal/english"
	"github.com/intervalok/intervalok/internal/expression"
)

// A checker goes through the inputs.
type checker struct {
	out            *console
	flags          *sourceFlags
	from           func(*time.Location) (time.Time, error)
	strict, asJSON bool

	findings []finding // kept for JSON only
	// given counts the expressions and specs that the user gave directly.
	given, inFiles tally
	finder         schedulefile.Finder
	searched       bool // the finder has been given a file or a folder
}

type tally struct {
	schedules, doubtful, refused int
	levels                       map[string]int
}

const checkHelp = `
A PATH is a file, or a folder to search for crontabs, Kubernetes CronJobs, GitHub Actions
workflows and specs. With no argument or -, standard input is read: a manifest, a workflow,
a spec, a crontab, or one expression a line.
The exit code is 1 for a warning, and 2 for an error.
`

func checkSchedules(out *console, args []string) error {
	c := newCommand("check", "[EXPR|PATH...] [flags]", "'30 2 * * *' --tz Europe/Berlin --dialect kubernetes --from 2026-01-01")
	c.footnote = checkHelp
	k := checker{out: out, flags: c.sourceFlags(specOperand + "; may be repeated"), from: c.reference(), findings: []finding{}}
	c.BoolVar(&k.strict, "strict", false, "exit with 1 on a note too")
	c.BoolVar(&k.asJSON, "json", false, "print JSON")
	c.Func("exclude", "leave out the files and folders that match this `pattern`, as in .gitignore; may be repeated", func(text string) error {
		pattern, err := schedulefile.ParsePattern(text)
		k.finder.Exclude = append(k.finder.Exclude, pattern)
		return err
	})
	operands, err := c.parse(args)
	k.finder.Zone, k.finder.Found = cmp.Or(k.flags.reading.Zone, time.UTC), k.addEntry
	k.finder.Unchecked = func(path string, why error) { out.say(slog.LevelInfo, fmt.Sprintf("passed over %s: %v", path, why)) }
	if err == nil {
		_, err = k.from(k.finder.Zone)
	}
	switch {
	case err != nil:
	case c.Changed("spec") && len(operands) > 0:
		err = errSpecAndExpression
	case c.Changed("spec"):
		k.addSpecs()
	case len(operands) == 0 || slices.Equal(operands, []string{"-"}):
		err = k.addStream(os.Stdin)
	default:
		k.addOperands(operands)
	}
	if err != nil {
		return err
	}
	if k.given.schedules == 0 {
		out.warn(c.noEffect("on files, which are read as their own systems read them", "dialect", "hash-key")...)
	}
	return k.finish(len(operands) >= 5)
}

func (k *checker) addSpecs() {
	for i, path := range k.flags.specPaths {
		s, err := k.flags.fromSpec(path)
		if i == 0 {
			k.out.warn(s.idleFlags...)
		}
		k.addGiven(newFinding(path), s, err, false)
	}
}

func (k *checker) addStream(in io.Reader) error {
	data, err := io.ReadAll(in)
	if err != nil {
		return err
	}
	if k.finder.ReadStream("<stdin>", data) {
		k.searched = true
		return nil
	}
	for _, input := range splitInputs(data) {
		f := newFinding(strings.Join(input.text, "\n"))
		f.Line = input.line
		s, err := k.flags.fromText(f.Input)
		k.addGiven(f, s, err, input.accepted)
	}
	if k.given.schedules == 0 {
		return errors.New("nothing to check: give expressions, files or folders as arguments, or one expression a line on standard input")
	}
	return nil
}

var pathLike = regexp.MustCompile(`^[^\s@*=(]*[./\\][^\s*=(]*$`)

func (k *checker) addOperands(operands []string) {
	for _, text := range operands {
		_, missing := os.Stat(text)
		if missing == nil {
			k.searched = true
			k.finder.Search(text)
			continue
		}
		s, err := k.flags.fromText(text)
		if err != nil && pathLike.MatchString(text) {
			err = missing
		}
		k.addGiven(newFinding(text), s, err, false)
	}
}

func (k *checker) addGiven(f finding, s source, err error, accepted bool) {
	if err == nil {
		err = k.examine(&f, s)
	}
	if err != nil {
		f.refuse(err)
	}
	f.accept(func(string) bool { return accepted })
	k.given.schedules++
	remarks := k.record(&f, &k.given)
	if k.asJSON {
		return
	}
	if k.given.schedules > 1 {
		fmt.Fprintln(k.out.stdout)
	}
	f.printBlock(k.out.stdout, remarks)
}

func (k *checker) addEntry(e schedulefile.Entry) {
	f, err := newFinding(e.Text), e.Err
	f.File, f.Line = e.Path, e.Line
	switch {
	case err != nil:
	case e.Cron != nil:
		err = k.examine(&f, expressionSource(e.Cron, e.Text))
	case e.Spec != nil:
		err = k.examine(&f, specSource(e.Spec))
	}
	if err != nil {
		f.refuse(err)
	}
	f.Warnings, f.Notes = append(f.Warnings, e.Warnings...), append(f.Notes, e.Notes...)
	f.accept(e.Accepts)
	if e.IsSchedule {
		k.inFiles.schedules++
	}
	if remarks := k.record(&f, &k.inFiles); !k.asJSON {
		printLines(k.out.stdout, e, remarks)
	}
}

// examine settles the zone and the reference, and has the finding look at the schedule.
func (k *checker) examine(f *finding, s source) error {
	if dialect, _, _ := expression.CronReading(s.series); s.zone == nil && dialect == cron.EventBridge {
		s.zone = time.UTC // a rate has no use for the machine's
	}
	loc, err := firstZone(s.zone)
	if err != nil {
		return err
	}
	from, err := k.from(cmp.Or(k.flags.reading.Zone, loc))
	if err == nil {
		f.examine(s, from.In(loc))
	}
	return err
}

// record gives the verdict on a finding, and counts it.
func (k *checker) record(f *finding, t *tally) []remark {
	remarks := f.remarks(k.strict)
	f.OK = !slices.ContainsFunc(remarks, func(r remark) bool { return r.fails })
	switch {
	case f.Error != "":
		t.refused++
	case !f.OK:
		t.doubtful++
	}
	if t.levels == nil {
		t.levels = map[string]int{}
	}
	for _, r := range remarks {
		t.levels[r.level]++
	}
	if k.asJSON {
		k.findings = append(k.findings, *f)
	}
	return remarks
}

func (k *checker) finish(mayBeSplit bool) error {
	if k.asJSON {
		if err := k.out.jsonOut().Encode(k.findings); err != nil {
			return err
		}
	}
	switch {
	case !k.searched:
	case !k.asJSON:
		fmt.Fprintln(k.out.stdout, k.countOfFiles())
	case k.finder.PassedOver+k.inFiles.refused+k.inFiles.doubtful > 0:
		k.out.say(slog.LevelInfo, k.countOfFiles())
	}
	inputs := english.Quantity(k.given.schedules, "input")
	switch {
	case k.given.refused > 0 && k.given.refused == k.given.schedules && mayBeSplit:
		return fmt.Errorf("none of the %s could be read: %s", inputs, quoteHint)
	case k.given.refused > 0:
		return fmt.Errorf("%d of %s could not be read", k.given.refused, inputs)
	case k.inFiles.refused > 0:
		return &exitError{code: exitBadInput}
	case k.given.doubtful > 0:
		return &exitError{code: 1, err: fmt.Errorf("%d of %s to look at", k.given.doubtful, inputs)}
	case k.inFiles.doubtful > 0:
		return &exitError{code: 1}
	}
	return nil
}

func (k *checker) countOfFiles() string {
	text := fmt.Sprintf("checked %s in %s", english.Quantity(k.inFiles.schedules, "schedule"), english.Quantity(k.finder.Files, "file"))
	var counts []string
	for _, level := range []string{"error", "warning", "note"} {
		if n := k.inFiles.levels[level]; n > 0 {
			counts = append(counts, english.Quantity(n, level))
		}
	}
	if counts != nil {
		text += ", and found " + english.List(counts)
	}
	if n := k.finder.PassedOver; n > 0 {
		text += fmt.Sprintf("; passed over %s (templates, files that don't parse or that git ignores, or over %d MiB)", english.Quantity(n, "file"), schedulefile.MaxSize>>20)
	}
	return text
}
