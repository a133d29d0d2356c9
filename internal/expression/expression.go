// Package expression reads text that may be a cron expression or a recurrence
// rule, for the places that take either.
package expression

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/internal/search"
	"github.com/intervalok/intervalok/rrule"
)

// A Schedule is what cron schedules and rules have in common.
type Schedule interface {
	intervalok.Series
	Describe() string
	Location() *time.Location
	String() string
}

// Options say how text is read. A rule goes by the zone alone.
type Options struct {
	Zone    *time.Location
	Dialect cron.Dialect
	HashKey string
}

// ruleWord finds what only a rule has, outside a comment.
var ruleWord = regexp.MustCompile(`(?im)^[^#\n]*\b((FREQ|INTERVAL|BYDAY)\s*=|DTSTART|RRULE|RDATE|EXDATE|BEGIN:)`)

// Parse reads text as whichever of the two it looks like.
func (o Options) Parse(text string) (Schedule, error) {
	if strings.ContainsAny(text, "=:") && ruleWord.MatchString(text) {
		return rrule.Parse(text, rrule.WithLocation(o.Zone))
	}
	return cron.Parse(text, cron.WithLocation(o.Zone), cron.WithDialect(o.Dialect), cron.WithHashKey(o.HashKey))
}

// Warnings returns what is legal but probably unintended about s.
func Warnings(s Schedule) (warnings []string) {
	if c, ok := s.(*cron.Schedule); ok {
		return messages(c.Warnings())
	}
	if s.UntilNext(time.Unix(search.FirstInstant, 0).UTC()) == intervalok.Never {
		return []string{"the rule never fires: no date and time matches all of its parts"}
	}
	return nil
}

// Notes returns advice on s, which was read from text. It passes over a zone
// that does nothing, if that was meant for all expressions alike.
func Notes(s Schedule, text string) []string {
	c, ok := s.(*cron.Schedule)
	if !ok {
		return nil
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
