// Package expression reads text that may be a cron expression or a recurrence
// rule, for the places that take either.
package expression

import (
	"slices"
	"strings"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/internal/english"
	"github.com/intervalok/intervalok/internal/ruletext"
	"github.com/intervalok/intervalok/internal/seek"
	"github.com/intervalok/intervalok/rrule"
)

// A Schedule is what cron schedules and rules have in common.
type Schedule interface {
	intervalok.Series
	seek.Native
	Describe() string
	Location() *time.Location
	String() string
}

// Options say how text is read. A rule goes by the zone alone.
type Options struct {
	Zone    *time.Location
	Dialect cron.Dialect
	HashKey string
	Stored  bool // the text may have been stored, so what cron.Parse refuses as a misreading is only a warning
}

// Parse reads text as whichever of the two it looks like.
func (o Options) Parse(text string) (Schedule, error) { return o.Reader().Parse(text) }

// A Reader reads many texts, which share the work on a hash key and one limit on the cost of rules.
type Reader struct {
	Load int // see [ruletext.MaxLoad]

	zone *time.Location
	cron []cron.Option
}

// Reader returns a new Reader.
func (o Options) Reader() *Reader {
	r := &Reader{zone: o.Zone, cron: []cron.Option{cron.WithLocation(o.Zone), cron.WithDialect(o.Dialect), cron.WithHashKey(o.HashKey)}}
	if o.Stored {
		r.cron = append(r.cron, seek.Own(new(cron.Schedule)).(cronSearcher).AsStored())
	}
	return r
}

// Parse reads text as whichever of the two it looks like.
func (r *Reader) Parse(text string) (Schedule, error) {
	if ruletext.Is(text) {
		return rrule.Parse(text, func(o *ruletext.Options) { o.Zone, o.Load = r.zone, &r.Load })
	}
	return cron.Parse(text, r.cron...)
}

// A cronSearcher is the seek.Searcher of a cron schedule, which tells how it was read.
type cronSearcher interface {
	Reading() (dialect cron.Dialect, hashed bool)
	AsStored() cron.Option
}

// CronReading returns the dialect of a cron schedule, and whether it has an H. ok is false for a rule.
func CronReading(s intervalok.Series) (dialect cron.Dialect, hashed, ok bool) {
	c, ok := seek.Own(s).(cronSearcher)
	if ok {
		dialect, hashed = c.Reading()
	}
	return dialect, hashed, ok
}

// Description returns the parts of s's description.
func Description(s Schedule) english.Description {
	return seek.Own(s).(english.Describable).Description()
}

// Warnings returns what is legal but probably unintended about s.
func Warnings(s Schedule) []string {
	if c, ok := s.(*cron.Schedule); ok {
		return messages(c.Warnings())
	}
	return s.(*rrule.Rule).Warnings()
}

// Notes returns advice on s, which was read from text. It passes over a zone
// that does nothing, if that was meant for all expressions alike.
func Notes(s Schedule, text string) []string {
	c, ok := s.(*cron.Schedule)
	if !ok {
		return s.(*rrule.Rule).Notes()
	}
	return messages(slices.DeleteFunc(c.Notes(), func(note cron.Warning) bool {
		return note.Field == "zone" && !strings.Contains(strings.ToUpper(text), "TZ=")
	}))
}

func messages(warnings []cron.Warning) (texts []string) {
	for _, w := range warnings {
		texts = append(texts, w.String())
	}
	return texts
}

// A Remark is a warning or a note about a spec.
type Remark struct {
	Path string // of the value that it is about, as in except[1].days; empty for the spec as a whole
	Text string // with the path before it
}

// Remarked is the seek.Searcher of a spec.
type Remarked interface {
	Warnings() []Remark
	Notes() []Remark
}

// Texts returns those of some remarks.
func Texts(remarks []Remark) (texts []string) {
	for _, r := range remarks {
		texts = append(texts, r.Text)
	}
	return texts
}
