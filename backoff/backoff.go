// Package backoff computes the delays between retries. Reach for it when you
// write the loop yourself or a host runs it. Package
// [github.com/intervalok/intervalok/retry] has a ready loop.
//
// Start with these five names:
//
//   - [NewFullJitterBackoffInterval] makes the usual backoff.
//   - A [BackoffInterval] remembers its failures: time.Sleep(bi.Next()).
//   - [WithCap] sets the longest delay.
//   - A [Policy] is the curve alone, which a retry loop or a plan takes.
//   - [ParsePolicy] reads one from text, such as "full base=1s" or "1m,5m,30m".
//
// The rest is for particular needs. A [State] is a position on a curve that you
// store. A [Keyed] keeps one curve for each key, as client-go's work queue needs.
// [Func] and the functions that return one are for people who come from
// go-grpc-middleware, and [BackoffInterval.NextBackOff] and [BackoffInterval.Ticker]
// for those who come from cenkalti/backoff.
package backoff

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/intervalok/intervalok/errwrap"
	"github.com/intervalok/intervalok/internal/sleep"
	"github.com/intervalok/intervalok/internal/span"
)

// A NextFunc returns the delay after a failure, given the state before it.
// The result is kept in [0, cap].
type NextFunc func(prev State) time.Duration

// A ResetFunc returns the interval that a curve starts with.
type ResetFunc func() time.Duration

// A BackoffInterval hands out growing delays: call Next after each failure and
// Reset after a success. It is safe for concurrent use. The zero value follows
// the default [Policy].
//
// As a series it is its current [State], so joined with a nightly schedule by
// [github.com/intervalok/intervalok.Earliest] it reads "on schedule, and sooner after a failure".
type BackoffInterval struct {
	mu         sync.Mutex
	next       NextFunc
	reset      ResetFunc
	cap        time.Duration
	resetAfter time.Duration
	state      State
	watchers   []*watcher
}

// NewFullJitterBackoffInterval returns a backoff with [FullJitter], the usual
// choice. It panics on a setting that [NewPolicy] refuses.
func NewFullJitterBackoffInterval(base time.Duration, opts ...Option) *BackoffInterval {
	return mustNew(FullJitter, base, opts)
}

// NewEqualJitterBackoffInterval returns a backoff with [EqualJitter].
// It panics on a setting that [NewPolicy] refuses.
func NewEqualJitterBackoffInterval(base time.Duration, opts ...Option) *BackoffInterval {
	return mustNew(EqualJitter, base, opts)
}

// NewDecorrelatedBackoffInterval returns a backoff with [DecorrelatedJitter].
// It panics on a setting that [NewPolicy] refuses.
func NewDecorrelatedBackoffInterval(base time.Duration, opts ...Option) *BackoffInterval {
	return mustNew(DecorrelatedJitter, base, opts)
}

// NewPercentJitterBackoffInterval returns a backoff with [PercentJitter].
// It panics on a setting that [NewPolicy] refuses.
func NewPercentJitterBackoffInterval(base time.Duration, opts ...Option) *BackoffInterval {
	return mustNew(PercentJitter, base, opts)
}

func mustNew(s Strategy, base time.Duration, opts []Option) *BackoffInterval {
	p, err := NewPolicy(s, base, opts...)
	if err != nil {
		panic(err)
	}
	return p.New()
}

// NewBackoffInterval returns a backoff with a curve of your own. Both funcs
// run under its lock, and must not call it. With a nil reset, the starting
// interval is the default base, 250 ms.
//
// Only [WithCap] and [WithResetAfter] have an effect, and there is no cap
// unless one is given. It panics on a nil next or a bad setting.
func NewBackoffInterval(next NextFunc, reset ResetFunc, opts ...Option) *BackoffInterval {
	s := settings{cap: span.Max, multiplier: defaultMultiplier}
	err := s.apply(append(opts[:len(opts):len(opts)], func(s *settings) {
		s.steps, s.stepsGiven, s.cap = "", false, cmp.Or(s.cap, span.Max)
	}))
	switch {
	case next == nil:
		err = &settingError{"next func", "nil", "must be given"}
	case s.cap <= 0:
		err = &settingError{keyCap, fmt.Sprint(s.cap), "must be positive"}
	}
	if err != nil {
		panic(err)
	}
	b := &BackoffInterval{next: next, reset: reset, cap: s.cap, resetAfter: s.resetAfter}
	b.restart()
	return b
}

