package rrule

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/intervalok/intervalok/internal/civil"
	"github.com/intervalok/intervalok/internal/tzname"
)

const (
	maxText = 256 << 10
	example = "DTSTART;TZID=Europe/Berlin:20260105T090000 RRULE:FREQ=WEEKLY;INTERVAL=2;BYDAY=MO"
)

type options struct {
	start time.Time
	loc   *time.Location
}

// An Option supplies what the text leaves out. The text takes precedence over it.
type Option func(*options)

// WithStart gives the start, to the second, for text without DTSTART. The rule
// is in t's zone, unless [WithLocation] names another. The zero time is no start.
func WithStart(t time.Time) Option { return func(o *options) { o.start = t } }

// WithLocation gives the zone, for a rule whose DTSTART names none.
func WithLocation(loc *time.Location) Option { return func(o *options) { o.loc = loc } }

// Parse reads a rule, such as "FREQ=MONTHLY;BYDAY=-1FR;BYHOUR=17". It never reads
// the clock. Text over 256 KiB is refused. The error is a [*ParseError].
func Parse(text string, opts ...Option) (*Rule, error) {
	var d draft
	for _, opt := range opts {
		opt(&d.options)
	}
	r, err := d.parse(text)
	if err != nil {
		err.Text = text
		return nil, err
	}
	return r, nil
}

// MustParse is Parse for a rule in the program's source. It panics on an error.
func MustParse(text string, opts ...Option) *Rule {
	r, err := Parse(text, opts...)
	if err != nil {
		panic(err)
	}
	return r
}

// A draft collects the lines, which mean nothing until all have been read.
type draft struct {
	options
	dtstart         *stamp
	recurs          []*recur
	rdates, exdates []stamp
}

func (d *draft) parse(text string) (*Rule, *ParseError) {
	if len(text) > maxText {
		return nil, tooLong(len(text))
	}
	if err := otherKindOfText(strings.TrimSpace(text)); err != nil {
		return nil, err
	}
	for _, line := range splitLines(text) {
		if err := d.read(line); err != nil {
			return nil, err
		}
	}
	if len(d.recurs) == 0 && len(d.rdates) == 0 {
		return nil, fault("RRULE", "", "is missing: write a pattern such as RRULE:FREQ=DAILY")
	}
	return d.rule()
}

func tooLong(size int) *ParseError {
	return fault("", "", fmt.Sprintf("text of %d bytes is too long: the limit is %d (256 KiB)", size, maxText))
}

var cronLike = regexp.MustCompile(`(?i)^((CRON_)?TZ=|DIALECT=|[@*?\d]|H[ (/]|(cron|rate|at) ?\()`)

// otherKindOfText recognises text that is no rule at all.
func otherKindOfText(text string) *ParseError {
	switch first, _ := utf8.DecodeRuneInString(text); {
	case text == "":
		return fault("", "", "empty rule: write one such as "+example)
	case first == '`' || unicode.Is(unicode.Quotation_Mark, first):
		return fault("", text, "remove the quotes around the rule")
	case strings.Contains(text, `\n`) && !strings.Contains(text, "\n"):
		return fault("", `\n`, "separate the lines with real line ends, or with spaces")
	case cronLike.MatchString(text) && !strings.Contains(strings.ToUpper(text), "FREQ"):
		return fault("", text, "this looks like a cron expression, which cron.Parse reads; a rule is like "+example)
	}
	return nil
}

func (d *draft) read(line string) (err *ParseError) {
	name, params, value := cutLine(line)
	switch name {
	case "RRULE":
		if slices.ContainsFunc(params, isSignificant) || params == nil && strings.HasPrefix(strings.ToUpper(line), "RRULE;") {
			return fault(name, line, "must be followed by a colon, as in RRULE:FREQ=DAILY")
		}
		r, err := parseRecur(value)
		d.recurs = append(d.recurs, r)
		return err
	case "DTSTART":
		list, err := readStamps(name, params, value, nil)
		if err != nil {
			return err
		}
		if len(list) > 1 || d.dtstart != nil {
			return fault(name, value, "a rule has only one start")
		}
		d.dtstart = &list[0]
	case "RDATE":
		d.rdates, err = readStamps(name, params, value, d.rdates)
	case "EXDATE":
		d.exdates, err = readStamps(name, params, value, d.exdates)
	case "EXRULE":
		err = fault(name, "", "RFC 5545 dropped it: list the times in EXDATE, or leave them out of the series with window.Except")
	case "BEGIN", "END":
		err = fault(name, value, "this is a whole calendar or event: give only its DTSTART, RRULE, RDATE and EXDATE lines, which an iCalendar library can pick out")
	default:
		err = fault("", line, "unknown line: must be DTSTART, RRULE, RDATE or EXDATE, as in "+example)
	}
	return err
}

