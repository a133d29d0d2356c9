package spec

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/internal/expression"
	"github.com/intervalok/intervalok/internal/search"
	"github.com/intervalok/intervalok/internal/span"
	"github.com/intervalok/intervalok/internal/timetext"
	"github.com/intervalok/intervalok/internal/tzname"
)

const (
	maxExpressions = 1000
	maxDates       = 100_000
)

// Build checks the spec and returns its schedule, which later changes to the
// spec don't affect. An error names its place, as in except[1].dates[0], and
// holds any *cron.ParseError or *rrule.ParseError.
func (s Spec) Build() (*Schedule, error) {
	if err := s.checkSize(); err != nil {
		return nil, err
	}
	b := builder{Schedule: new(Schedule)}
	for _, step := range []func(Spec) error{b.readOptions, b.readAt, b.readOffset, b.readWindows, b.readBounds} {
		if err := step(s); err != nil {
			return nil, err
		}
	}
	b.series = b.at[0]
	if len(b.at) > 1 {
		members := make([]intervalok.Series, len(b.at))
		for i, e := range b.at {
			members[i] = e
		}
		b.series = intervalok.Earliest(members...)
	}
	if b.offset != 0 {
		b.series = intervalok.Offset(b.series, b.offset)
	}
	b.series = b.avoid(b.series)
	b.rolled, _ = b.series.(search.Roll)
	b.series = b.confine(b.series)
	return b.Schedule, nil
}

func (s Spec) checkSize() error {
	expressions, dates := len(s.At), 0
	if expressions > maxExpressions {
		return place("at").fault(errTooManyExpressions)
	}
	for _, list := range []struct {
		place
		windows []Window
	}{{"except", s.Except}, {"during", s.During}} {
		for i, w := range list.windows {
			expressions += min(len(w.From), 1) + min(len(w.To), 1) + min(len(w.Days), 1)
			switch dates += len(w.Dates); {
			case expressions > maxExpressions:
				return list.index(i).fault(errTooManyExpressions)
			case dates > maxDates:
				return list.index(i).key("dates").fault(errors.New("too many dates: the limit for a spec is 100,000"))
			}
		}
	}
	return nil
}

var errTooManyExpressions = errors.New("too many expressions: the limit for a spec is 1,000")

// A builder fills in a Schedule.
type builder struct {
	*Schedule
	reading expression.Options
}

func (b *builder) readOptions(s Spec) (err error) {
	b.loc, b.reading.HashKey = time.UTC, s.HashKey
	if name := strings.TrimSpace(s.Zone); name != "" {
		if b.loc, err = tzname.Load(name); err != nil {
			return place("zone").badValue(s.Zone, err)
		}
	}
	if b.reading.Zone = b.loc; b.loc == time.Local {
		return place("zone").badValue(s.Zone, errors.New("differs from machine to machine: name one, such as Europe/Berlin"))
	}
	if strings.TrimSpace(s.Dialect) != "" {
		if err := b.reading.Dialect.UnmarshalText([]byte(s.Dialect)); err != nil {
			return place("dialect").fault(err)
		}
	}
	return nil
}

func (b *builder) parse(at place, text string) (expression.Schedule, error) {
	e, err := b.reading.Parse(text)
	if err != nil {
		return nil, at.fault(err)
	}
	b.expressions = append(b.expressions, placed{at, e, text})
	return e, nil
}

func (b *builder) readAt(s Spec) error {
	if len(s.At) == 0 {
		return place("at").fault(errors.New(`is missing: must be a list of cron expressions or rules, such as ["0 9 * * MON-FRI"]`))
	}
	for i, text := range s.At {
		e, err := b.parse(place("at").index(i), text)
		if err != nil {
			return err
		}
		b.at = append(b.at, e)
	}
	return nil
}

func (b *builder) readOffset(s Spec) (err error) {
	if strings.TrimSpace(s.Offset) == "" {
		return nil
	}
	if b.offset, err = span.Parse(s.Offset); err != nil {
		return place("offset").badValue(s.Offset, err)
	}
	return nil
}

func (b *builder) readWindows(s Spec) (err error) {
	if b.except, err = b.windows("except", s.Except); err != nil {
		return err
	}
	if b.roll = strings.ToLower(strings.TrimSpace(s.Roll)); b.roll != "" && b.roll != forward && b.roll != back {
		return place("roll").badValue(s.Roll, errors.New(`must be "forward" or "back"`))
	}
	b.during, err = b.windows("during", s.During)
	return err
}

func (b *builder) readBounds(s Spec) (err error) {
	if strings.TrimSpace(s.Start) != "" {
		if b.start, _, err = timetext.Parse(s.Start, b.loc); err != nil {
			return place("start").badValue(s.Start, err)
		}
	}
	if strings.TrimSpace(s.End) == "" {
		return nil
	}
	if _, b.end, err = timetext.Parse(s.End, b.loc); err != nil {
		return place("end").badValue(s.End, err)
	}
	if !b.end.After(b.start) {
		return place("end").badValue(s.End, fmt.Errorf("must come after the start, %s", b.start.Format(time.RFC3339)))
	}
	return nil
}
