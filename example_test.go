package intervalok_test

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/schedule"
)

func Example() {
	hourly := cron.MustParse("0 * * * *")
	bi := backoff.NewPercentJitterBackoffInterval(time.Minute, backoff.WithRandomizer(0))
	wake := intervalok.Earliest(hourly, bi) // on the hour, or sooner for a retry

	now := time.Date(2027, 1, 1, 9, 15, 0, 0, time.UTC)
	fmt.Println(hourly.UntilNext(now), hourly.SincePrev(now)) // 45m0s 15m0s
	fmt.Println(wake.UntilNext(now))                          // 45m0s

	bi.NextAt(now)                   // the job has failed
	fmt.Println(bi.UntilNext(now))   // 1m0s
	fmt.Println(wake.UntilNext(now)) // 1m0s

	err := bi.WrapError(errors.New("connection refused"))
	fmt.Println(err) // connection refused (attempt 1, retry in 1m)

	// Output:
	// 45m0s 15m0s
	// 45m0s
	// 1m0s
	// 1m0s
	// connection refused (attempt 1, retry in 1m)
}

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

func ExampleEvery() {
	anchor := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	s, ref := intervalok.Every(90*time.Minute, anchor), anchor.Add(4*time.Hour)
	fmt.Println(s.UntilNext(ref), s.SincePrev(ref))
	// Output: 30m0s 1h0m0s
}

func ExampleAt() {
	launch := time.Date(2026, 6, 1, 9, 0, 0, 0, time.UTC)
	reminders := intervalok.At(launch.AddDate(0, 0, -7), launch.Add(-time.Hour))
	fmt.Println(intervalok.Next(reminders, launch.AddDate(0, 0, -1)))
	fmt.Println(reminders.UntilNext(launch) == intervalok.Never)
	// Output:
	// 2026-06-01 08:00:00 +0000 UTC true
	// true
}

func ExampleBetween() {
	start := time.Date(2026, 7, 1, 0, 0, 0, 0, time.UTC)
	july := intervalok.Between(cron.MustParse("0 9 * * MON"), start, start.AddDate(0, 1, 0))
	fmt.Println(intervalok.Prev(july, start.AddDate(1, 0, 0)))
	// Output: 2026-07-27 09:00:00 +0000 UTC true
}

func ExampleOffset() {
	warmUp := intervalok.Offset(cron.MustParse("@monthly"), -10*time.Minute)
	fmt.Println(intervalok.Next(warmUp, time.Date(2026, 2, 1, 0, 0, 0, 0, time.UTC)))
	// Output: 2026-02-28 23:50:00 +0000 UTC true
}

func ExampleLatest() {
	noon := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	fmt.Println(intervalok.Latest(cron.MustParse("@hourly"), noon))
	fmt.Println(intervalok.Prev(cron.MustParse("@hourly"), noon))
	// Output:
	// 2026-01-01 12:00:00 +0000 UTC true
	// 2026-01-01 11:00:00 +0000 UTC true
}

func ExampleBackward() {
	for day := range intervalok.Backward(cron.MustParse("0 0 13 * +FRI"), time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)) {
		if day.Year() < 2026 {
			break
		}
		fmt.Println(day.Month())
	}
	// Output:
	// November
	// March
	// February
}

func ExampleEach() {
	once := intervalok.At(time.Now().Add(100 * time.Millisecond))
	bi := backoff.NewPercentJitterBackoffInterval(time.Millisecond, backoff.WithRandomizer(0))
	for range intervalok.Each(context.Background(), intervalok.Earliest(once, bi)) {
		if bi.State().Attempt < 2 { // the job fails twice
			bi.Next()
			fmt.Println(bi.WrapError(errors.New("connection refused")))
			continue
		}
		bi.Reset()
		fmt.Println("done")
	}
	// Output:
	// connection refused (attempt 1, retry in 1ms)
	// connection refused (attempt 2, retry in 2ms)
	// done
}

func ExampleTick() {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	reload := make(chan struct{})
	job := func(time.Time) { fmt.Println("ran"); cancel() }

	ticks := intervalok.Tick(ctx, cron.MustParse("@every 100ms"))
	for {
		select {
		case slot, open := <-ticks:
			if !open {
				return // the context or the series has ended
			}
			job(slot)
		case <-reload:
			fmt.Println("reloading")
		}
	}
	// Output: ran
}

func ExampleAsSchedule() {
	forRiver := intervalok.AsSchedule(intervalok.Offset(cron.MustParse("@hourly"), 90*time.Second))
	fmt.Println(forRiver.Next(time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)))
	// Output: 2026-01-01 12:01:30 +0000 UTC
}

// traced is a wrapper that behaves as the series inside it does.
type traced struct {
	intervalok.Series
	name string
}

func (t traced) Rebuild(replace func(intervalok.Series) intervalok.Series) intervalok.Series {
	t.Series = replace(t.Series)
	return t
}

func ExampleComposite() {
	failed := time.Date(2026, 1, 1, 9, 0, 0, 0, time.UTC)
	retry := backoff.State{Attempt: 1, Interval: time.Minute, FailedAt: failed}
	plan := schedule.Plan{Series: traced{intervalok.Earliest(cron.MustParse("@daily"), retry), "report"}}

	// Through Rebuild the plan finds the backoff, and so doesn't take its failure for a slot.
	step, _ := plan.Step(schedule.State{Slot: failed.Add(-time.Hour)}, failed)
	fmt.Println(step.Run, step.Wait)
	// Output: false 1m0s
}
