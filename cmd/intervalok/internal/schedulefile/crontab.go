package schedulefile

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/intervalok/intervalok/cron"
)

// A crontab is judged as Debian's cron reads it (entry.c, env.c and database.c in its source).
// Where the crons differ, a message says which ones it is about.

var (
	variable = regexp.MustCompile(`^([A-Za-z_][^\s=]*|"[^"=]*"|'[^'=]*')[ \t]*=[ \t]*(.*)$`)
	// job splits a line into a descriptor or up to five fields, and the rest.
	job      = regexp.MustCompile(`^(@every[ \t]+[^ \t]+|@[^ \t]*|[^ \t]+(?:[ \t]+[^ \t]+){0,4})[ \t]*(.*)$`)
	jobStart = regexp.MustCompile(`^(@\w+(\s|$)|[\d*][\d*,/-]*\s+[\d*])`)
	// blank matches what envsubst, Jinja, ERB, Terraform, autoconf, Python or sed is to fill in.
	blank    = regexp.MustCompile(`\{[{%#]|\$[{(A-Za-z_]|<%|%\{|@\w+@|%\w+%|__\w+__|\{\w+\}`)
	pathPart = regexp.MustCompile(`/[A-Za-z.]`)
)

// looksLikeCrontab reports whether at least half of the lines that could be jobs start like one.
func (r *file) looksLikeCrontab() bool {
	jobs, others := 0, 0
	for _, line := range r.lines {
		line = strings.TrimSpace(line)
		switch {
		case line == "" || isComment(line) || variable.MatchString(line):
		case jobStart.MatchString(line):
			jobs++
		default:
			others++
		}
	}
	return jobs > 0 && jobs >= others
}

// timeIsBlank reports whether a line leaves a job's time, or its zone, for a template to fill in.
func timeIsBlank(line string) bool {
	line = strings.TrimSpace(line)
	if line == "" || isComment(line) {
		return false
	}
	if m := variable.FindStringSubmatch(line); m != nil {
		return m[1] == "CRON_TZ" && blank.MatchString(m[2])
	}
	m := job.FindStringSubmatch(line)
	// A path such as $HOME/bin/backup is the command of a line that lacks a field.
	return m != nil && slices.ContainsFunc(strings.Fields(m[1]), func(field string) bool { return blank.MatchString(field) && !pathPart.MatchString(field) })
}

// readCrontab checks, in a template, only the jobs whose times are given.
func (r *file) readCrontab(kind format) error {
	if i := slices.IndexFunc(r.lines, timeIsBlank); i >= 0 {
		r.template = unreadable{i + 1, errTemplate}
	}
	r.checkBytes()
	var zone *time.Location // from CRON_TZ
	for i, line := range r.lines {
		line = strings.TrimLeft(line, " \t")
		if first, _ := utf8.DecodeRuneInString(line); unicode.IsSpace(first) || unicode.Is(unicode.Cf, first) {
			r.found(Entry{Line: i + 1, Err: fmt.Errorf("the line starts with %U, which cron doesn't take for a space: remove it, or write a plain space", first)})
			continue
		}
		if line == "" || isComment(line) || r.template != nil && (timeIsBlank(line) || !jobStart.MatchString(line)) {
			continue
		}
		var e Entry
		if m := variable.FindStringSubmatch(line); m != nil {
			e, zone = r.crontabVariable(m[1], strings.TrimRight(m[2], " \t"), zone)
		} else {
			e = r.crontabJob(line, zone, kind == systemCrontab)
		}
		if i == len(r.lines)-1 && !r.busyBox {
			e.Warnings = append(e.Warnings, "the last line has no line end, so Debian's cron refuses the whole file: add one")
		}
		if e.IsSchedule || e.Err != nil || len(e.Warnings)+len(e.Notes) > 0 {
			e.Line = i + 1
			r.found(e)
		}
	}
	return r.template
}

// checkBytes reports what PlainText has taken out, which cron doesn't.
func (r *file) checkBytes() {
	if bytes.HasPrefix(r.raw, []byte("\ufeff")) {
		r.found(Entry{Line: 1, Err: errors.New("the file starts with a byte order mark, which cron takes for a bad minute: save it as UTF-8 without one")})
	}
	for i, line := range strings.Split(strings.TrimPrefix(string(r.raw), "\ufeff"), "\n") {
		// A comment may end in one, but one inside it hides the lines that follow.
		if at := strings.IndexByte(line, '\r'); at >= 0 && (!isComment(line) || at < len(line)-1) {
			r.found(Entry{Line: i + 1, Err: errors.New("the file has CRLF or CR line ends, and cron takes the CR for a part of the line: save it with LF line ends")})
			return
		}
	}
}

var (
	expansion = regexp.MustCompile(`\$(\{?[A-Z_]|\()`)
	// valueComment matches a value without quotes that has a comment after it.
	valueComment = regexp.MustCompile(`^(#\s|[^"'].*\s#)`)
	// wellQuoted matches a value that starts with no quote, or ends where its quote does.
	wellQuoted = regexp.MustCompile(`^($|[^"']|"[^"]*"$|'[^']*'$)`)
)

