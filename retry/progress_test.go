package retry_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/intervalok/intervalok/retry"
)

func TestProgressStartsTheDelaysAndTheLimitsAgain(t *testing.T) {
	loops := map[string]func(context.Context, func(context.Context) error, ...retry.Option) error{
		"Do": retry.Do,
		"Wait": func(ctx context.Context, op func(context.Context) error, opts ...retry.Option) error {
			return retry.Wait(ctx, func(ctx context.Context) (bool, error) { return retry.Repeat(op(ctx)) }, opts...)
		},
	}
	for name, loop := range loops {
		synctest.Test(t, func(t *testing.T) {
			var delays []time.Duration
			err := loop(t.Context(), func(ctx context.Context) error {
				if n := retry.Attempt(ctx); n > 6 || n == 2 {
					return errBoom
				}
				time.Sleep(time.Hour)
				return fmt.Errorf("serving: %w", retry.Progress(errBoom))
			}, policy(t, "none base=1s"), retry.WithMaxAttempts(3), retry.WithMaxElapsedTime(time.Minute),
				retry.WithNotify(func(_ error, _ int, d time.Duration) { delays = append(delays, d) }))
			e, _ := errors.AsType[*retry.Error](err)
			if fmt.Sprint(delays) != "[1s 1s 1s 1s 1s 1s 1s 2s]" || !errors.Is(err, retry.ErrExhausted) || e.Attempts != 9 || e.Elapsed != 5*time.Hour+9*time.Second {
				t.Errorf("%s: waited %v, and got %#v", name, delays, err)
			}
		})
	}
}

func TestProgressWithOtherMarks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		failing(t.Context(), retry.Progress(retry.Permanent(errBoom))).expect(t, 1, 0, retry.ErrPermanent)
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		if tr := failing(ctx, retry.After(retry.Progress(errBoom), time.Minute), retry.Config{MaxAttempts: 2}); len(tr.calls) < 54 || len(tr.calls) > 60 {
			t.Errorf("%d calls", len(tr.calls))
		}
		if retry.Progress(nil) != nil || retry.IsProgress(errBoom) || !retry.IsTransient(retry.Progress(errBoom)) {
			t.Error("the mark is wrong")
		}
	})
}
