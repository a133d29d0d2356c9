package intervalok

import (
	"context"
	"time"

	"github.com/intervalok/intervalok/internal/seek"
	"github.com/intervalok/intervalok/internal/sleep"
	"github.com/intervalok/intervalok/internal/span"
)

// Tick delivers the occurrences of s as they come, each at most once. It holds
// one for a slow receiver, and drops those that pass in the meantime. The
// channel closes when ctx or the series ends; end ctx to release its goroutine.
//
// Tick asks s again at least every 30 seconds, so it follows a series that
// changes. Of a backoff in s it delivers the retry, and never the failure. A
// receiver that is still busy when the retry comes round again isn't owed
// another, so that tick isn't held.
//
// A receiver records its failure some time after a tick. So if s has a backoff, Tick
// asks more often after each tick. It sees the failure within 10 ms, plus an eighth
// of the time that the job took.
func Tick(ctx context.Context, s Series) <-chan time.Time {
	return tick(ctx, s, time.Now)
}

func tick(ctx context.Context, s Series, clock func() time.Time) <-chan time.Time {
	now := clock().Round(0)
	t := &ticker{series: s, clock: clock, ticks: make(chan time.Time), ref: now, looked: now}
	go func() {
		defer close(t.ticks)
		for goesOn := true; goesOn && ctx.Err() == nil; {
			goesOn = t.turn(ctx)
		}
	}()
	return t.ticks
}

// A ticker follows a series that may change between two looks at it. The hard
// part is to tell which occurrences in the past are owed.
//
// Say that it looks at 12:00:00, sees nothing until 13:00, and looks again at
// 12:00:30. By then a backoff in the series has recorded a failure, with its
// retry at 12:00:10. The ticker was waiting at that time, so the retry is owed,
// and is delivered late. Had the series gained an occurrence at 11:59 instead,
// nobody would have been waiting for it, and it would be passed over.
type ticker struct {
	series Series
	clock  func() time.Time
	ticks  chan time.Time

	ref      time.Time     // nothing up to here is left to deliver
	looked   time.Time     // the latest look that found nothing due
	far      time.Time     // where the last search ended, if it was too costly to repeat
	answered time.Time     // the last failure that a tick has followed
	watch    time.Duration // the longest that the next rest may be, while a failure is likely; or 0
}

// turn looks at the series once, and then waits or delivers. It reports whether
// the series goes on.
func (t *ticker) turn(ctx context.Context) bool {
	now, work := t.clock().Round(0), seek.WorkOf(t.series)
	if soon := now.Add(sleep.WallCheck); soon.Before(t.far) && seek.Quiet(work.Slots, t.ref, soon) {
		t.ref = span.Later(t.ref, now)
		t.rest(ctx, now, sleep.WallCheck)
		return true
	}
	b := seek.NewBudget()
	a := work.Slots.Seek(b, seek.Beyond(t.ref, seek.Forward))
	slot := a.At.In(t.ref.Location())
	t.far = time.Time{}
	if b.Costly() {
		t.far = slot
	}
	b.Release()
	switch {
	case a.At.Ended():
		return false
	case !a.Found && slot.After(now):
		t.ref = span.Later(t.ref, now)
		t.rest(ctx, now, max(slot.Sub(now), seek.Pause))
	case !a.Found: // the search is behind the clock
		t.ref = slot.Add(-1)
		_ = sleep.Nap(ctx, seek.Pause) // the loop sees ctx's error
	case !slot.After(t.looked): // the series has gained it after its time
		t.ref = t.looked
	case slot.After(now):
		t.rest(ctx, now, slot.Sub(now))
	default:
		t.deliver(ctx, slot, work)
	}
	return true
}

// rest follows a look at now that found nothing due.
func (t *ticker) rest(ctx context.Context, now time.Time, d time.Duration) {
	t.looked = span.Later(t.looked, now)
	if repeatIsCostly := !t.far.IsZero() && t.far.Sub(now) <= sleep.WallCheck; t.watch > 0 && !repeatIsCostly {
		d, t.watch = min(d, t.watch), min(t.watch+t.watch/8, sleep.WallCheck)
	}
	_ = sleep.Nap(ctx, d) // the loop sees ctx's error
}

func (t *ticker) deliver(ctx context.Context, slot time.Time, work seek.Work) {
	repeatsRetry := !t.answered.IsZero() && work.FailedAt.Equal(t.answered) && seek.Quiet(work.Scheduled, slot.Add(-1), slot)
	if repeatsRetry {
		select {
		case t.ticks <- slot:
		default:
		}
	} else {
		select {
		case t.ticks <- slot:
		case <-ctx.Done():
		}
	}
	if work.Live {
		t.watch = 10 * time.Millisecond
	}
	t.answered = work.FailedAt
	t.ref = span.Later(slot, t.clock().Round(0)) // the clock may have been stepped back
}
