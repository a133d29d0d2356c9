package intervalok_test

import (
	"context"
	"fmt"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/cron"
)

func ExampleEarliest() {
	nightly := cron.MustParse("30 2 * * *")
	bi := backoff.NewPercentJitterBackoffInterval(time.Minute, backoff.WithRandomizer(0))
	wake := intervalok.Earliest(nightly, bi) // on schedule, and sooner after a failure

	now := time.Date(2026, 1, 1, 2, 30, 0, 0, time.UTC)
	fmt.Println(wake.UntilNext(now))
	bi.NextAt(now)
	fmt.Println(wake.UntilNext(now))
	// Output:
	// 24h0m0s
	// 1m0s
}

func ExampleCount() {
	lastRun := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	fmt.Println(intervalok.Count(cron.MustParse("*/5 * * * *"), lastRun, lastRun.AddDate(1, 0, 0)))
	// Output: 105120
}

func ExampleForward() {
	start := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	quarter := intervalok.Between(cron.MustParse("0 9 LW * *"), start, start.AddDate(0, 3, 0))
	for payday := range intervalok.Forward(quarter, start) {
		fmt.Println(payday.Format("Mon 2 Jan"))
	}
	// Output:
	// Fri 30 Jan
	// Fri 27 Feb
	// Tue 31 Mar
}

func ExampleWait() {
	_, err := intervalok.Wait(context.Background(), cron.MustParse("0 0 30 2 *"))
	fmt.Println(err)
	// Output: intervalok: the series has no next occurrence
}
