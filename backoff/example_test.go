package backoff_test

import (
	"errors"
	"fmt"
	"time"

	"github.com/intervalok/intervalok/backoff"
)

func ExampleNewFullJitterBackoffInterval() {
	doSomething := func() error { return nil }

	bi := backoff.NewFullJitterBackoffInterval(500 * time.Millisecond)
	for {
		if err := doSomething(); err != nil {
			time.Sleep(bi.Next())
			continue
		}
		break
	}
	fmt.Println(bi.State().Attempt, "failures")
	// Output: 0 failures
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
