package schedulefile

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A file is one that is being read.
type file struct {
	*Finder
	guess
	path    string
	named   bool // by the user, and not found in a folder
	ignored bool // by git
	// readAsIs is set for a repository's own workflow, which nothing fills in before GitHub reads it.
	readAsIs bool

	raw   []byte
	data  []byte // as PlainText leaves it
	lines []string

	tree     tree
	template error // set if a value was left for a template to fill in
}

// An unreadable says why a file can't be checked. Folders are full of such files, so as a
// rule it is an error only for one that the user has named.
type unreadable struct {
	line int
	error
}

var (
	errTooLarge   = fmt.Errorf("the file is too large: the limit is %d MiB", MaxSize>>20)
	errTemplate   = errors.New("the file is a template: check what it renders to")
	errProgram    = errors.New("the file is a program")
	errIgnored    = errors.New("git ignores the file: name it to have it checked")
	errNoSchedule = errors.New("the file holds no schedule, whatever its name suggests")
)

func (r *file) read() error {
	r.data = r.raw
	utf16 := bytes.HasPrefix(r.raw, []byte("\xff\xfe")) || bytes.HasPrefix(r.raw, []byte("\xfe\xff"))
	if !utf16 {
		r.data = []byte(PlainText(r.raw))
	}
	r.lines = strings.Split(string(r.data), "\n")
	switch {
	case r.ignored:
		return unreadable{1, errIgnored}
	case len(r.raw) > MaxSize:
		return unreadable{1, errTooLarge}
	case r.format == yamlFormat: // whose parser reads UTF-16
		return r.parsed(r.readYAML())
	case utf16:
		return errors.New("the file is in UTF-16: save it as UTF-8")
	case r.format == jsonFormat:
		return r.parsed(r.readJSON())
	case r.format != unknownFormat:
		return r.readNamedAsCrontab()
	case r.looksLikeCrontab():
		return r.readCrontab(userCrontab)
	}
	if err := r.readYAML(); saysCronJob.Match(r.data) { // or else nothing says that it should be YAML
		return r.parsed(err)
	}
	return nil
}

func (r *file) readNamedAsCrontab() error {
	isProgram := bytes.HasPrefix(r.data, []byte("#!")) || bytes.IndexByte(r.data, 0) >= 0
	switch {
	case r.looksLikeCrontab():
	case isProgram && !r.named && !r.unsure:
		return unreadable{1, errProgram}
	case r.unsure && (isProgram || !slices.ContainsFunc(r.lines, startsAsTemplateJob)):
		return errNoSchedule
	}
	err := r.readCrontab(r.format)
	if r.unread && err == nil {
		r.found(Entry{Line: 1, Err: errors.New("in cron.d, Debian's cron never reads a file with a dot in its name, or with anything but letters, digits, - and _: rename it")})
	}
	return err
}

// startsAsTemplateJob reports whether a line starts with a blank, or with a job's first fields and then one.
func startsAsTemplateJob(line string) bool {
	at := blank.FindStringIndex(line)
	return at != nil && timeIsBlank(line) && strings.Trim(line[:at[0]], " \t0123456789*,/-") == ""
}

var (
	saysCronJob = regexp.MustCompile(`(?m)^[^#\n]*\bkind["']?[ \t]*:[ \t]*["']?CronJob\b`)
	// templateMark matches what keeps a template from parsing. GitHub's own ${{ }} doesn't.
	templateMark = regexp.MustCompile(`(^|[^$])\{\{|\{%|<%|%\{[ ~]*(if|for)\b`)
	unquoted     = regexp.MustCompile(`\b(cron|schedule):[ \t]+[*@]`)
	hasSchedule  = regexp.MustCompile(`(?mi)\b(cron|schedule)["']?[ \t]*:|"at"\s*:\s*\[|^at:`)
)

// A syntaxError is an unreadable that is an error even in a folder.
type syntaxError struct{ unreadable }

// parsed takes the result of parsing a file. A workflow or a CronJob that doesn't parse never
// runs, unless it is a template. Even then, a schedule that lacks its quotes is no part of that.
func (r *file) parsed(err error) error {
	fault, ok := errors.AsType[unreadable](err)
	if !ok || errors.Is(fault.error, errTemplate) {
		return err
	}
	runs := r.workflow || saysCronJob.Match(r.data)
	lacksQuotes := fault.line <= len(r.lines) && unquoted.MatchString(r.lines[fault.line-1]) && !templateMark.MatchString(r.lines[fault.line-1])
	switch {
	case templateMark.Match(r.data) && !r.readAsIs && (!runs || !lacksQuotes):
		return unreadable{fault.line, errTemplate}
	case runs:
		return syntaxError{fault}
	}
	return err
}

// finish counts the file, and reports the fault that ended its reading, if any.
func (r *file) finish(err error) {
	fault, passOver := errors.AsType[unreadable](err)
	if syntax, ok := errors.AsType[syntaxError](err); ok {
		fault = syntax.unreadable
	}
	switch {
	case r.ignored && !r.seemsToHoldSchedule(), errors.Is(err, errNoSchedule) && !r.named:
	case passOver && !r.named:
		r.PassedOver++
		if r.seemsToHoldSchedule() {
			r.Unchecked(r.path, fault.error)
		}
	case err != nil && !errors.Is(err, errNoSchedule):
		r.Files++
		r.found(Entry{Line: max(fault.line, 1), Err: err})
	default:
		r.Files++
	}
}

func (r *file) seemsToHoldSchedule() bool {
	if r.format == userCrontab || r.format == systemCrontab {
		return r.template != nil || r.looksLikeCrontab()
	}
	return hasSchedule.Match(r.data) || saysCronJob.Match(r.data)
}

func (r *file) found(e Entry) {
	e.Path, e.lines = r.path, r.lines
	r.Found(e)
}

var plainLines = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "")

// PlainText returns text without byte-order marks, and with Unix line ends.
func PlainText(data []byte) string { return plainLines.Replace(string(data)) }
