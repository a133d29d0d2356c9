package schedulefile

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/intervalok/intervalok/cron"
)

var (
	variable = regexp.MustCompile(`^([A-Za-z_][^\s=]*|"[^"=]*"|'[^'=]*')[ \t]*=[ \t]*(.*)$`)
	// job splits a line into a descriptor or up to five fields, and the rest. Whether
	// that starts with a user makes no difference.
	job      = regexp.MustCompile(`^(@every[ \t]+[^ \t]+|@[^ \t]*|[^ \t]+(?:[ \t]+[^ \t]+){0,4})[ \t]*(.*)$`)
	jobStart = regexp.MustCompile(`^(@\w+(\s|$)|[\d*][\d*,/-]*\s+[\d*])`)
	// sixthField matches a command that is more likely the end of a longer expression.
	sixthField = regexp.MustCompile(`^(\*|(\?|\d[\d,/-]*)(\s|$))`)
	escaped    = regexp.MustCompile(`\\.`)
	// shellComment matches a command up to its comment, outside quotes.
	shellComment = regexp.MustCompile(`^((?:[^'"]|'[^']*'|"[^"]*")*?)\s#`)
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

func (r *file) readCrontab() {
	zone := r.Zone
	for i, line := range r.lines {
		line = strings.Trim(line, " \t")
		if strings.TrimSpace(line) == "" || isComment(line) {
			continue
		}
		var e Entry
		if m := variable.FindStringSubmatch(line); m != nil {
			e, zone = r.crontabVariable(m[1], m[2], zone)
		} else {
			e = crontabJob(line, zone)
		}
		if i == len(r.lines)-1 {
			e.Warnings = append(e.Warnings, "the last line has no line end, so Debian's cron refuses the whole file: add one")
		}
		if e.IsSchedule || e.Err != nil || len(e.Warnings)+len(e.Notes) > 0 {
			e.Line = i + 1
			r.found(e)
		}
	}
}

// crontabVariable also returns the zone for the lines below.
func (r *file) crontabVariable(name, value string, zone *time.Location) (Entry, *time.Location) {
	e := Entry{Text: name + "=" + value}
	if value == "" {
		e.Err = fmt.Errorf(`Debian's cron refuses a variable with no value: write %s=""`, name) //nolint:staticcheck // It starts with a name.
	}
	if name != "CRON_TZ" || e.Err != nil {
		e.Text = name // its value may be a secret
		return e, zone
	}
	value, _, _ = strings.Cut(value, "#")
	value = strings.Trim(value, " \t\"'")
	if value == "" {
		return e, r.Zone
	}
	named, err := exactZone(name, value)
	if err != nil {
		e.Err = err
		return e, zone
	}
	e.Notes = []string{"cronie obeys CRON_TZ, and so does this check, but Debian's cron doesn't: it goes by the machine's zone"}
	return e, named
}

func crontabJob(line string, zone *time.Location) Entry {
	m := job.FindStringSubmatch(line)
	e, command := Entry{Text: m[1], IsSchedule: m[1] != "@reboot"}, m[2]
	switch {
	case !e.IsSchedule:
	case sixthField.MatchString(command):
		e.Err = errors.New("the schedule has more than five fields, and a crontab has no seconds or years: write minute, hour, day-of-month, month and day-of-week")
	case strings.Contains(strings.Fields(line)[0], "="): // our prefixes are no part of a crontab
		e.Err = errors.New("a line must start with a minute, a descriptor such as @daily, or a variable's name")
	default:
		e.Cron, e.Err = cron.Parse(e.Text, cron.WithDialect(cron.Crontab), cron.WithLocation(zone))
	}
	command = escaped.ReplaceAllString(command, "")
	if m := shellComment.FindStringSubmatch(command); m != nil {
		command = m[1]
	}
	if strings.Contains(command, "%") {
		e.Warnings = []string{`cron ends the command at an unescaped %, and sends it the rest as input: write \%`}
	}
	return e
}
