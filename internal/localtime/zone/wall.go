package zone

import (
	"time"

	"github.com/intervalok/intervalok/internal/localtime/civil"
)

// For returns the zone that a series goes by: its own or, if that is nil, the reference's.
func For(own *time.Location, ref time.Time) *time.Location {
	if own != nil {
		return own
	}
	return ref.Location()
}

// Or is For, given the reference's zone.
func Or(own, reference *time.Location) *time.Location {
	if own != nil {
		return own
	}
	return reference
}

// A Reading is when a zone's clocks show one civil time.
type Reading struct {
	// Passes is how often they do: 0 in a gap, 2 in a fold, and otherwise 1.
	Passes int
	// First is the first pass. For a time in a gap, it is the instant that the
	// offset from before the gap gives: 02:30 is then at 03:30.
	First int64
	// Second is the second pass, in a fold.
	Second int64
	// Reached is the first instant at which the clocks show that time or a later one.
	Reached int64
	// The civil times [From, To) around it differ from it only by a shift.
	From, To int64
}

// Read returns when loc's clocks show wall.
func Read(loc *time.Location, wall int64) Reading {
	var spare Period
	r := Reading{From: -civil.Forever, To: civil.Forever}
	for t := wall - MaxOffset; t <= wall+MaxOffset; {
		p := At(loc, t, &spare)
		opens, closes := p.Start+p.Offset, p.End+p.Offset
		switch {
		case wall >= opens && wall < closes && r.Passes == 0:
			r.Passes, r.First, r.Reached = 1, wall-p.Offset, wall-p.Offset
		case wall >= opens && wall < closes:
			r.Passes, r.Second = 2, wall-p.Offset
		case wall >= p.Reached && wall < opens:
			r.First, r.Reached = p.Start+wall-p.Reached, p.Start
		}
		for _, edge := range [...]int64{opens, closes, p.Reached, p.Resumes} {
			if edge <= wall {
				r.From = max(r.From, edge)
			} else {
				r.To = min(r.To, edge)
			}
		}
		t = p.End
	}
	return r
}

// Day returns the instants [start, end) of the local day that holds t. A day
// lasts until the clocks first reach the next, whatever they do after that.
func Day(loc *time.Location, t int64) (start, end int64) {
	p := At(loc, t, new(Period))
	midnight := civil.Midnight(max(t+p.Offset, p.Reached-1))
	start, end = midnight-p.Offset, midnight+civil.SecondsPerDay-p.Offset
	if start < p.Start || midnight < p.Reached || end >= p.End {
		return Read(loc, midnight).Reached, Read(loc, midnight+civil.SecondsPerDay).Reached
	}
	return start, end
}