// isSignificant reports whether a parameter is more than some vendor's
// extension, which the RFC has us pass over.
func isSignificant(param string) bool {
	return param != "" && !strings.HasPrefix(strings.ToUpper(param), "X-")
}

// readStamps appends the values of a DTSTART, RDATE or EXDATE line to list.
func readStamps(name string, params []string, values string, list []stamp) ([]stamp, *ParseError) {
	var loc *time.Location
	var kind string
	for _, param := range params {
		key, value, _ := strings.Cut(param, "=")
		switch value = strings.Trim(value, `"`); strings.ToUpper(key) {
		case "TZID":
			var err error
			if loc, err = tzname.Load(strings.TrimSpace(value)); err != nil {
				return nil, fault(name, value, "unknown zone: TZID must be a tz database name such as Europe/Berlin, and not a Windows name or a calendar's own")
			}
		case "VALUE":
			if kind = strings.ToUpper(value); kind != "DATE" && kind != "DATE-TIME" && (kind != "PERIOD" || name != "RDATE") {
				return nil, fault(name, param, "VALUE must be DATE or DATE-TIME, or for RDATE also PERIOD")
			}
		default:
			if isSignificant(param) {
				return nil, fault(name, param, "unknown parameter: must be TZID or VALUE, as in "+name+";TZID=Europe/Berlin:20260105T090000")
			}
		}
	}
	for value := range strings.SplitSeq(values, ",") {
		if kind == "PERIOD" {
			value, _, _ = strings.Cut(value, "/") // a series has instants, so only the start matters
		}
		s, err := parseStamp(name, value, loc)
		if err != nil {
			return nil, err
		}
		if kind != "" && s.isDate != (kind == "DATE") {
			return nil, fault(name, value, "doesn't fit VALUE="+kind+": a date is like 20260105, and a time like 20260105T090000")
		}
		if s.isDate && name == "DTSTART" {
			s.loc = loc
		}
		list = append(list, s)
	}
	return list, nil
}

// rule puts the lines and the options together.
func (d *draft) rule() (r *Rule, err *ParseError) {
	r = &Rule{loc: d.loc, start: d.dtstart, recurs: d.recurs}
	switch {
	case r.start != nil:
		r.loc = cmp.Or(r.start.loc, r.loc)
	case !d.start.IsZero():
		r.loc = cmp.Or(r.loc, d.start.Location())
		if r.start = (&stamp{wall: civil.Of(d.start.In(r.loc))}); !inRange(r.start.wall) {
			return nil, fault("DTSTART", d.start.String(), "must be in the years 1 to 9999")
		}
	}
	if r.rdates, err = collect("RDATE", d.rdates, r.loc); err != nil {
		return nil, err
	}
	if r.exdates, err = collect("EXDATE", d.exdates, r.loc); err != nil {
		return nil, err
	}
	for _, rec := range r.recurs {
		if err := rec.checkStart(r.start); err != nil {
			return nil, err
		}
		rec.settleUntil(r.loc)
		if set := rec.compile(r.startWall()); set != nil {
			r.streams = append(r.streams, stream{set, r.loc, rec.until, rec.freq >= daily})
		}
	}
	if walls := sorted(slices.Concat(r.rdates.dates, r.rdates.walls)); len(walls) > 0 {
		r.streams = append(r.streams, stream{set: walls, loc: r.loc, fixed: true})
	}
	if len(r.rdates.instants) > 0 {
		r.streams = append(r.streams, stream{set: r.rdates.instants, loc: time.UTC})
	}
	return r, nil
}

// startWall returns the start. A rule with none is one that starts with year 1.
func (r *Rule) startWall() int64 {
	if r.start == nil {
		return civil.First
	}
	return r.start.wall
}
