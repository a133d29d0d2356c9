package window_test

import (
	"fmt"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/window"
)

func ExampleDuring() {
	nights := window.FromTo(cron.MustParse("0 22 * * *"), cron.MustParse("0 6 * * *"))
	s := window.During(cron.MustParse("*/15 * * * *"), nights)

	noon := time.Date(2026, 10, 24, 12, 0, 0, 0, berlin) // the clocks go back that night
	fmt.Println(s.UntilNext(noon), intervalok.Count(s, noon, noon.AddDate(0, 0, 1)))
	// Output: 10h0m0s 36
}

func ExampleExcept() {
	holidays := window.Days(intervalok.At(time.Date(2026, 12, 25, 0, 0, 0, 0, berlin)), berlin)
	s := window.Except(cron.MustParse("TZ=Europe/Berlin 0 9 * * MON-FRI"), holidays)
	fmt.Println(intervalok.Next(s, time.Date(2026, 12, 24, 12, 0, 0, 0, berlin)))
	// Output: 2026-12-28 09:00:00 +0100 CET true
}

func ExampleRollBack() {
	weekends := window.Days(cron.MustParse("0 0 * * SAT,SUN"), berlin)
	payday := window.RollBack(cron.MustParse("TZ=Europe/Berlin 0 9 25 * *"), weekends, berlin)
	fmt.Println(intervalok.Next(payday, time.Date(2026, 10, 1, 0, 0, 0, 0, berlin)))
	// Output: 2026-10-23 09:00:00 +0200 CEST true
}

func ExampleRollForward() {
	weekends := window.Days(cron.MustParse("0 0 * * SAT,SUN"), time.UTC)
	fmt.Println(intervalok.Next(window.RollForward(cron.MustParse("@monthly"), weekends, time.UTC), t0))
	// Output: 2026-02-02 00:00:00 +0000 UTC true
}

func ExampleUnion() {
	backup := window.Lasting(cron.MustParse("0 0 * * *"), 2*time.Hour)
	patching := window.Lasting(cron.MustParse("0 2 1 * *"), time.Hour)
	busy := window.Union(backup, patching)
	fmt.Println(busy.Contains(t0), busy.UntilOutside(t0))
	// Output: true 3h0m0s
}

func ExampleRoll() {
	weekends := window.Days(cron.MustParse("0 0 * * SAT,SUN"), berlin)
	thirdWorkingDay := window.Roll(cron.MustParse("TZ=Europe/Berlin 0 9 1 * *"), 3, weekends, berlin)
	fmt.Println(intervalok.Next(thirdWorkingDay, time.Date(2027, 5, 1, 0, 0, 0, 0, berlin)))
	// Output: 2027-05-05 09:00:00 +0200 CEST true
}

func ExampleSet_Add() {
	office := window.FromTo(cron.MustParse("0 9 * * MON-FRI"), cron.MustParse("0 17 * * *"))
	friday := time.Date(2027, 1, 8, 15, 0, 0, 0, berlin)
	due, _ := office.Add(friday, 8*time.Hour)
	fmt.Println(due, office.Elapsed(friday, due))
	// Output: 2027-01-11 15:00:00 +0100 CET 8h0m0s
}
