package spec

import (
	"strings"
	"time"

	"github.com/intervalok/intervalok/internal/english"
	"github.com/intervalok/intervalok/internal/expression"
	"github.com/intervalok/intervalok/internal/facet"
	"github.com/intervalok/intervalok/internal/zone"
)

// Describe says in English when the schedule fires, as in "At 09:00 on Monday
// through Friday, except on 12 listed dates (America/New_York)". The wording may
// change between releases.
func (s *Schedule) Describe() string {
	if s = s.built(); s == never {
		return "Never"
	}
	var at []string
	for _, e := range s.at {
		whole, _ := s.phrases(e)
		at = append(at, whole)
	}
	parts := []string{strings.Join(at, ", and ")}
	switch {
	case s.offset > 0:
		parts = append(parts, "delayed by "+english.Duration(s.offset))
	case s.offset < 0:
		parts = append(parts, "brought forward by "+english.Duration(s.offset.Abs()))
	}
	if s.except.phrases != nil {
		parts = append(parts, "except "+strings.Join(s.except.phrases, ", and "))
		if side, rolls := map[string]string{forward: "later", back: "earlier"}[s.roll]; rolls {
			parts = append(parts, "when it moves to the nearest "+side+" day that is free")
		}
	}
	if s.during.phrases != nil {
		parts = append(parts, "only "+strings.Join(s.during.phrases, ", or "))
	}
	if bounds := s.describeBounds(); bounds != "" {
		parts = append(parts, bounds)
	}
	return english.Sentence(strings.Join(parts, ", ")) + english.InZone(s.loc)
}

func (s *Schedule) describeBounds() string {
	startsDay := func(t time.Time) bool {
		start, _ := zone.Day(s.loc, t.Unix())
		return t.Equal(time.Unix(start, 0))
	}
	var from, until string
	switch {
	case s.start.IsZero():
	case startsDay(s.start):
		from = "from " + english.Date(s.start)
	default:
		from = "from " + english.DateTime(s.start)
	}
	switch {
	case s.end.IsZero():
	case startsDay(s.end):
		until = " until the end of " + english.Date(s.end.Add(-1))
	default:
		until = " until " + english.DateTime(s.end)
	}
	return strings.TrimSpace(from + until)
}

// phrases describes an expression and its days, with its zone if that isn't the spec's.
func (s *Schedule) phrases(e expression.Schedule) (whole, days string) {
	described, _ := facet.Descriptions.Of(e)
	whole, days = described.Phrases()
	if e.Location().String() == s.loc.String() {
		return whole, days
	}
	return whole + english.InZone(e.Location()), days + english.InZone(e.Location())
}
