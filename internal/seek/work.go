package seek

import "time"

// A Backoff is a series whose first occurrence is a failure. That is a record
// of the past, and never a time to act at.
type Backoff interface {
	Searcher
	Failure() Failure
}

// A Failure is a backoff as it is at one moment.
type Failure struct {
	At      time.Time // zero if nothing has failed
	Retries Searcher  // the occurrences that follow it
	Watch   Watch     // nil for a backoff that is a plain value
}

// A Watch has changed called as soon as a backoff changes, on the goroutine that
// changes it, until stop is called. It reports false if the backoff has changed already.
type Watch func(changed func()) (stop func(), ok bool)

// Work is a series as seen by someone who acts on its occurrences.
type Work struct {
	Slots     Searcher  // all but the failures
	Scheduled Searcher  // all but the failures and their retries
	FailedAt  time.Time // the latest failure, or zero; if zero, the two above are the same

	Watches []Watch // one for each backoff that tells of its changes
	Live    bool    // it has one that doesn't, and that a wrapper may replace at any moment
}

// WorkOf takes s apart as it is now.
func WorkOf[S Series](s S) Work {
	if searcher := WithoutBackoff(s); searcher != nil {
		return Work{Slots: searcher, Scheduled: searcher}
	}
	var w Work
	w.Slots = Of(replaceBackoffs(s, func(b Backoff) Searcher {
		f := b.Failure()
		if f.At.After(w.FailedAt) {
			w.FailedAt = f.At
		}
		if f.Watch == nil {
			w.Live = true
		} else {
			w.Watches = append(w.Watches, f.Watch)
		}
		return f.Retries
	}))
	w.Scheduled = w.Slots
	if !w.FailedAt.IsZero() {
		w.Scheduled = Of(replaceBackoffs(s, func(Backoff) Searcher { return Times{} }))
	}
	return w
}

// WithoutBackoff returns the Searcher of a series that is sure to hold no backoff, and otherwise nil.
func WithoutBackoff[S Series](s S) Searcher {
	if c, ok := Series(s).(*composite[S]); ok && c.live {
		return nil
	}
	searcher := Of(s)
	if _, wraps := searcher.(*wrapper[S]); wraps || isBackoff(searcher) { // a wrapper's parts may change
		return nil
	}
	return searcher
}

func isBackoff(s Searcher) bool {
	_, is := s.(Backoff)
	return is
}

func replaceBackoffs[S Series](s S, replace func(Backoff) Searcher) S {
	if WithoutBackoff(s) != nil {
		return s
	}
	if c, ok := Series(s).(rebuilder[S]); ok {
		return c.Rebuild(func(part S) S { return replaceBackoffs(part, replace) })
	}
	return Publish[S](replace(Own(s).(Backoff)))
}
