package seek

import "time"

// A Backoff is a series whose first occurrence is a failure. That is a record
// of the past, and never a time to act at.
type Backoff interface {
	Searcher
	// Failure returns that occurrence and all that follow it, as they are at one
	// moment. The time is zero if nothing has failed.
	Failure() (at time.Time, retries Searcher)
}

// Work is a series as seen by someone who acts on its occurrences.
type Work struct {
	Slots     Searcher  // all but the failures
	Scheduled Searcher  // all but the failures and their retries
	FailedAt  time.Time // the latest failure, or zero; if zero, the two above are the same
	Live      bool      // it has a backoff, and so may gain a retry at any moment
}

// WorkOf takes s apart as it is now.
func WorkOf[S Series](s S) Work {
	if !mayHoldBackoff(s) {
		searcher := Of(s)
		return Work{Slots: searcher, Scheduled: searcher}
	}
	var failedAt time.Time
	live := false
	slots := Of(replaceBackoffs(s, func(b Backoff) Searcher {
		at, retries := b.Failure()
		live = true
		if at.After(failedAt) {
			failedAt = at
		}
		return retries
	}))
	if failedAt.IsZero() {
		return Work{Slots: slots, Scheduled: slots, Live: live}
	}
	return Work{slots, Of(replaceBackoffs(s, func(Backoff) Searcher { return Times{} })), failedAt, live}
}

func mayHoldBackoff[S Series](s S) bool {
	switch s := Series(s).(type) {
	case *composite[S]:
		return s.live
	case rebuilder[S]:
		return true // its parts may change
	}
	_, is := Own(s).(Backoff)
	return is
}

func replaceBackoffs[S Series](s S, replace func(Backoff) Searcher) S {
	if !mayHoldBackoff(s) {
		return s
	}
	if c, ok := Series(s).(rebuilder[S]); ok {
		return c.Rebuild(func(part S) S { return replaceBackoffs(part, replace) })
	}
	return Publish[S](replace(Own(s).(Backoff)))
}
