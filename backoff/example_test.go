package backoff_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/intervalok/intervalok/backoff"
)

func ExampleNewFullJitterBackoffInterval() {
	ctx, calls := context.Background(), 0
	connect := func(context.Context) error {
		calls++
		if calls == 1 {
			return errors.New("connection refused")
		}
		return nil
	}

	bi := backoff.NewFullJitterBackoffInterval(100*time.Millisecond, backoff.WithCap(2*time.Second))
	err := connect(ctx)
	for attempt := 1; err != nil && attempt < 10 && ctx.Err() == nil; attempt++ {
		time.Sleep(bi.Next())
		err = connect(ctx)
	}
	fmt.Println(calls, err)
	// Output: 2 <nil>
}

func ExampleBackoffInterval_WrapError() {
	addTen := func(prev backoff.State) time.Duration { return prev.Interval + 10*time.Second }
	bi := backoff.NewBackoffInterval(addTen, func() time.Duration { return 0 })
	bi.Next()
	bi.Next()
	fmt.Println(bi.WrapError(errors.New("connection refused")))
	// Output: connection refused (attempt 2, retry in 20s)
}

func ExampleParsePolicy() {
	p, err := backoff.ParsePolicy("equal base=1s cap=5s")
	if err != nil {
		panic(err)
	}
	for attempt := 1; attempt <= 4; attempt++ {
		fmt.Println(p.Range(attempt))
	}
	// Output:
	// 500ms 1s
	// 1s 2s
	// 2s 4s
	// 2.5s 5s
}

func ExampleKeyed() {
	p, err := backoff.NewPolicy(backoff.NoJitter, time.Second)
	if err != nil {
		panic(err)
	}
	perHost := backoff.NewKeyed[string](p)
	fmt.Println(perHost.When("a"), perHost.When("a"), perHost.When("b"))
	// Output: 1s 2s 1s
}

func ExampleNewPolicy() {
	p, err := backoff.NewPolicy(backoff.EqualJitter, time.Second, backoff.WithCap(time.Minute))
	fmt.Println(p, err)
	// Output: equal base=1s cap=1m multiplier=2 <nil>
}

func ExamplePolicy_Advance() {
	p, err := backoff.ParsePolicy("none base=1m")
	if err != nil {
		panic(err)
	}
	now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	state := p.Advance(p.Advance(backoff.State{}, now), now)
	stored, err := json.Marshal(state)
	fmt.Println(string(stored), err, state.Due(now.Add(time.Minute)))
	// Output: {"attempt":2,"interval":"2m0s","failed_at":"2026-01-01T00:00:00Z"} <nil> false
}

func ExampleBackoffInterval_Sleep() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Millisecond)
	defer cancel()
	fmt.Println(backoff.NewEqualJitterBackoffInterval(time.Hour).Sleep(ctx))
	// Output: context deadline exceeded
}

func ExampleCapped() {
	delays := backoff.Capped(backoff.Fibonacci(time.Second), 6*time.Second)
	fmt.Println(delays(context.Background(), 5), delays(context.Background(), 6))
	// Output: 5s 6s
}

func ExampleWithSteps() {
	p, err := backoff.NewPolicy(backoff.NoJitter, 0, backoff.WithSteps(time.Hour, 24*time.Hour, 72*time.Hour))
	if err != nil {
		panic(err)
	}
	bi := p.New()
	fmt.Println(p)
	fmt.Println(bi.Next(), bi.Next(), bi.Next(), bi.Next())
	// Output:
	// none steps=1h,1d,3d
	// 1h0m0s 24h0m0s 72h0m0s 72h0m0s
}

func ExampleBackoffInterval_Sleep_logging() {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	connect := func() error { return errors.New("connection refused") }
	bi := backoff.NewPercentJitterBackoffInterval(time.Second, backoff.WithRandomizer(0))

	for err := connect(); err != nil; err = connect() {
		fmt.Println(bi.WrapError(err))
		if bi.Sleep(ctx) != nil {
			break // the context has ended
		}
	}
	// Output: connection refused (attempt 1, retry in 1s)
}
