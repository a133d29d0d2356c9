// Package retry calls an operation until it succeeds or a limit is reached.
//
// Start with these five names:
//
//   - [Do] retries a call, and [DoWithData] one that has a result.
//   - [WithPolicy] sets the delays.
//   - [WithMaxAttempts] sets how often to try.
//   - [Permanent] marks an error that isn't worth retrying.
//
// By default Do makes up to 10 attempts, with the default [backoff.Policy]
// between them, and retries every error that isn't [Permanent]. There is no
// time limit but the context's. When a loop gives up it returns an [*Error].
//
// The other options, [After], [Progress] and [Budget] are for particular needs. The rest is for
// people who come from another library, and you can ignore it. [Config] is
// for those used to a struct of settings. [Wait] and [WaitAsync], with [Done], [Repeat]
// and the marks that they test, are for those used to polling with a work func.
package retry

import (
	"context"
	"time"

	"github.com/intervalok/intervalok/internal/attempt"
)

// Do calls op until it returns nil.
func Do(ctx context.Context, op func(context.Context) error, opts ...Option) error {
	limit, simple := onlyALimit(opts)
	if !simple || ctx.Err() != nil {
		var l loop
		return l.run(ctx, opts, untilNil(op))
	}
	// Most calls succeed at once, and one with nothing to set up needs no loop. Without this,
	// the benchmark's success at once is 1.9 times as slow.
	started := time.Since(systemOrigin)
	err := op(attempt.With(ctx, 1))
	if err == nil {
		return nil
	}
	l := loop{settings: settings{maxAttempts: int(limit)}, started: started}
	delay, cause := l.notDone(ctx, err, false)
	return l.repeat(ctx, untilNil(op), delay, cause)
}

func untilNil(op func(context.Context) error) workFunc {
	return func(ctx context.Context) (bool, error) {
		err := op(ctx)
		return err == nil, err
	}
}

// onlyALimit reports whether opts are none, or one valid limit on attempts.
func onlyALimit(opts []Option) (limit attemptLimit, ok bool) {
	if len(opts) != 1 {
		return 0, len(opts) == 0
	}
	limit, ok = opts[0].(attemptLimit)
	return limit, ok && limit >= Unlimited
}

// Attempt returns the number of the attempt that ctx was given to, from 1, by
// a loop of this package or by a [github.com/intervalok/intervalok/schedule.Plan]'s Run. Among nested loops it is
// the innermost's, and outside any it is 1.
func Attempt(ctx context.Context) int { return attempt.Number(ctx) }

// DoWithData is [Do] for an operation with a result. It returns the last
// attempt's value, even beside an error. See [WithAttemptTimeout] before you
// return a value that goes on using the attempt's context.
func DoWithData[T any](ctx context.Context, op func(context.Context) (T, error), opts ...Option) (T, error) {
	var value T
	err := Do(ctx, func(ctx context.Context) (err error) {
		value, err = op(ctx)
		return err
	}, opts...)
	return value, err
}

// Wait calls work until it is done, and returns work's error as it is, less any mark
// of [Progress]. By default there is no limit on attempts. Work funcs read best with [Done],
// [Repeat], [DoneUnlessMarkedTransient] and [RepeatUnlessMarkedUser].
//
// If a delay would pass the context's deadline or [WithMaxElapsedTime], Wait shortens it,
// once, for a last attempt shortly before that limit. It leaves that attempt somewhat more
// time than the slowest earlier one took. A hint from [After] is never shortened.
//
// If the full delay ends before the deadline, but too near it for a slow attempt, the early
// attempt is an extra one, and the regular one is still made. A poll with a limit on attempts
// gets no such extra.
func Wait(ctx context.Context, work func(context.Context) (done bool, err error), opts ...Option) error {
	l := loop{polling: true}
	return l.run(ctx, opts, work)
}

// WaitAsync runs [Wait] in a goroutine. The channel delivers the result and
// then closes. The goroutine ends with the loop, whether or not anyone reads.
func WaitAsync(ctx context.Context, work func(context.Context) (done bool, err error), opts ...Option) <-chan error {
	result := make(chan error, 1)
	own := append([]Option(nil), opts...) // the caller may reuse its slice
	go func() {
		defer close(result)
		result <- Wait(ctx, work, own...)
	}()
	return result
}

// Done ends a [Wait] with err, which may be nil.
func Done(err error) (bool, error) { return true, err }

// Repeat has a [Wait] try again. Repeat(nil) polls again with no failure.
func Repeat(err error) (bool, error) { return false, err }

// DoneUnlessMarkedTransient repeats if [IsTransient] holds for err, and is
// otherwise done.
func DoneUnlessMarkedTransient(err error) (bool, error) { return !IsTransient(err), err }

// RepeatUnlessMarkedUser is done if err is nil or [IsUser] holds for it, and
// otherwise repeats.
func RepeatUnlessMarkedUser(err error) (bool, error) { return err == nil || IsUser(err), err }
