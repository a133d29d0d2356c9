package retry

import (
	"context"
	"fmt"
	"time"

	"github.com/intervalok/intervalok/backoff"
)

// Unlimited lifts the limit on attempts.
const Unlimited = -1

// A curve returns the position that follows prev after a failure at now.
type curve func(ctx context.Context, prev backoff.State, now time.Time) backoff.State

// In settings, a zero field stands for its default.
type settings struct {
	curve          curve
	maxAttempts    int
	maxElapsed     time.Duration
	attemptTimeout time.Duration
	maxRetryAfter  time.Duration
	retryIf        func(error) bool
	notify         func(error, int, time.Duration)
	observer       func(context.Context, Failure)
	budget         *Budget
	clock          Clock
	invalid        error   // from a Config
	delays         *delays // of the Config that the curve is from
	retryIfGiven   bool    // retryIf and onlyTemporary have been set
	onlyTemporary  bool
	delayFirst     bool
}

func (s *settings) check() error {
	switch {
	case s.invalid != nil:
		return s.invalid
	case s.maxAttempts < Unlimited:
		return fmt.Errorf("retry: MaxAttempts %d: must be positive, 0 for the default, or Unlimited (-1)", s.maxAttempts)
	case s.maxElapsed < 0:
		return negative("MaxElapsedTime", s.maxElapsed)
	case s.attemptTimeout < 0:
		return negative("AttemptTimeout", s.attemptTimeout)
	case s.maxRetryAfter < 0:
		return negative("MaxRetryAfter", s.maxRetryAfter)
	case s.budget != nil:
		return s.budget.check()
	}
	return nil
}

func negative(name string, d time.Duration) error {
	return fmt.Errorf("retry: %s %v: must not be negative", name, d)
}

// An Option changes a loop. Options are values that many goroutines may share,
// and each call starts its own curve. The later of two wins. A bad value is an
// error before any attempt.
type Option interface {
	apply(settings) settings // by value, which keeps the loop off the heap
}

type option func(settings) settings

func (o option) apply(s settings) settings { return o(s) }

// attemptLimit is a type of its own because a closure would be allocated.
type attemptLimit int

func (n attemptLimit) apply(s settings) settings { s.maxAttempts = int(n); return s }

// WithMaxAttempts limits the calls to n, counting the first. 0 means the
// default, which is 10 for [Do] and [Unlimited] for [Wait].
func WithMaxAttempts(n int) Option { return attemptLimit(n) }

// WithPolicy takes the delays from p.
func WithPolicy(p backoff.Policy) Option {
	return withCurve(func(_ context.Context, prev backoff.State, now time.Time) backoff.State {
		return p.Advance(prev, now)
	})
}

// WithFunc takes the delays from f, which is passed 1 after the first failure.
// A nil f means the default policy.
func WithFunc(f backoff.Func) Option {
	if f == nil {
		return WithPolicy(backoff.Policy{})
	}
	return withCurve(funcCurve(f))
}

func withCurve(c curve) Option {
	return option(func(s settings) settings { s.curve, s.delays = c, nil; return s })
}

func funcCurve(f backoff.Func) curve {
	return func(ctx context.Context, prev backoff.State, _ time.Time) backoff.State {
		return backoff.State{Attempt: prev.Attempt + 1, Interval: f(ctx, uint(prev.Attempt+1))}
	}
}

// WithMaxElapsedTime starts no attempt later than d after the loop began. It
// doesn't interrupt an attempt; a context's deadline does. 0 means no limit.
func WithMaxElapsedTime(d time.Duration) Option {
	return option(func(s settings) settings { s.maxElapsed = d; return s })
}

// WithAttemptTimeout gives each attempt a context that ends after d on the
// system's clock, or when the attempt returns. An attempt that times out is
// retried, unless its error is [Permanent] or a predicate of yours refuses it.
// 0 means no timeout.
//
// Warning: a result that is tied to that context, such as [database/sql.Rows] or
// the body of a response, is dead by the time that [DoWithData] returns it. Read it
// to its end inside the operation, and return the data.
func WithAttemptTimeout(d time.Duration) Option {
	return option(func(s settings) settings { s.attemptTimeout = d; return s })
}

// WithMaxRetryAfter sets the longest hint from [After] that is waited out; a
// longer one stops the loop with [ErrRetryAfterTooLong], unless the loop's own delay
// is as long. 0 means one hour.
func WithMaxRetryAfter(d time.Duration) Option {
	return option(func(s settings) settings { s.maxRetryAfter = d; return s })
}

// WithRetryIf retries only the errors for which f is true; any other stops the
// loop with [ErrPermanent]. f never sees nil or a [Permanent] error.
func WithRetryIf(f func(error) bool) Option {
	return option(func(s settings) settings { s.retryIf, s.retryIfGiven, s.onlyTemporary = f, true, false; return s })
}

// WithNotify calls f before each wait that follows an attempt, with that
// attempt's error and number and the coming delay. The error is nil after
// Repeat(nil).
func WithNotify(f func(err error, attempt int, delay time.Duration)) Option {
	return option(func(s settings) settings { s.notify = f; return s })
}

// A Failure is an attempt that failed, and what the loop does about it.
type Failure struct {
	Attempt int           // from 1
	Err     error         // nil after Repeat(nil)
	Delay   time.Duration // the wait before the next attempt, if there is one
	Cause   error         // why the loop stops here, as in [Error]; nil if it goes on
}

// WithObserver has f see every failed attempt, the last one too, with the context of the
// call. It works beside [WithNotify]. When [Wait] is done with an error, the Cause is
// [ErrPermanent]. If the context ends during a wait, no attempt has failed, and f isn't called.
func WithObserver(f func(context.Context, Failure)) Option {
	return option(func(s settings) settings { s.observer = f; return s })
}

// WithBudget stops with [ErrBudget] while b is spent.
func WithBudget(b *Budget) Option {
	return option(func(s settings) settings { s.budget = b; return s })
}

// WithDelayFirst waits the curve's first delay before the first attempt too.
func WithDelayFirst() Option {
	return option(func(s settings) settings { s.delayFirst = true; return s })
}

// A Clock tells the time and waits. The clocks of jonboulle/clockwork and of
// Kubernetes fit as they are.
type Clock interface {
	Now() time.Time
	After(d time.Duration) <-chan time.Time
}

// WithClock measures delays and elapsed time on c.
func WithClock(c Clock) Option {
	return option(func(s settings) settings { s.clock = c; return s })
}
