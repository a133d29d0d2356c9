package follow

import (
	"time"

	"github.com/intervalok/intervalok/internal/span"
)

// Nobody can tell a clock that was ahead and is now right from one that was right and is now
// behind. So a follower or a plan sits out a small step back, and goes by the new clock after
// a long one. In case that was a mistake, it leaves marks where it had got to.
//
// Say that a nightly job has run at 02:30, and at 09:00 its machine boots in 1970. The plan goes
// on from 1970, with marks at 02:30 and 09:00. A minute later the clock says 09:01 again. That
// is past the marks, so all up to 09:00 is settled, and 56 years of slots aren't caught up. Had
// the clock gone back to 01:00 and stayed so, it would come to the mark at 02:30 in the end, and
// that slot wouldn't run twice either.

// LongStep is the longest step back that is sat out.
const LongStep = 10 * time.Minute

// Marks are times that had been dealt with before the clock was set back. A zero time is no mark.
type Marks struct {
	LastRun time.Time // the last slot that had run
	Reached time.Time // nothing up to here was owed
}

// Leave adds the marks for a long step, from one reading of the clock to another.
func (m *Marks) Leave(left Marks, from, to time.Time) {
	if left.LastRun.After(to) {
		m.LastRun = left.LastRun
	}
	// With room for only one, keep that of the longer step: it is the one that does harm if it is undone.
	if left.Reached.After(to) && from.Sub(to) >= m.Reached.Sub(from) {
		m.Reached = left.Reached
	}
}

// Pass removes the marks that the clock has come to, and returns the latest, or else the zero
// time. If it has jumped by days from the time that was expected, a small step short is near enough.
func (m *Marks) Pass(expected, now time.Time) (settled time.Time) {
	if *m == (Marks{}) {
		return settled
	}
	if m.Reached.Equal(expected) && !m.Reached.After(now) {
		m.Reached = time.Time{} // it came by waiting, and a slot on the very mark may never have run
	}
	if now.Sub(expected) > span.Day {
		now = now.Add(LongStep)
	}
	for _, mark := range []*time.Time{&m.LastRun, &m.Reached} {
		if !mark.After(now) {
			settled, *mark = span.Later(settled, *mark), time.Time{}
		}
	}
	return settled
}
