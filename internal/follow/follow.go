// Package follow waits for the occurrences of a series, which may change meanwhile.
// Wait, Each and Tick are each a few lines around a [Follower]. A plan keeps its own
// account of what is owed, in its state, and shares the waiting, which is [Rest].
//
// All of them search a series as [seek.Work], so a backoff's failure is never a slot.
//
// # What is owed
//
// The hard part is to tell which occurrences in the past are owed. Say that a follower
// looks at 12:00:00, sees nothing until 13:00, and looks again at 12:00:30. By then the
// series has gained an occurrence at 12:00:10. The follower was waiting at that time, so
// the occurrence is owed, and comes late. Had the series gained one at 11:59 instead,
// nobody would have been waiting for it, and it would be passed over.
package follow

import (
	"context"
	"time"

	"github.com/intervalok/intervalok/internal/seek"
	"github.com/intervalok/intervalok/internal/sleep"
	"github.com/intervalok/intervalok/internal/span"
)

// Pause is the least time to rest after a search has given up, so that a search
// which is slower than the clock doesn't take up a whole processor.
const Pause = time.Second

// A Follower is a place in a series. S must be intervalok.Series.
type Follower[S seek.Series] struct {
	// Fixed has Next keep to the first occurrence that it finds, whatever becomes of the series.
	Fixed bool

	series S
	clock  sleep.Clock
	work   seek.Work     // the series as the last search saw it
	ref    time.Time     // nothing up to here is owed
	looked time.Time     // the latest look that found nothing due
	poll   time.Duration // if it isn't 0, the longest that the next rest may be; see Send
}

// New returns a Follower to which nothing up to now is owed.
func New[S seek.Series](s S, clock sleep.Clock) *Follower[S] {
	now := clock.Now().Round(0)
	return &Follower[S]{series: s, clock: clock, ref: now, looked: now}
}

// Next returns the first occurrence that is owed, once it has come. That stays owed
// until Passed is called. Next reports false if there is none, or with ctx's error.
func (f *Follower[S]) Next(ctx context.Context) (_ time.Time, ok bool, err error) {
	for err == nil {
		now := f.clock.Now().Round(0)
		f.work = seek.WorkOf(f.series)
		b := seek.NewBudget()
		a := f.work.Slots.Seek(b, seek.Beyond(f.ref, seek.Forward))
		slot, costly := a.At.In(f.ref.Location()), b.Costly()
		b.Release()
		switch {
		case a.At.Ended():
			return time.Time{}, false, nil
		case !a.Found && (f.Fixed || !slot.After(now)): // the search gave up, and goes on from there
			f.ref = slot.Add(-1)
			err = sleep.Until(ctx, f.clock, span.Later(slot, now.Add(Pause)))
		case f.Fixed:
			err = sleep.Until(ctx, f.clock, slot)
			return slot, err == nil, err
		case !a.Found:
			err = f.rest(ctx, Outlook{Now: now, Until: span.Later(slot, now.Add(Pause)), Next: slot, Costly: true})
		case !slot.After(f.looked): // the series has gained it after its time
			f.ref = f.looked
		case slot.After(now):
			err = f.rest(ctx, Outlook{Now: now, Until: slot, Next: slot, Costly: costly})
		default:
			return slot, true, nil
		}
	}
	return time.Time{}, false, err
}

func (f *Follower[S]) rest(ctx context.Context, o Outlook) error {
	if f.poll > 0 && !o.Costly && o.Until.Sub(o.Now) > f.poll {
		o.Until = o.Now.Add(f.nextPoll())
	}
	looked, _ := Rest(ctx, f.clock, f.series, f.work.Watches, o)
	f.looked = span.Later(f.looked, looked)
	if o.Costly {
		f.ref = span.Later(f.ref, looked) // which spares the next search the way up to here
	}
	return ctx.Err()
}

// Passed records that slot has been dealt with. The occurrences that have passed in
// the meantime are skipped.
func (f *Follower[S]) Passed(slot time.Time) {
	f.ref = span.Later(slot, f.clock.Now().Round(0)) // the clock may have been stepped back
}
