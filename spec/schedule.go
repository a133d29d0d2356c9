package spec

import (
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/internal/expression"
	"github.com/intervalok/intervalok/internal/facet"
	"github.com/intervalok/intervalok/internal/search"
	"github.com/intervalok/intervalok/window"
)

// The values of a spec's Roll.
const (
	forward = "forward"
	back    = "back"
)

// A Schedule is a built [Spec], and an intervalok.Series. It is immutable and
// safe to share. Store the Spec, and not this. A nil or zero Schedule never fires.
type Schedule struct {
	series intervalok.Series
	rolled search.Roll // the series just after its roll, if it has one

	loc            *time.Location
	at             []expression.Schedule
	offset         time.Duration
	except, during windows
	roll           string
	start, end     time.Time

	expressions []placed // all of them
	warnings    []string // those that aren't about one expression
}

type placed struct {
	place
	expression.Schedule
	text string
}

// avoid keeps a series out of the except windows.
func (s *Schedule) avoid(series intervalok.Series) intervalok.Series {
	switch {
	case s.except.phrases == nil:
		return series
	case s.roll == forward:
		return window.RollForward(series, s.except.set, s.loc)
	case s.roll == back:
		return window.RollBack(series, s.except.set, s.loc)
	default:
		return window.Except(series, s.except.set)
	}
}

// confine keeps a series in the during windows, and between the start and the end.
func (s *Schedule) confine(series intervalok.Series) intervalok.Series {
	if s.during.phrases != nil {
		series = window.During(series, s.during.set)
	}
	if !s.start.IsZero() || !s.end.IsZero() {
		series = intervalok.Between(series, s.start, s.end)
	}
	return series
}

var never = &Schedule{series: intervalok.At(), loc: time.UTC}

func (s *Schedule) built() *Schedule {
	if s == nil || s.series == nil {
		return never
	}
	return s
}

// UntilNext returns the time from ref to the next occurrence, or intervalok.Never.
func (s *Schedule) UntilNext(ref time.Time) time.Duration { return s.built().series.UntilNext(ref) }

// SincePrev returns the time from the previous occurrence to ref, or intervalok.Never.
func (s *Schedule) SincePrev(ref time.Time) time.Duration { return s.built().series.SincePrev(ref) }

// Next returns the first occurrence strictly after t, in t's zone, or the zero
// time if there is none.
func (s *Schedule) Next(t time.Time) time.Time {
	next, _ := intervalok.Next(s.built().series, t)
	return next
}

// Prev returns the last occurrence strictly before t, in t's zone, or the zero
// time if there is none.
func (s *Schedule) Prev(t time.Time) time.Time {
	prev, _ := intervalok.Prev(s.built().series, t)
	return prev
}

// Count returns the number of occurrences in (from, to].
func (s *Schedule) Count(from, to time.Time) int { return intervalok.Count(s.built().series, from, to) }

// Location returns the spec's zone.
func (s *Schedule) Location() *time.Location { return s.built().loc }

// Except returns the spec's except windows. As a schedule.Plan's Blackout, they
// keep retries out too.
func (s *Schedule) Except() window.Set { return s.built().except.set }

// Warnings reports what is legal but probably unintended, each with its place:
// the warnings of its expressions, and a spec that never fires. Finding that out
// may take a second, and longer with dozens of expressions.
func (s *Schedule) Warnings() []string {
	s = s.built()
	warnings := append(s.about(func(e placed) []string { return expression.Warnings(e.Schedule) }), s.warnings...)
	if s.roll != "" && s.except.phrases == nil {
		warnings = append(warnings, "roll: has no effect, as there are no except windows")
	}
	// A filter's search has a limit, so start where schedules are.
	if middle := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC); s.UntilNext(middle) == intervalok.Never && s.SincePrev(middle.Add(1)) == intervalok.Never {
		warnings = append(warnings, "the spec never fires: nothing is left of its expressions")
	}
	return warnings
}

// Notes returns the notes on its cron expressions, each with its place.
func (s *Schedule) Notes() []string {
	return s.built().about(func(e placed) []string { return expression.Notes(e.Schedule, e.text) })
}

func (s *Schedule) about(messages func(placed) []string) (all []string) {
	for _, e := range s.expressions {
		for _, message := range messages(e) {
			all = append(all, string(e.place)+": "+message)
		}
	}
	return all
}

// A view answers the rest of the module's questions about a schedule.
type view struct{ *Schedule }

func init() {
	facet.Register(&facet.Bounds, func(s *Schedule) (facet.Bounded, bool) { return view{s.built()}, true })
	facet.Register(&facet.Patterns, func(s *Schedule) (facet.Patterned, bool) { return facet.Patterns.Of(s.built().series) })
	facet.Register(&search.WallClocks, func(s *Schedule) (search.WallClock, bool) { return view{s}, s.built().followsWallClock() })
}

func (v view) Nearest(ref time.Time, dir facet.Direction, within time.Duration) time.Duration {
	return facet.Nearest(v.series, ref, dir, within)
}
