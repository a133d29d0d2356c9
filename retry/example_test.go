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
