// Package zone cuts a time zone into periods, in each of which turning an
// instant into a civil time is one addition. Instants are Unix seconds.
//
// A period is a stretch of time with one offset, so its clocks show one
// unbroken run of civil times. All that is hard about zones happens where two
// runs fail to meet. Berlin has three periods in 2026:
//
//	         starts, in UTC   offset   its clocks show
//	winter                    +1 h     ... up to 29 Mar 02:00
//	summer   29 Mar 01:00     +2 h     29 Mar 03:00 up to 25 Oct 03:00
//	winter   25 Oct 01:00     +1 h     25 Oct 02:00 up to ...
//
// No period shows 02:00 to 03:00 on 29 March: that is a gap. Two show 02:00 to
// 03:00 on 25 October: that is a fold, with a first pass and a second.
//
// So that nobody has to look at its neighbours, a [Period] carries two of their
// numbers. For the summer, Reached is 29 March 02:00, short of where its own
// clocks start, so it follows a gap. Resumes is 25 October 02:00, short of where
// they end, so its last hour is a first pass.
package zone

import (
	"time"

	"github.com/intervalok/intervalok/internal/localtime/civil"
	"github.com/intervalok/intervalok/internal/localtime/tzname"
)

// MaxOffset bounds how far from UTC a zone with transitions can be. It is the
// TZif format's limit.
const MaxOffset = 26 * 3600

// A Period is the instants [Start, End), at which clocks show the civil times
// [Start+Offset, End+Offset). Its neighbours may have the same offset.
type Period struct {
	Start, End, Offset int64

	// Reached is how far clocks had got before the period. Below Start+Offset,
	// the period follows a gap; above, it starts with a fold's second pass.
	Reached int64
	// Resumes is the earliest civil time shown after the period. Below
	// End+Offset, the period ends with a fold's first pass.
	Resumes int64

	// Read with the offset from before the last gap, ShiftOffset, the times in
	// that gap are instants from its end up to ShiftEnd. It may be long past.
	ShiftEnd, ShiftOffset int64

	plainAfter, plainBefore int64
}

// Plain reports whether the period shows a civil time, and no other period has
// a say in it: it is in no fold, and no time in a gap is ever moved to it.
func (p *Period) Plain(wall int64) bool {
	return wall > p.plainAfter && wall < p.plainBefore
}

// later returns the same period some seconds on.
func (p Period) later(seconds int64) Period {
	for _, t := range [...]*int64{&p.Start, &p.End, &p.Reached, &p.Resumes, &p.ShiftEnd, &p.plainAfter, &p.plainBefore} {
		if *t != -civil.Forever {
			*t += seconds
		}
	}
	return p
}

// readPeriod asks package time for the period that holds t.
//
// It walks forward only. Past the end of a zone's table, the start that
// ZoneBounds gives is by the zone's last rule, and may lie before that rule
// took effect. It also looks beyond the nearest neighbours, since a boundary
// need not be a change of offset.
func readPeriod(loc *time.Location, t int64) Period {
	p := Period{Start: -civil.Forever, Reached: -civil.Forever, Resumes: civil.Forever, ShiftEnd: -civil.Forever}
	if start, _ := time.Unix(t, 0).In(loc).ZoneBounds(); !start.IsZero() {
		p.Start = start.Unix() - 2*MaxOffset
	}
	for {
		p.Offset, p.End = offsetAt(loc, p.Start)
		if gap := p.Start + p.Offset - p.Reached; gap > 0 && p.Reached != -civil.Forever {
			p.ShiftEnd, p.ShiftOffset = p.Start+gap, p.Reached-p.Start
		}
		if p.End > t {
			break
		}
		p.Start, p.Reached = p.End, max(p.Reached, p.End+p.Offset)
	}
	if p.Reached == -civil.Forever {
		p.Reached = p.Start + p.Offset
	}
	for at := p.End; at < min(p.End+2*MaxOffset, civil.Forever); {
		offset, end := offsetAt(loc, at)
		at, p.Resumes = end, min(p.Resumes, at+offset)
	}
	p.plainAfter, p.plainBefore = max(max(p.Start, p.ShiftEnd)+p.Offset, p.Reached), min(p.End+p.Offset, p.Resumes)
	return p
}

// offsetAt returns the offset at an instant, and a later one up to which it holds.
func offsetAt(loc *time.Location, unix int64) (offset, end int64) {
	t := time.Unix(unix, 0).In(loc)
	_, seconds := t.Zone()
	if end, ok := tzname.End(t); ok {
		return int64(seconds), end.Unix()
	}
	return int64(seconds), civil.Forever
}
