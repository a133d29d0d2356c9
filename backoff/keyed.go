package backoff

import (
	"maps"
	"sync"
	"time"
)

// A Keyed keeps one curve for each key. Its methods are those of the rate
// limiter in client-go's workqueue. It is safe for concurrent use. The zero
// value follows the default [Policy].
type Keyed[K comparable] struct {
	policy Policy

	mu     sync.Mutex
	states map[K]State
	peak   int // the most keys that the present map has held
}

// NewKeyed returns a Keyed whose curves follow p.
func NewKeyed[K comparable](p Policy) *Keyed[K] { return &Keyed[K]{policy: p} }

// When records a failure of key, and returns the delay before its retry.
func (k *Keyed[K]) When(key K) time.Duration {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.states == nil {
		k.states = map[K]State{}
	}
	s := k.policy.Advance(k.states[key], time.Now())
	k.states[key] = s
	k.peak = max(k.peak, len(k.states))
	return s.Interval
}

// NumRequeues returns the number of failures on key's curve.
func (k *Keyed[K]) NumRequeues(key K) int {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.states[key].Attempt
}

// Forget ends key's curve and frees its memory. Nothing else does, so call it
// when a key succeeds or is given up.
func (k *Keyed[K]) Forget(key K) {
	k.mu.Lock()
	defer k.mu.Unlock()
	delete(k.states, key)
	// A map never shrinks, so after an outage the survivors move to a new one.
	if k.peak > 64 && len(k.states) < k.peak/4 {
		k.states = maps.Collect(maps.All(k.states))
		k.peak = len(k.states)
	}
}
