package cron

import (
	"time"

	"github.com/intervalok/intervalok/internal/tzname"
)

// maxOffset bounds how far from UTC a zone with transitions can be. It is the
// TZif format's limit.
const maxOffset = 26 * 3600

// A period is a stretch of Unix time, [start, end), in which a zone keeps one
// offset. Its clocks show the civil times [start+offset, end+offset).
type period struct {
	start, end, offset int64

	// reached is how far clocks had got before the period. Below start+offset,
	// the period follows a gap; above, it starts with a fold's second pass.
	reached int64
	// resumes is the earliest civil time shown after the period. Below
	// end+offset, the period ends with a fold's first pass.
	resumes int64
}

// readPeriod asks package time for the period that holds t.
//
// It walks forward only. Past the end of a zone's table, the start that
// ZoneBounds gives is by the zone's last rule, and may lie before that rule
// took effect. It also looks beyond the nearest neighbours, since a boundary
// need not be a change of offset.
func readPeriod(loc *time.Location, t int64) period {
	p := period{start: -forever, reached: -forever, resumes: forever}
	if start, _ := time.Unix(t, 0).In(loc).ZoneBounds(); !start.IsZero() {
		p.start = start.Unix() - 2*maxOffset
	}
	for {
		if p.offset, p.end = offsetAt(loc, p.start); p.end > t {
			break
		}
		p.start, p.reached = p.end, max(p.reached, p.end+p.offset)
	}
	if p.reached == -forever {
		p.reached = p.start + p.offset
	}
	for at := p.end; at < min(p.end+2*maxOffset, forever); {
		offset, end := offsetAt(loc, at)
		at, p.resumes = end, min(p.resumes, at+offset)
	}
	return p
}

// offsetAt returns the offset at a Unix time, and a later time up to which it holds.
func offsetAt(loc *time.Location, unix int64) (offset, end int64) {
	t := time.Unix(unix, 0).In(loc)
	_, seconds := t.Zone()
	if end, ok := tzname.End(t); ok {
		return int64(seconds), end.Unix()
	}
	return int64(seconds), forever
}
