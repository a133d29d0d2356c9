package follow

import (
	"context"
	"time"

	"github.com/intervalok/intervalok/internal/seek"
	"github.com/intervalok/intervalok/internal/sleep"
)

// An Outlook is the result of a search that found nothing to do.
type Outlook struct {
	Now    time.Time // when the search was made
	Until  time.Time // when to search again, at the latest
	Next   time.Time // the search found no occurrence between Now and this
	Costly bool      // it was too much work to repeat at every look
}

// Rest sleeps until it is time to search s again, or until ctx ends. The watches are those
// of the last search. Rest returns the time of the last look that found nothing due, and
// the present time.
//
// It looks at the wall clock every 30 seconds, and whenever a backoff in the series changes.
// As a rule, each look is the time to search again. After a costly search, a look only
// checks the next 30 seconds, and the rest goes on if the series has gained nothing there.
func Rest[S seek.Series](ctx context.Context, clock sleep.Clock, s S, watches []seek.Watch, o Outlook) (looked, now time.Time) {
	checks := true
	for now = o.Now; ; {
		changed := nap(ctx, clock, watches, min(o.Until.Sub(now), sleep.WallCheck))
		looked, now = now, clock.Now().Round(0)
		if !o.Costly || !now.Before(o.Until) || now.Before(looked) || ctx.Err() != nil {
			return looked, now
		}
		if !checks && !changed {
			continue
		}
		soon := seek.Range(looked, now.Add(sleep.WallCheck)).Through(seek.At(o.Next.Add(-1)))
		var quiet bool
		if watches, quiet, checks = check(s, soon); !quiet {
			return looked, now
		}
	}
}

// check reports whether s is sure to have no slot in q, and whether it can afford to be
// asked that again. The parts of a user's wrapper aren't told how little q asks for, so
// each check of one may take a whole budget.
func check[S seek.Series](s S, q seek.Query) (_ []seek.Watch, quiet, again bool) {
	work, b := seek.WorkOf(s), seek.NewBudget()
	defer b.Release()
	quiet = q.Past(q.From) || q.Past(work.Slots.Seek(b, q).At)
	return work.Watches, quiet, b.Used() < seek.Steps
}

// nap sleeps for d, or until ctx ends or a backoff changes. It reports whether one has.
func nap(ctx context.Context, clock sleep.Clock, watches []seek.Watch, d time.Duration) bool {
	if len(watches) == 0 {
		_ = sleep.For(ctx, clock.After, d) // the caller sees ctx's error
		return false
	}
	changes := make(chan struct{}, len(watches))
	stop, unchanged := watchAll(watches, func() { changes <- struct{}{} })
	defer stop()
	if unchanged && d > 0 {
		select {
		case <-changes:
			return true
		case <-clock.After(d):
		case <-ctx.Done():
		}
	}
	return !unchanged
}

// watchAll has changed called once for each backoff that changes, until stop is called.
// It reports false if one has changed already.
func watchAll(watches []seek.Watch, changed func()) (stop func(), unchanged bool) {
	var stops []func()
	stop = func() {
		for _, stop := range stops {
			stop()
		}
	}
	for _, watch := range watches {
		stopOne, ok := watch(changed)
		if !ok {
			return stop, false
		}
		stops = append(stops, stopOne)
	}
	return stop, true
}
