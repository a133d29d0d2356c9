package cron_test

import (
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
