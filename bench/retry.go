package main

import (
	"context"
	"fmt"
	"time"

	avast "github.com/avast/retry-go/v4"
	cenkalti "github.com/cenkalti/backoff/v7"
	sethvargo "github.com/sethvargo/go-retry"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/retry"
)

// curves makes a contender that goes through ten attempts, again and again.
func curves(name string, reset func(), delay func(attempt int) time.Duration) contender {
	const attempts, repeats = 10, 25
	return contender{name, attempts * repeats, func() {
		var sum time.Duration
		for range repeats {
			reset()
			for attempt := 1; attempt <= attempts; attempt++ {
				sum += delay(attempt)
			}
		}
		sink = int64(sum)
	}}
}

func backoffRows() {
	policy := must(backoff.NewPolicy(backoff.FullJitter, 500*time.Millisecond, backoff.WithCap(time.Minute)))
	bi, theirs := policy.New(), cenkalti.NewExponentialBackOff()
	r := race(
		curves("Delay", func() {}, func(attempt int) time.Duration { return policy.Delay(attempt, 0) }),
		curves("Next", bi.Reset, func(int) time.Duration { return bi.Next() }),
		curves("cenkalti", theirs.Reset, func(int) time.Duration { return theirs.NextBackOff() }),
		repeat("Now", func() { sink = time.Now().UnixNano() }))
	delay, next, peer, now := r[0], r[1], r[2], r[3]
	printRow("`Policy.Delay`, full jitter", delay, times(peer.ns/delay.ns)+" cenkalti", "1x", delay.ns <= peer.ns && delay.allocs == 0)
	extra := (next.ns - now.ns) / peer.ns
	printRow("`BackoffInterval.Next`", next, fmt.Sprintf("`time.Now` plus %s the time of cenkalti, which alone takes %s", times(extra), duration(peer.ns)),
		"at most 2.5x", extra <= 2.5 && next.allocs == 0)
}

// retryRows calls each library as its documentation does. sethvargo's backoffs
// hold state, so each call needs a new one.
func retryRows() {
	ctx := context.Background()
	ok := func(context.Context) error { return nil }
	plain := func() error { return nil }
	valued := func() (int, error) { return 0, nil }
	row := func(operation string, r []timing) {
		best := fastest(r[1:])
		printRow(operation, r[0], times(best.ns/r[0].ns)+" "+best.name+", the fastest peer", "1x", r[0].ns <= best.ns && r[0].allocs == 0)
	}
	row("`retry.Do`, success at once", race(
		repeat("ours", func() { _ = retry.Do(ctx, ok) }),
		repeat("cenkalti", func() { _, _ = cenkalti.Retry(ctx, valued) }),
		repeat("sethvargo", func() { _ = sethvargo.Exponential(ctx, time.Second, ok) }),
		repeat("avast", func() { _ = avast.Do(plain) })))
	row("`retry.Do`, with an attempt limit", race(
		repeat("ours", func() { _ = retry.Do(ctx, ok, retry.WithMaxAttempts(3)) }),
		repeat("cenkalti", func() { _, _ = cenkalti.Retry(ctx, valued, cenkalti.WithMaxTries(3)) }),
		repeat("sethvargo", func() { _ = sethvargo.Do(ctx, sethvargo.WithMaxRetries(2, sethvargo.NewExponential(time.Second)), ok) }),
		repeat("avast", func() { _ = avast.Do(plain, avast.Attempts(3)) })))
}
