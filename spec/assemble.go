package spec

import (
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/internal/expression"
	"github.com/intervalok/intervalok/internal/roll"
	"github.com/intervalok/intervalok/internal/seek"
	"github.com/intervalok/intervalok/window"
)

// A built spec is one that has been read. It is the seek.Searcher of a Schedule.
type built struct {
	seek.Searcher
	stages []seek.Stage

	spec           Spec
	loc            *time.Location
	at             []expression.Schedule
	offsetDays     int
	offset         time.Duration
	except, during windows
	roll           int // as for window.Roll
	start, end     time.Time

	expressions []placed // all of them
}

type placed struct {
	place
	expression.Schedule
	text string
}

var _ seek.Native = (*Schedule)(nil)

// assemble applies the parts of the spec, in their order, to the union of its expressions.
func (b *built) assemble() {
	add := func(delay time.Duration, apply func(intervalok.Series) intervalok.Series) {
		b.stages = append(b.stages, seek.Stage{Delay: delay, Apply: func(s seek.Searcher) seek.Searcher {
			return seek.Of(apply(seek.Publish[intervalok.Series](s)))
		}})
	}
	if b.offsetDays != 0 {
		b.stages = append(b.stages, seek.Stage{Delay: time.Duration(b.offsetDays) * 24 * time.Hour, Apply: func(s seek.Searcher) seek.Searcher {
			return roll.ByDays(s, int64(b.offsetDays), b.loc)
		}})
	}
	if b.offset != 0 {
		add(b.offset, func(s intervalok.Series) intervalok.Series { return intervalok.Offset(s, b.offset) })
	}
	switch {
	case b.rolls():
		add(0, func(s intervalok.Series) intervalok.Series { return window.Roll(s, b.roll, b.except.set, b.loc) })
	case b.except.each != nil:
		add(0, func(s intervalok.Series) intervalok.Series { return window.Except(s, b.except.set) })
	}
	if b.during.given {
		add(0, func(s intervalok.Series) intervalok.Series { return window.During(s, b.during.set) })
	}
	if !b.start.IsZero() || !b.end.IsZero() {
		add(0, func(s intervalok.Series) intervalok.Series { return intervalok.Between(s, b.start, b.end) })
	}

	members, _ := b.Stages()
	b.Searcher = seek.Union(members...)
	for _, stage := range b.stages {
		b.Searcher = stage.Apply(b.Searcher)
	}
}

// rolls reports whether the roll can move anything.
func (b *built) rolls() bool {
	return b.roll != 0 && (b.except.each != nil || b.roll > 1 || b.roll < -1)
}

// Stages returns the expressions, and what is then done to their union.
func (b *built) Stages() ([]seek.Searcher, []seek.Stage) {
	expressions := make([]seek.Searcher, len(b.at))
	for i, e := range b.at {
		expressions[i] = seek.Own(e)
	}
	return expressions, b.stages
}
