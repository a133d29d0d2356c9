package backoff

import "slices"

// A watcher waits for a BackoffInterval to leave the state that it has seen.
type watcher struct {
	seen    State
	changed func()
}

// watch has changed called once, when b's state is no longer the one seen. The call
// comes before Next, Reset or Restore returns, on that goroutine and without the lock.
// If the state differs already, watch reports false, and nothing is called.
func (b *BackoffInterval) watch(seen State, changed func()) (stop func(), ok bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.state != seen {
		return nil, false
	}
	w := &watcher{seen, changed}
	b.watchers = append(b.watchers, w)
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.watchers = slices.DeleteFunc(b.watchers, func(other *watcher) bool { return other == w })
	}, true
}

// unlockAndTell ends a method that may have changed the state.
func (b *BackoffInterval) unlockAndTell() {
	var told []*watcher
	if len(b.watchers) > 0 && b.watchers[0].seen != b.state { // they have all seen the same
		told, b.watchers = b.watchers, nil
	}
	b.mu.Unlock()
	for _, w := range told {
		w.changed()
	}
}
