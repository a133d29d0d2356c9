package window

import (
	"iter"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/internal/civil"
	"github.com/intervalok/intervalok/internal/facet"
	"github.com/intervalok/intervalok/internal/span"
	"github.com/intervalok/intervalok/internal/zone"
)

// RollForward returns s with each occurrence that is inside closed moved to the
// first later day on which its time of day is outside: "the 25th, or the next
// working day". It looks at most 366 days, and else drops the occurrence.
// Occurrences that land together are one.
//
// Days and times are those of loc, or with nil those of the reference, in the
// years 1 to 9999. On the new day, a time in a gap takes the offset from before
// the gap, and one in a fold is on the first pass.
func RollForward(s intervalok.Series, closed Set, loc *time.Location) intervalok.Series {
	return roll{s, closed, loc, facet.Forward}
}

// RollBack is [RollForward] to the last earlier day: "the 25th, or the working
// day before".
func RollBack(s intervalok.Series, closed Set, loc *time.Location) intervalok.Series {
	return roll{s, closed, loc, facet.Backward}
}

const longestRoll = 366 // days

// A roll works from where occurrences land, as they don't land in order. On a
// Monday morning after a closed weekend, the result is the union of the series
// itself, the series a day earlier and the series two days earlier. So time is
// cut into pieces, in each of which the result is such a union.
type roll struct {
	series intervalok.Series
	closed Set
	loc    *time.Location
	way    facet.Direction
}

// A piece is the instants less than length beyond start. An instant in it
// occurs if the series does at that instant plus one of the shifts.
type piece struct {
	start  time.Time
	dir    facet.Direction
	length time.Duration
	shifts []time.Duration
	viaGap int // how many of them, at the end, lead to a time in a gap that lands here
}

// pieces yields those from t on, but for the stretches that no occurrence is near.
func (r roll) pieces(t time.Time, dir facet.Direction) iter.Seq[*piece] {
	// Occurrences come to an instant from one side only.
	behind, ahead := (longestRoll+2)*24*time.Hour, time.Duration(0)
	if r.way != dir {
		behind, ahead = ahead, behind
	}
	return func(yield func(*piece) bool) {
		p, walk := piece{dir: dir}, walker{set: r.closed, dir: dir}
		source := dir.Move(t, -behind-1) // the first occurrence that may land at or beyond t, once it is known
		for {
			if dir.Between(source, t) > behind {
				var ok bool
				if source, ok = nearest(r.series, dir.Move(t, -behind-1), dir); !ok {
					return
				}
				if earliest := dir.Move(source, -ahead); dir.Between(t, earliest) > 0 {
					t = earliest
				}
			}
			if r.cut(&p, t, &walk); p.length == intervalok.Never || !yield(&p) {
				return
			}
			t = dir.Move(t, p.length)
		}
	}
}

func nearest(s intervalok.Series, ref time.Time, dir facet.Direction) (time.Time, bool) {
	if dir == facet.Backward {
		return intervalok.Prev(s, ref)
	}
	return intervalok.Next(s, ref)
}

// cut makes p the piece that starts at t.
func (r roll) cut(p *piece, t time.Time, walk *walker) {
	var closed bool
	p.start, p.shifts, p.viaGap = t, p.shifts[:0], 0
	if p.length, closed = outOfRange(t, p.dir); closed {
		return
	}
	if closed, p.length = walk.stretch(t); closed {
		return
	}
	p.shifts = append(p.shifts, 0)
	loc, unix := zone.For(r.loc, t), t.Unix()
	period := zone.At(loc, unix, new(zone.Period))
	p.keepIn(0, period.Start, period.End)
	if p.read(loc, unix+period.Offset).First == unix { // nothing lands on a second pass
		r.trace(p, loc, unix+period.Offset)
	}
	if unix < period.ShiftEnd { // a time in the gap lands here too
		p.keepIn(0, period.Start, period.ShiftEnd)
		direct := len(p.shifts)
		r.trace(p, loc, unix+period.ShiftOffset)
		p.viaGap = len(p.shifts) - direct
	} else {
		p.keepIn(0, period.ShiftEnd, period.End)
	}
}

// trace adds the shifts to the same time of day on the closed days that lead to wall.
func (r roll) trace(p *piece, loc *time.Location, wall int64) {
	isClosed := func(unix int64, exists bool) bool {
		shift := time.Duration(unix-p.start.Unix()) * time.Second
		closed, length := r.closed.stretch(p.start.Add(shift), p.dir)
		if p.length = min(p.length, length); closed && exists {
			p.shifts = append(p.shifts, shift)
		}
		return closed
	}
	for range longestRoll {
		wall -= int64(r.way) * civil.SecondsPerDay
		reading := p.read(loc, wall)
		if reading.Passes == 2 {
			isClosed(reading.Second, true)
		}
		if !isClosed(reading.First, reading.Passes > 0) {
			return
		}
	}
}

// read returns when the clocks show wall, and ends the piece where that would change.
func (p *piece) read(loc *time.Location, wall int64) zone.Reading {
	r := zone.Read(loc, wall)
	p.keepIn(wall-p.start.Unix(), r.From, r.To)
	return r
}

// keepIn shortens the piece so that, moved by some seconds, it lies in [from, to).
func (p *piece) keepIn(moved, from, to int64) {
	p.length = min(p.length, lengthIn(p.start, p.dir, from-moved, to-moved))
}

func (r roll) UntilNext(ref time.Time) time.Duration {
	return r.Nearest(ref, facet.Forward, intervalok.Never)
}

func (r roll) SincePrev(ref time.Time) time.Duration {
	return r.Nearest(ref, facet.Backward, intervalok.Never)
}

func (r roll) Nearest(ref time.Time, dir facet.Direction, within time.Duration) time.Duration {
	d, _ := r.search(ref, dir, within, maxEdges)
	return d
}

func (r roll) search(ref time.Time, dir facet.Direction, within time.Duration, limit int) (_ time.Duration, edges int) {
	ref = ref.Round(0)
	for p := range r.pieces(dir.Move(ref, 1), dir) {
		if edges += 1 + len(p.shifts); edges > limit || dir.Between(ref, p.start) > within {
			break
		}
		from, d := dir.Move(p.start, -1), intervalok.Never
		for _, shift := range p.shifts {
			d = min(d, facet.Nearest(r.series, from.Add(shift), dir, p.length))
		}
		if d <= p.length {
			return dir.Between(ref, dir.Move(from, d)), edges
		}
	}
	return intervalok.Never, edges
}

func (r roll) Count(from, to time.Time) (n int) {
	edges := 0
	for p := range r.pieces(from.Add(1), facet.Forward) {
		if edges += 1 + len(p.shifts); edges > maxEdges || p.start.After(to) {
			break
		}
		sources := make([]intervalok.Series, len(p.shifts))
		for i, shift := range p.shifts {
			sources[i] = intervalok.Offset(r.series, -shift)
		}
		if landed := intervalok.Count(intervalok.Earliest(sources...), p.start.Add(-1), lastOf(p.start, p.length, to)); landed > 0 {
			n, edges = span.AddCounts(n, landed), 0
		}
	}
	return n
}

func (r roll) Rebuild(replace func(facet.Series) facet.Series) facet.Series {
	r.series = replace(r.series)
	return r
}
