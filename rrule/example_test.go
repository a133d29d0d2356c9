package rrule_test

import (
	"fmt"
	"time"

	"github.com/intervalok/intervalok/rrule"
)

func ExampleParse() {
	r, err := rrule.Parse("DTSTART;TZID=Europe/Berlin:20260105T090000 RRULE:FREQ=WEEKLY;INTERVAL=2;BYDAY=MO")
	if err != nil {
		panic(err)
	}
	ref := time.Date(2026, 3, 20, 0, 0, 0, 0, r.Location())
	fmt.Println(r.Describe())
	fmt.Println(r.Prev(ref))
	fmt.Println(r.Next(ref))
	// Output:
	// At 09:00 on Monday, every 2 weeks from 5 January 2026 (Europe/Berlin)
	// 2026-03-16 09:00:00 +0100 CET
	// 2026-03-30 09:00:00 +0200 CEST
}

func ExampleWithStart() {
	signedUp := time.Date(2026, 1, 5, 14, 30, 0, 0, time.UTC)
	fmt.Println(rrule.MustParse("FREQ=DAILY;INTERVAL=10", rrule.WithStart(signedUp)))
	// Output:
	// DTSTART:20260105T143000Z
	// RRULE:FREQ=DAILY;INTERVAL=10
}

func ExampleRule_Count() {
	from := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	fmt.Println(rrule.MustParse("FREQ=MONTHLY;BYDAY=FR;BYMONTHDAY=13").Count(from, from.AddDate(400, 0, 0)))
	// Output: 688
}

func ExampleParseError() {
	_, err := rrule.Parse("FREQ=MONTHLY;BYMONTHDAY=32")
	fmt.Println(err)
	// Output: rrule: BYMONTHDAY "32": must be 1 to 31, or -1 to -31 to count from the end, or a list of those
}