// setUp makes a zero value follow the default policy. It needs the lock.
func (b *BackoffInterval) setUp() {
	if b.next == nil {
		b.next, b.cap, b.state = defaultNext, defaultCap, State{Interval: defaultBase}
	}
}

var defaultNext = Policy{}.New().next

func (b *BackoffInterval) restart() {
	start := defaultBase
	if b.reset != nil {
		start = b.reset()
	}
	b.state = State{Interval: b.clamp(start)}
}

func (b *BackoffInterval) clamp(d time.Duration) time.Duration { return min(max(d, 0), b.cap) }

// Next records a failure now, and returns the delay before the retry.
func (b *BackoffInterval) Next() time.Duration { return b.NextAt(time.Now()) }

// NextAt records a failure at t, and returns the delay before the retry.
func (b *BackoffInterval) NextAt(t time.Time) time.Duration {
	b.mu.Lock()
	defer b.unlockAndTell()
	b.setUp()
	if b.resetAfter > 0 && b.state.healed(t, b.resetAfter) {
		b.restart()
	}
	delay := b.clamp(b.next(b.state))
	b.state.Attempt, b.state.Interval, b.state.FailedAt = b.state.nextAttempt(), delay, wall(t)
	return delay
}

// NextBackOff is Next under the name that cenkalti/backoff's BackOff interface
// gives it. It never returns that package's Stop.
func (b *BackoffInterval) NextBackOff() time.Duration { return b.Next() }

// Reset records a success: the curve starts again.
func (b *BackoffInterval) Reset() {
	b.mu.Lock()
	defer b.unlockAndTell()
	b.setUp()
	b.restart()
}

// State returns a snapshot.
func (b *BackoffInterval) State() State {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.setUp()
	return b.state
}

// Restore continues from a stored state. One with no failures is a Reset, and an
// Interval above the cap is lowered to it.
func (b *BackoffInterval) Restore(s State) {
	b.mu.Lock()
	defer b.unlockAndTell()
	b.setUp()
	if s.Attempt <= 0 {
		b.restart()
		return
	}
	b.state = s
	b.state.Interval = b.clamp(s.Interval)
}

// WrapError returns err as an [*errwrap.Error] with a snapshot of the state, or
// nil if err is nil. It records nothing, so call Next first.
func (b *BackoffInterval) WrapError(err error) error {
	if err == nil {
		return nil
	}
	s := b.State()
	return &errwrap.Error{Err: err, Attempt: s.Attempt, Interval: s.Interval, RetryAt: s.RetryAt()}
}

// Sleep records a failure and waits out its delay. It returns ctx's error if
// ctx ends first, and records nothing if ctx has ended already.
func (b *BackoffInterval) Sleep(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return sleep.For(ctx, time.After, b.Next())
}

// Wait sleeps until the retry that [BackoffInterval.Next] last recorded is due, and
// records nothing. So a loop that logs its failures calls Next, then
// [BackoffInterval.WrapError], and then Wait.
//
// It returns at once if nothing has failed or the time has passed, and as soon as another
// goroutine calls Reset, as when the network is back. It returns ctx's error if ctx ends first.
func (b *BackoffInterval) Wait(ctx context.Context) error {
	due := b.State().RetryAt()
	untilReset, reset := context.WithCancel(ctx)
	defer reset()
	stop, failed := b.watch(func(s State) bool { return s.Attempt <= 0 }, reset)
	if !failed {
		return ctx.Err()
	}
	defer stop()
	if longest := time.Now().Add(b.cap); due.After(longest) { // a stored failure may be by a clock that is ahead
		due = longest
	}
	_ = sleep.Until(untilReset, sleep.System{}, due) // a reset is no error
	return ctx.Err()
}

// Ticker delivers a tick at once, and then one after each delay. A tick counts
// as a failure as soon as it is received, and its delay starts then. The
// channel closes when ctx ends; end ctx to release its goroutine.
func (b *BackoffInterval) Ticker(ctx context.Context) <-chan time.Time {
	ticks := make(chan time.Time)
	go func() {
		defer close(ticks)
		for err := ctx.Err(); err == nil; err = b.Sleep(ctx) {
			select {
			case ticks <- time.Now():
			case <-ctx.Done():
			}
		}
	}()
	return ticks
}
