package backoff

import "slices"

// A watcher waits for a BackoffInterval to reach some state.
type watcher struct {
	awaits func(State) bool
	tell   func()
}

// watch has tell called once, when b reaches a state that awaits accepts. The call comes
// before Next, Reset or Restore returns, on that goroutine and without the lock. If b is
// in such a state already, watch reports false, and nothing is called.
func (b *BackoffInterval) watch(awaits func(State) bool, tell func()) (stop func(), ok bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if awaits(b.state) {
		return nil, false
	}
	w := &watcher{awaits, tell}
	b.watchers = append(b.watchers, w)
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.watchers = slices.DeleteFunc(b.watchers, func(other *watcher) bool { return other == w })
	}, true
}

// unlockAndTell ends a method that may have changed the state.
func (b *BackoffInterval) unlockAndTell() {
	if len(b.watchers) == 0 {
		b.mu.Unlock()
		return
	}
	var due []*watcher
	b.watchers = slices.DeleteFunc(b.watchers, func(w *watcher) bool {
		if w.awaits(b.state) {
			due = append(due, w)
			return true
		}
		return false
	})
	b.mu.Unlock()
	for _, w := range due {
		w.tell()
	}
}
