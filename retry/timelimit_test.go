package retry_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/retry"
)

func TestAPollFindsWhatIsReadyInTime(t *testing.T) {
	for i := range 300 {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			start, takes := time.Now(), time.Duration(i%3)*2*time.Second
			err := retry.Wait(ctx, func(ctx context.Context) (bool, error) {
				ready := time.Since(start) >= 45*time.Second
				time.Sleep(takes)
				return ready && ctx.Err() == nil, nil
			})
			if err != nil {
				t.Fatalf("with attempts of %v: %v after %v", takes, err, time.Since(start))
			}
		})
	}
}

func TestAPollsLastAttempt(t *testing.T) {
	const second = time.Second
	for _, tt := range []struct {
		takes, delay time.Duration
		result       error
		want         string
	}{
		{0, 25 * second, nil, "[0s 25s 50s 59.9s]"},
		{4 * second, 40 * second, errBoom, "[0s 44s 54.9s]"},
		{28 * second, 40 * second, nil, "[0s]"},
		{0, 70 * second, retry.Progress(errBoom), "[0s 59.9s]"},
		{0, time.Hour, retry.After(errBoom, 10*second), "[0s 59.9s]"},
		{0, second, retry.After(errBoom, 61*second), "[0s]"},
	} {
		for _, cause := range []error{context.DeadlineExceeded, retry.ErrMaxElapsedTime} {
			if retry.IsProgress(tt.result) && errors.Is(cause, retry.ErrMaxElapsedTime) {
				continue // that limit starts again each time
			}
			synctest.Test(t, func(t *testing.T) {
				timeout, limit := time.Minute, time.Duration(0)
				if errors.Is(cause, retry.ErrMaxElapsedTime) {
					timeout, limit = 9*time.Hour, time.Minute
				}
				ctx, cancel := context.WithTimeout(t.Context(), timeout)
				defer cancel()
				start := time.Now()
				var calls []time.Duration
				err := retry.Wait(ctx, func(context.Context) (bool, error) {
					calls = append(calls, time.Since(start))
					time.Sleep(tt.takes)
					return retry.Repeat(tt.result)
				}, retry.WithFunc(backoff.Constant(tt.delay)), retry.WithMaxElapsedTime(limit))
				if fmt.Sprint(calls) != tt.want || !errors.Is(err, cause) {
					t.Errorf("%+v: calls at %v, and %v", tt, calls, err)
				}
			})
		}
	}
}
