package retry

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/internal/attempt"
	"github.com/intervalok/intervalok/internal/sleep"
)

// A loop is one call of Do or Wait.
type loop struct {
	settings
	polling bool

	started  time.Duration // on the stopwatch
	origin   time.Time     // the stopwatch's zero on a user's clock
	attempts int
	lastErr  error

	// The limits count from the last attempt that made progress.
	streak     attempt.Streak
	progressAt time.Duration // the elapsed time at its end

	poll // only Wait uses it
}

type workFunc = func(context.Context) (done bool, err error)

func (l *loop) run(ctx context.Context, opts []Option, work workFunc) error {
	if err := l.configure(opts); err != nil {
		return err
	}
	l.started = l.stopwatch()
	if !l.delayFirst {
		return l.repeat(ctx, work, 0, nil)
	}
	delay, cause := l.fit(ctx, l.advance(ctx, attempt.Position{}).Interval, 0)
	return l.repeat(ctx, work, delay, cause)
}

// repeat makes attempts, the first after delay, until there is a cause to stop.
func (l *loop) repeat(ctx context.Context, work workFunc, delay time.Duration, cause error) error {
	for cause == nil {
		if sleep.For(ctx, l.timeSource().After, delay) != nil {
			return l.giveUp(contextError(ctx))
		}
		done, timedOut, err := l.try(ctx, work)
		if done {
			l.done(ctx, err)
			return leaving(err)
		}
		delay, cause = l.notDone(ctx, err, timedOut)
	}
	return l.giveUp(cause)
}

// done records the attempt that says it is the last. Only one of Wait can do so with an error.
func (l *loop) done(ctx context.Context, err error) {
	switch {
	case err == nil && l.budget != nil:
		l.budget.earn()
	case err != nil && l.observer != nil:
		l.observer(ctx, Failure{Attempt: attempt.After(l.attempts), Err: err, Cause: ErrPermanent})
	}
}

// notDone records an attempt, and returns the delay before the next one or why
// there won't be one.
func (l *loop) notDone(ctx context.Context, err error, timedOut bool) (delay time.Duration, cause error) {
	l.attempts++
	held, hooked := err.(*attempt.HookedError) //nolint:errorlint // A wrapped one is an inner loop's.
	if hooked {
		err = held.Err
	}
	worthRetrying := err == nil || ctx.Err() == nil && l.retries(err, timedOut)
	if hooked && held.Overrule != nil {
		worthRetrying, err = held.Overrule(worthRetrying)
	}
	// The context's own error would only hide the failure before it.
	if err != nil && (l.lastErr == nil || err != ctx.Err()) { //nolint:errorlint // A wrapped one says more.
		l.lastErr = err
	}
	switch cause = contextError(ctx); {
	case cause != nil:
	case !worthRetrying:
		cause = ErrPermanent
	default:
		delay, cause = l.plan(ctx, err)
	}
	if cause == nil && hooked && held.Release != nil {
		held.Release()
	}
	if cause == nil && l.notify != nil {
		l.notify(err, l.attempts, delay)
	}
	if l.observer != nil {
		l.observer(ctx, Failure{l.attempts, err, delay, cause})
	}
	return delay, cause
}

func (l *loop) try(ctx context.Context, work workFunc) (done, timedOut bool, err error) {
	ctx = attempt.With(ctx, attempt.After(l.attempts))
	if l.polling {
		return l.tryPoll(ctx, work)
	}
	return attemptWithin(ctx, l.attemptTimeout, work)
}

// attemptWithin makes one attempt. A timeout of 0 is none.
func attemptWithin(ctx context.Context, timeout time.Duration, work workFunc) (done, timedOut bool, err error) {
	if timeout == 0 {
		done, err = work(ctx)
		return done, false, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	done, err = work(ctx)
	return done, ctx.Err() != nil, err
}

// plan applies the limits, and draws the next delay.
func (l *loop) plan(ctx context.Context, err error) (time.Duration, error) {
	hint, _ := Hint(err)
	if l.regularAt > 0 {
		return l.afterExtra(ctx, hint)
	}
	progress := IsProgress(err)
	if progress {
		l.progressAt, l.shortened = l.elapsed(), false
	}
	throttled := err != nil && l.budget != nil && !l.budget.spend()
	cause := l.streak.Fail(progress, hint, l.limits(), func(p attempt.Position) attempt.Position { return l.advance(ctx, p) })
	switch {
	case throttled && !errors.Is(cause, ErrExhausted):
		return 0, ErrBudget
	case cause != nil:
		return 0, cause
	}
	return l.fit(ctx, l.streak.Interval, hint)
}

func (l *loop) retries(err error, timedOut bool) bool {
	switch {
	case IsPermanent(err):
		return false
	case l.retryIf != nil:
		return l.retryIf(err)
	}
	// A work func that says Repeat has itself judged the error to be temporary.
	return !l.onlyTemporary || l.polling || timedOut || isTemporary(err)
}

func (l *loop) limits() attempt.Limits {
	if l.polling && l.maxAttempts == 0 {
		return attempt.Limits{Attempts: Unlimited, Hint: l.maxRetryAfter}
	}
	return attempt.Limits{Attempts: l.maxAttempts, Hint: l.maxRetryAfter}
}

// advance returns the position on the curve after one more failure.
func (l *loop) advance(ctx context.Context, from attempt.Position) attempt.Position {
	prev, now := backoff.State(from), l.timeSource().Now()
	if l.curve == nil {
		return attempt.Position(backoff.Policy{}.Advance(prev, now))
	}
	return attempt.Position(l.curve(ctx, prev, now))
}

// contextError returns ctx's error, along with its cause if it was given one.
func contextError(ctx context.Context) error {
	err := ctx.Err()
	if cause := context.Cause(ctx); err != nil && !errors.Is(err, cause) {
		return fmt.Errorf("%w: %w", err, cause)
	}
	return err
}

func (l *loop) giveUp(cause error) error {
	e := &Error{LastErr: leaving(l.lastErr), Cause: cause, Attempts: l.attempts, Elapsed: l.elapsed()}
	e.notTemporary = l.onlyTemporary && l.retryIf == nil && errors.Is(cause, ErrPermanent) && !IsPermanent(l.lastErr) && !isTemporary(l.lastErr)
	return e
}

func (l *loop) timeSource() Clock {
	if l.clock == nil {
		return sleep.System{}
	}
	return l.clock
}

// Every call pays for starting its stopwatch, and time.Since reads one system
// clock where time.Now reads two.
var systemOrigin = time.Now()

func (l *loop) stopwatch() time.Duration {
	if l.clock == nil {
		return time.Since(systemOrigin)
	}
	return l.clock.Now().Sub(l.origin)
}

func (l *loop) elapsed() time.Duration { return max(l.stopwatch()-l.started, 0) }

func (l *loop) configure(opts []Option) error {
	for _, opt := range opts {
		l.settings = opt.apply(l.settings)
	}
	if l.clock != nil {
		l.origin = l.clock.Now()
	}
	return l.check()
}
