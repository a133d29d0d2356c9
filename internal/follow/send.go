package follow

import (
	"context"
	"time"

	"github.com/intervalok/intervalok/internal/seek"
	"github.com/intervalok/intervalok/internal/sleep"
)

// A channel doesn't say when its receiver is at work, so a tick may have to be held. By
// the time that it is taken, it may be wrong. Say that the run of 02:00 is under way, and
// the retry of an earlier failure comes due at 02:02. At 02:06 the job calls Reset and at
// once receives again. It must not find that retry in the channel.
//
// So a held tick is withdrawn when a backoff changes, and Reset doesn't return until that
// is done. The follower then searches again, and finds the same tick if it is still owed.
//
// A backoff.State that a wrapper replaces can't tell of that. Its retries are therefore never
// held, but offered again and again to a receiver that is waiting, each after a fresh search.

// firstPoll is how soon after a tick the series is searched again, if it has a backoff that
// can't be watched. Each later interval is an eighth longer.
const firstPoll = 10 * time.Millisecond

// Send offers the slot that Next returned to a receiver, and calls Passed if it is taken.
func (f *Follower[S]) Send(ctx context.Context, ticks chan<- time.Time, slot time.Time) {
	at := seek.Range(slot.Add(-1), slot)
	if mayHold := !f.work.Live || at.Holds(seek.Find(f.work.Scheduled, at)); mayHold {
		if !f.hold(ctx, ticks, slot) {
			return
		}
	} else if !offer(ticks, slot) {
		nap(ctx, f.clock, f.work.Watches, f.nextPoll())
		return
	}
	f.Passed(slot)
	if f.work.Live {
		f.poll = firstPoll
	}
}

func (f *Follower[S]) nextPoll() time.Duration {
	d := max(f.poll, firstPoll)
	f.poll = min(d+d/8, sleep.WallCheck)
	return d
}

// offer sends slot if a receiver is waiting, and reports whether one was.
func offer(ticks chan<- time.Time, slot time.Time) bool {
	select {
	case ticks <- slot:
		return true
	default:
		return false
	}
}

// hold sends slot, unless ctx ends or a backoff changes first. It reports whether it did.
func (f *Follower[S]) hold(ctx context.Context, ticks chan<- time.Time, slot time.Time) bool {
	withdraw, withdrawn := make(chan struct{}, len(f.work.Watches)), make(chan struct{})
	stop, unchanged := watchAll(f.work.Watches, func() {
		withdraw <- struct{}{}
		<-withdrawn
	})
	defer stop()
	defer close(withdrawn)
	if unchanged {
		select {
		case ticks <- slot:
			return true
		case <-withdraw:
		case <-ctx.Done():
		}
	}
	return false
}
