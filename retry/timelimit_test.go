package retry_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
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

// pollFor polls for a minute. Each attempt takes as long as takes says for the time of its start.
func pollFor(t *testing.T, ready time.Duration, takes func(at time.Duration) time.Duration, opts ...retry.Option) (calls []time.Duration, err error) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		start := time.Now()
		err = retry.Wait(ctx, func(ctx context.Context) (bool, error) {
			at := time.Since(start)
			calls = append(calls, at)
			select {
			case <-time.After(takes(at)):
				return at >= ready, nil
			case <-ctx.Done():
				return retry.Done(ctx.Err())
			}
		}, opts...)
	})
	return calls, err
}

func TestAnEarlyAttemptIsAnExtraOne(t *testing.T) {
	slowAtFirst := func(at time.Duration) time.Duration { return max(10*time.Second-at, 0) }
	for limit, want := range map[int]string{0: "[0s 25s 40s 47.4s 55s]", 4: "[0s 25s 40s 55s]"} {
		calls, err := pollFor(t, 50*time.Second, slowAtFirst, policy(t, "15s"), retry.WithMaxAttempts(limit))
		if fmt.Sprint(calls) != want || err != nil {
			t.Errorf("with a limit of %d: calls at %v, and %v", limit, calls, err)
		}
	}
}

func TestAnEarlyAttemptGoesOnIfNoLaterOneCouldFinish(t *testing.T) {
	calls, err := pollFor(t, 45*time.Second, func(time.Duration) time.Duration { return 10 * time.Second }, policy(t, "17s"))
	if fmt.Sprint(calls) != "[0s 27s 47.4s]" || err != nil {
		t.Errorf("calls at %v, and %v", calls, err)
	}
}

func TestNoPollFailsThatSucceedsWithoutTheEarlyAttempt(t *testing.T) {
	won := 0
	for seed := range uint64(3000) {
		rng := rand.New(rand.NewPCG(seed, 4))
		upTo := func(d time.Duration) time.Duration { return time.Duration(rng.Int64N(int64(d))) }
		ready, least, limit := upTo(time.Minute), upTo(3*time.Second), []int{0, 0, 3, 5}[seed%4]
		p, err := backoff.NewPolicy(backoff.NoJitter, time.Second+upTo(20*time.Second), backoff.WithMultiplier(1+rng.Float64()))
		if err != nil {
			t.Fatal(err)
		}
		var extra [60]time.Duration
		for i := range extra[1:] { // the first attempt is the quickest
			extra[i+1] = time.Duration(rng.IntN(2)) * upTo(15*time.Second)
		}
		takes := func(at time.Duration) time.Duration { return least + extra[at/time.Second] }
		at := time.Duration(0)
		for n := 1; at < ready && n != limit; n++ {
			at += takes(at) + p.Delay(n, 0)
		}
		if at < ready || at >= time.Minute || at+takes(at) >= time.Minute {
			continue
		}
		won++
		if calls, err := pollFor(t, ready, takes, retry.WithPolicy(p), retry.WithMaxAttempts(limit)); err != nil {
			t.Errorf("seed %d: an attempt at %v succeeds, but the calls were at %v: %v", seed, at, calls, err)
		}
	}
	if won < 1000 {
		t.Errorf("only %d polls could be won", won)
	}
}
