package cron_test

import (
	"errors"
	"fmt"
	"time"

	robfig "github.com/robfig/cron/v3"

	"github.com/intervalok/intervalok/cron"
)

func ExampleParse() {
	s, err := cron.Parse("CRON_TZ=Europe/Berlin 30 2 * * *")
	if err != nil {
		panic(err)
	}
	ref := time.Date(2026, 3, 28, 12, 0, 0, 0, s.Location())
	fmt.Println(s.Describe())
	fmt.Println(s.Prev(ref))
	fmt.Println(s.Next(ref)) // 02:30 is in a gap that night
	fmt.Println(s.UntilNext(ref))
	// Output:
	// At 02:30 every day (Europe/Berlin)
	// 2026-03-28 02:30:00 +0100 CET
	// 2026-03-29 03:00:00 +0200 CEST
	// 14h0m0s
}

func ExampleSchedule_Warnings() {
	for _, w := range cron.MustParse("0 0 13 * FRI").Warnings() {
		fmt.Println(w)
	}
	// Output:
	// day-of-week "FRI": both day fields are restricted, so a day that matches either one runs; put + before the weekday to require both
}

func ExampleFromSchedule() {
	theirs, err := robfig.ParseStandard("0 9 * * *")
	if err != nil {
		panic(err)
	}
	fmt.Println(cron.FromSchedule(theirs).SincePrev(time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)))
	// Output: 3h0m0s
}

func ExampleWithDialect() {
	// To Quartz, weekday 2 is Monday.
	fmt.Println(cron.MustParse("0 0 9 ? * 2", cron.WithDialect(cron.Quartz)).Describe())
	// Output: At 09:00 on Monday
}

func ExampleWithHashKey() {
	fmt.Println(cron.MustParse("H H(0-7) * * *", cron.WithHashKey("billing/nightly")).Describe())
	// Output: At 03:58 every day
}

func ExampleWithFold() {
	s := cron.MustParse("TZ=Europe/Berlin 30 2 * * *", cron.WithFold(cron.FoldSecond))
	fmt.Println(s.Next(time.Date(2026, 10, 25, 0, 0, 0, 0, s.Location())))
	// Output: 2026-10-25 02:30:00 +0100 CET
}

func ExampleSchedule_Count() {
	s := cron.MustParse("TZ=Europe/Berlin @hourly")
	midnight := time.Date(2026, 10, 25, 0, 0, 0, 0, s.Location())
	fmt.Println(s.Count(midnight, midnight.AddDate(0, 0, 1)))
	// Output: 25
}

func ExampleSchedule_MarshalText() {
	text, err := cron.MustParse("rate(5 minutes)", cron.WithDialect(cron.EventBridge)).MarshalText()
	fmt.Println(string(text), err)
	// Output: DIALECT=eventbridge rate(5 minutes) <nil>
}

func ExampleParseError_Reason() {
	_, err := cron.Parse("0 25 * * *")
	if e, ok := errors.AsType[*cron.ParseError](err); ok {
		fmt.Printf("The %s, at byte %d, %s.\n", e.Field, e.Offset, e.Reason())
	}
	// Output: The hour, at byte 2, must be 0 to 23.
}

func ExampleNewParser() {
	c := robfig.New(robfig.WithParser(cron.NewParser()))
	_, err := c.AddFunc("0 9 LW * *", func() {})
	fmt.Println(err)
	// Output: <nil>
}

func ExampleSchedule_Notes() {
	for _, note := range cron.MustParse("*/7 * * * *").Notes() {
		fmt.Println(note)
	}
	// Output:
	// minute "*/7": 7 doesn't divide 60, so minute 56 is followed by minute 0 after a gap of 4 minutes, and not 7
}
