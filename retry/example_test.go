package retry_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/retry"
)

func ExampleDo() {
	ctx := context.Background()
	connect := func(context.Context) error { return errors.New("connection refused") }

	err := retry.Do(ctx, connect,
		retry.WithMaxAttempts(3),
		retry.WithFunc(backoff.Linear(time.Microsecond)),
		retry.WithNotify(func(err error, attempt int, delay time.Duration) {
			fmt.Println(attempt, err, delay)
		}))
	fmt.Println(err)
	// Output:
	// 1 connection refused 1µs
	// 2 connection refused 2µs
	// retry: stopped after 3 attempts (no attempts left): connection refused
}

func ExampleDoWithData() {
	n, err := retry.DoWithData(context.Background(), func(context.Context) (int, error) {
		return 0, retry.Permanent(errors.New("no such account"))
	})
	fmt.Println(n, errors.Is(err, retry.ErrPermanent))
	// Output: 0 true
}

func ExampleWait() {
	ctx, replicas := context.Background(), 0
	ready := func() bool { replicas++; return replicas == 3 }

	err := retry.Wait(ctx, func(context.Context) (bool, error) {
		if !ready() {
			return retry.Repeat(nil)
		}
		return retry.Done(nil)
	}, retry.WithFunc(backoff.Constant(time.Microsecond)))
	fmt.Println(replicas, err)
	// Output: 3 <nil>
}

func ExampleConfig() {
	var config retry.Config
	if err := json.Unmarshal([]byte(`{"max_attempts": 2, "initial_delay": "1us", "policy": "all"}`), &config); err != nil {
		panic(err)
	}
	fmt.Println(retry.Do(context.Background(), func(context.Context) error { return errors.New("busy") }, config))
	// Output: retry: stopped after 2 attempts (no attempts left): busy
}

func ExampleAttempt() {
	mirrors := []string{"eu", "us"}
	err := retry.Do(context.Background(), func(ctx context.Context) error {
		return errors.New(mirrors[retry.Attempt(ctx)-1] + " is down")
	}, retry.WithMaxAttempts(len(mirrors)), retry.WithFunc(backoff.Zero()))
	fmt.Println(err)
	// Output: retry: stopped after 2 attempts (no attempts left): us is down
}

func ExampleAfter() {
	err := retry.Do(context.Background(), func(context.Context) error {
		return retry.After(errors.New("quota exceeded"), 24*time.Hour)
	})
	fmt.Println(errors.Is(err, retry.ErrRetryAfterTooLong))
	// Output: true
}

func ExampleNewBudget() {
	budget := retry.NewBudget(10, 0.1)
	for range 2 {
		fmt.Println(retry.Do(context.Background(), func(context.Context) error { return errors.New("down") },
			retry.WithBudget(budget), retry.WithFunc(backoff.Zero())))
	}
	// Output:
	// retry: stopped after 5 attempts (the retry budget is spent): down
	// retry: stopped after 1 attempt (the retry budget is spent): down
}

// The five connections that lasted use up none of the three attempts.
func ExampleProgress() {
	err := retry.Do(context.Background(), func(ctx context.Context) error {
		if retry.Attempt(ctx) <= 5 {
			return retry.Progress(errors.New("connection lost"))
		}
		return errors.New("connection refused")
	}, retry.WithMaxAttempts(3), retry.WithFunc(backoff.Zero()))
	fmt.Println(err)
	// Output: retry: stopped after 8 attempts (no attempts left): connection refused
}

func ExampleWithObserver() {
	_ = retry.Do(context.Background(), func(context.Context) error { return errors.New("busy") },
		retry.WithMaxAttempts(2), retry.WithFunc(backoff.Constant(time.Millisecond)),
		retry.WithObserver(func(_ context.Context, f retry.Failure) { fmt.Println(f.Attempt, f.Err, f.Delay, f.Cause) }))
	// Output:
	// 1 busy 1ms <nil>
	// 2 busy 0s no attempts left
}

func ExampleWaitAsync() {
	done := retry.WaitAsync(context.Background(), func(ctx context.Context) (bool, error) {
		return retry.Attempt(ctx) == 3, nil
	}, retry.WithFunc(backoff.Zero()))
	fmt.Println(<-done)
	// Output: <nil>
}
