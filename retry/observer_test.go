package retry_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/intervalok/intervalok/retry"
)

func TestTheObserverSeesEveryFailureAndWhyTheLoopStops(t *testing.T) {
	for _, tt := range []struct {
		err    error
		option retry.Option
		calls  int
		cause  error
	}{
		{errBoom, retry.WithMaxAttempts(3), 3, retry.ErrExhausted},
		{retry.Permanent(errBoom), everySecond, 1, retry.ErrPermanent},
		{retry.After(errBoom, 2*time.Hour), everySecond, 1, retry.ErrRetryAfterTooLong},
		{errBoom, retry.WithBudget(retry.NewBudget(4, 1)), 2, retry.ErrBudget},
		{errBoom, retry.WithMaxElapsedTime(time.Second), 2, retry.ErrMaxElapsedTime},
		{errBoom, everySecond, 5, context.DeadlineExceeded},
	} {
		synctest.Test(t, func(t *testing.T) {
			call, cancel := context.WithTimeout(t.Context(), 4500*time.Millisecond)
			defer cancel()
			var seen, want []retry.Failure
			notified := 0
			tr := failing(call, tt.err, everySecond, tt.option, retry.WithAttemptTimeout(time.Second), retry.WithNotify(func(error, int, time.Duration) { notified++ }),
				retry.WithObserver(func(ctx context.Context, f retry.Failure) {
					if ctx == call {
						seen = append(seen, f)
					}
				}))
			for n := 1; n < tt.calls; n++ {
				want = append(want, retry.Failure{Attempt: n, Err: tt.err, Delay: time.Second})
			}
			stopped, _ := errors.AsType[*retry.Error](tr.err)
			want = append(want, retry.Failure{Attempt: tt.calls, Err: tt.err, Cause: stopped.Cause})
			if !slices.Equal(seen, want) || !errors.Is(stopped.Cause, tt.cause) || notified != tt.calls-1 {
				t.Errorf("%v: saw %v, and was notified %d times", tt.cause, seen, notified)
			}
		})
	}
}

func TestTheObserverSeesAPollEnd(t *testing.T) {
	for result, want := range map[error][]retry.Failure{
		nil:     {{Attempt: 1, Delay: time.Second}},
		errBoom: {{Attempt: 1, Delay: time.Second}, {Attempt: 2, Err: errBoom, Cause: retry.ErrPermanent}},
	} {
		synctest.Test(t, func(t *testing.T) {
			var seen []retry.Failure
			_ = retry.Wait(t.Context(), func(ctx context.Context) (bool, error) {
				if retry.Attempt(ctx) == 1 {
					return retry.Repeat(nil)
				}
				return retry.Done(result)
			}, everySecond, retry.WithObserver(func(_ context.Context, f retry.Failure) { seen = append(seen, f) }))
			if !slices.Equal(seen, want) {
				t.Errorf("saw %v", seen)
			}
		})
	}
}