// crontabVariable also returns the zone for the lines below. No message shows a value
// other than a zone, as it may be a secret.
func (r *file) crontabVariable(name, value string, zone *time.Location) (Entry, *time.Location) {
	e := Entry{Text: name}
	if !wellQuoted.MatchString(value) && !r.busyBox {
		e.Err = fmt.Errorf("the value of %s starts with a quote and doesn't end where that is closed, so Debian's cron refuses the whole file: "+
			"put the whole value in the quotes, and any comment on a line of its own", name)
		return e, zone
	}
	if value == "" {
		e.Notes = append(e.Notes, fmt.Sprintf(`Debian 12's cron refuses a variable with no value, though Debian 13, cronie and BusyBox take it: %s="" suits them all`, name))
	}
	if expansion.MatchString(value) {
		e.Warnings = append(e.Warnings, fmt.Sprintf("cron expands nothing in the value of %s, so the $ and what follows it stay as they are: write the value out", name))
	}
	if valueComment.MatchString(value) {
		e.Warnings = append(e.Warnings, fmt.Sprintf("to cron, the comment is a part of the value of %s: put it on a line of its own", name))
	}
	if name != "CRON_TZ" {
		return e, zone
	}
	e.Text = name + "=" + value
	value, _, _ = strings.Cut(value, "#")
	value = strings.Trim(value, " \t\"'")
	if value == "" {
		return e, nil
	}
	named, err := exactZone(name, value)
	if err != nil {
		e.Err = err
		return e, zone
	}
	e.Notes = append(e.Notes, "cronie obeys CRON_TZ, and so does this check, but Debian's cron doesn't: it goes by the machine's zone")
	return e, named
}

// longestCommand is Debian's limit, in bytes.
const longestCommand = 998

var (
	// sixthField matches a command that is more likely the end of a longer expression.
	sixthField = regexp.MustCompile(`^(\*|(\?|\d[\d,/-]*)(\s|$))`)
	escaped    = regexp.MustCompile(`\\.`)
	// shellComment matches a command up to its comment, outside quotes.
	shellComment = regexp.MustCompile(`^((?:[^'"]|'[^']*'|"[^"]*")*?)\s#`)
)

// crontabJob reads a line in the zone of a CRON_TZ above it, if that isn't nil.
func (r *file) crontabJob(line string, zone *time.Location, hasUser bool) Entry {
	m := job.FindStringSubmatch(line)
	e, command := Entry{Text: m[1], IsSchedule: m[1] != "@reboot"}, m[2]
	opts := []cron.Option{cron.WithDialect(cron.Crontab), cron.WithLocation(r.Zone)}
	if zone != nil { // cronie makes up only for the clock changes of the machine's zone (find_jobs in its cron.c)
		opts = append(opts, cron.WithLocation(zone), cron.WithGap(cron.GapSkip), cron.WithFold(cron.FoldBoth))
	}
	switch {
	case !e.IsSchedule:
	case sixthField.MatchString(command):
		e.Err = errors.New("the schedule has more than five fields, and a crontab has no seconds or years: write minute, hour, day-of-month, month and day-of-week; " +
			"supercronic takes a year, or seconds and a year, so for it, accept this with # intervalok:ignore")
	case strings.Contains(strings.Fields(line)[0], "="): // our prefixes are no part of a crontab
		e.Err = errors.New("a line must start with a minute, a descriptor such as @daily, or a variable's name")
	default:
		e.Cron, e.Err = cron.Parse(e.Text, opts...)
	}
	if e.Err == nil && hasUser {
		command, e.Err = afterUser(command)
	}
	if e.Err == nil && len(command) > longestCommand && !r.busyBox {
		e.Err = fmt.Errorf("the command has %d bytes, and Debian's cron refuses the whole file for one over %d: put it in a script", len(command), longestCommand)
	}
	command = escaped.ReplaceAllString(command, "")
	if m := shellComment.FindStringSubmatch(command); m != nil {
		command = m[1]
	}
	if strings.Contains(command, "%") && r.template == nil && !r.busyBox {
		e.Warnings = []string{`Debian's cron and cronie end the command at an unescaped %, and send it the rest as input: for them, write \%; ` +
			"BusyBox and supercronic need the % as it is, so for them, accept this with # intervalok:ignore"}
	}
	return e
}

var (
	userName = regexp.MustCompile(`^\w[\w.@:-]*\$?$`)
	// Only the machine knows its users. But none is called by the name of a common command,
	// and no command starts with an operator or an option, except for cronie's -n.
	commonCommand = regexp.MustCompile(`^(cd|echo|printf|test|exec|env|(ba)?sh|find|rm|cp|mv|touch|date|sleep|curl|wget|flock|nice|ionice|timeout|sudo|su|` +
		`run-parts|systemctl|logrotate|php[\d.]*|python[\d.]*|perl|.*\.(sh|py|php))$`)
	noCommandStart = regexp.MustCompile(`^(&&|\||-[^n]|-n\S|\d?>+\s*/dev/null(\s+2>&1)?\s*$)`)
)

// afterUser returns the command of a line in a system crontab, given what follows its time.
func afterUser(rest string) (command string, _ error) {
	user := rest
	if i := strings.IndexAny(rest, " \t"); i >= 0 {
		user, command = rest[:i], strings.TrimLeft(rest[i:], " \t")
	}
	switch at := blank.FindStringIndex(user); {
	case at != nil && at[0] == 0 && command != "" && !strings.Contains(user, "/"):
	case user != "" && (!userName.MatchString(user) || commonCommand.MatchString(user) || noCommandStart.MatchString(command)):
		return rest, fmt.Errorf("in this file a user must follow the time, and cron drops the whole file as %.40q is none: put one, such as root, before the command", user)
	case strings.TrimSpace(command) == "" || isComment(command):
		return rest, errors.New("the line has no command: in this file, the time is followed by a user and then the command")
	}
	return command, nil
}
