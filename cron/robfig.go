package cron

import (
	"cmp"
	"time"

	robfig "github.com/robfig/cron/v3"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/internal/localtime/civil"
	"github.com/intervalok/intervalok/internal/seek"
)

// A Parser is a ScheduleParser for robfig/cron's WithParser option, so that
// its runner keeps this package's times. The zero value reads [Standard].
type Parser struct{ opts []Option }

// NewParser returns a Parser that applies opts to every expression.
func NewParser(opts ...Option) Parser { return Parser{append([]Option(nil), opts...)} }

// Parse is this package's [Parse]. The result is a [*Schedule].
func (p Parser) Parse(expr string) (robfig.Schedule, error) {
	s, err := Parse(expr, p.opts...)
	if err != nil {
		return nil, err
	}
	return s, nil
}

// FromSchedule returns a robfig/cron schedule as a series.
//
// One that robfig parsed from fields goes through this package's search, under
// the rules of the [Kubernetes] dialect. A constant delay counts from the Unix
// epoch: counted from the reference, it would never come due when polled. For
// any other, SincePrev is a search over Next, of at most 130 calls, which looks
// back 292 years.
func FromSchedule(s robfig.Schedule) intervalok.Series {
	if series, ok := s.(intervalok.Series); ok {
		return series
	}
	own := new(Schedule)
	own.clockRules = kubernetes.fixed
	if s == nil || own.adopt(s, nil) {
		// The rest of a Schedule is hidden, or encoding this one would write "@never".
		return seek.Publish[intervalok.Series](seek.Own(own))
	}
	return forwardOnly(s.Next)
}

// adopt takes over the meaning of r, if it is one of robfig's own types.
func (s *Schedule) adopt(r robfig.Schedule, anchor *time.Time) bool {
	switch r := r.(type) {
	case *robfig.SpecSchedule:
		const star = 1 << 63 // robfig's mark on a field that holds * or ?
		s.cal = civil.Calendar{
			Second: r.Second & civil.AllSixty, Minute: r.Minute & civil.AllSixty, Hour: r.Hour & civil.AllHours,
			Days: civil.Days{
				Day:     uint32(r.Dom >> 1 & civil.AllDays),
				Month:   uint16(r.Month >> 1 & civil.AllMonths),
				Weekday: uint8(r.Dow & civil.AllWeekdays),
				Either:  (r.Dom|r.Dow)&star == 0,
			},
		}
		s.cal.Prepare()
		if r.Location != time.Local { // which, to robfig, means the reference's zone
			s.loc = r.Location
		}
	case robfig.ConstantDelaySchedule:
		s.every = newInterval(cmp.Or(max(r.Delay, 0), time.Second), anchor)
	case *robfig.ConstantDelaySchedule:
		return s.adopt(*r, anchor)
	default:
		return false
	}
	return true
}
