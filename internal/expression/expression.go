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
	"github.com/intervalok/intervalok/internal/english"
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
}

// ruleWord finds what only a rule has, in upper case.
var ruleWord = regexp.MustCompile(`\b((FREQ|INTERVAL|BYDAY)\s*=|DTSTART|RRULE|EXRULE|RDATE|EXDATE|BEGIN:)`)

// IsRule reports whether text has a word of a rule, outside a comment.
func IsRule(text string) bool {
	if !strings.ContainsAny(text, "=:") {
		return false
	}
	// Nothing as long as this is cron, so the rest of it can't change the answer.
	const enough = 8 << 10
	text = strings.TrimSpace(text)
	var kept strings.Builder
	for line := range strings.Lines(strings.ToUpper(text[:min(len(text), enough)])) {
		line, _, _ = strings.Cut(line, "#")
		kept.WriteString(line + "\n")
	}
	upper := kept.String()
	mayBe := slices.ContainsFunc([]string{"FREQ", "INTERVAL", "BYDAY", "DTSTART", "RULE", "DATE", "BEGIN"}, func(word string) bool {
		return strings.Contains(upper, word) // which is a hundred times quicker than the pattern
	})
	return len(text) > enough && mayBe || mayBe && ruleWord.MatchString(upper)
}

// Parse reads text as whichever of the two it looks like.
func (o Options) Parse(text string) (Schedule, error) {
	return o.ParseAmong(text, new(int))
}

// ParseAmong is Parse for one of several texts that share one [seek.MaxLoad]. It
// adds the cost of reading a rule to *load.
func (o Options) ParseAmong(text string, load *int) (Schedule, error) {
	if !IsRule(text) {
		return cron.Parse(text, cron.WithLocation(o.Zone), cron.WithDialect(o.Dialect), cron.WithHashKey(o.HashKey))
	}
	rule, err := seek.Own(new(rrule.Rule)).(seek.RuleReader).ReadRule(text, o.Zone, load)
	if err != nil {
		return nil, err
	}
	return rule.(Schedule), nil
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
