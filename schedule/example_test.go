package schedule_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/schedule"
)

func ExamplePlan_Run() {
	// Three days of slots, all missed since the state was stored.
	stored := schedule.State{Slot: time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)}
	nights := intervalok.Between(cron.MustParse("CRON_TZ=UTC 30 2 * * *"), stored.Slot, stored.Slot.AddDate(0, 0, 3))

	plan := schedule.Plan{Series: nights, CatchUp: schedule.CatchUpAll}
	_ = plan.Run(context.Background(), func(_ context.Context, slot time.Time) error {
		fmt.Println("backup for", slot.UTC())
		return nil
	}, schedule.WithState(stored))
	// Output:
	// backup for 2020-01-01 02:30:00 +0000 UTC
	// backup for 2020-01-02 02:30:00 +0000 UTC
	// backup for 2020-01-03 02:30:00 +0000 UTC
}

func ExamplePlan_Step() {
	plan := schedule.Plan{Series: cron.MustParse("@hourly")}
	state := schedule.State{Slot: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}
	now := state.Slot.Add(200 * time.Minute)

	step, _ := plan.Step(state, now)
	fmt.Println(step.Run, step.Slot.Format("15:04"), step.Missed)
	state, event := plan.Record(step.State, nil, now)
	fmt.Println(event)
	step, _ = plan.Step(state, now)
	fmt.Println(step.Run, step.Wait)
	// Output:
	// true 03:00 2
	// slot 2026-01-01T03:00:00Z succeeded on attempt 1
	// false 40m0s
}

func ExamplePlan_Validate() {
	fmt.Println(schedule.Plan{Series: cron.MustParse("@daily"), MaxLateness: -time.Hour}.Validate())
	// Output: schedule: MaxLateness -1h0m0s: must not be negative
}

func ExamplePlan_Record() {
	slot := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	plan := schedule.Plan{Series: cron.MustParse("@daily"), MaxAttempts: 1}
	_, event := plan.Record(schedule.State{Slot: slot, Running: true}, errors.New("disk full"), slot)
	fmt.Println(event)
	// Output: slot 2026-01-01T00:00:00Z gave up: retry: stopped after 1 attempt (no attempts left): disk full
}

func ExamplePlan_Trigger() {
	plan := schedule.Plan{Series: cron.MustParse("@daily")}
	now := time.Date(2026, 1, 1, 15, 0, 0, 0, time.UTC)
	step, _ := plan.Step(plan.Trigger(schedule.State{}, now), now)
	fmt.Println(step.Run, step.Slot, step.State.Next)
	// Output: true 2026-01-01 15:00:00 +0000 UTC 2026-01-02 00:00:00 +0000 UTC
}

func ExamplePlan_Skip() {
	plan := schedule.Plan{Series: cron.MustParse("@daily")}
	paused := schedule.State{Slot: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}
	now := time.Date(2026, 1, 9, 15, 0, 0, 0, time.UTC)
	step, _ := plan.Step(plan.Skip(paused, now), now)
	fmt.Println(step.Run, step.Missed, step.Wait)
	// Output: false 0 9h0m0s
}

func ExampleRunner() {
	folder, err := os.MkdirTemp("", "state")
	if err != nil {
		log.Fatal(err)
	}
	dir, err := schedule.OpenDir(folder)
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	defer dir.Close()
	ctx, stop := context.WithCancel(context.Background())
	defer stop()

	r := schedule.Runner{Store: dir, Notify: func(name string, e schedule.Event) {
		fmt.Println(name, e.Kind)
		stop()
	}}
	backup := func(context.Context, time.Time) error { return nil }
	if err := errors.Join(r.Set("backup", schedule.Plan{Series: cron.MustParse("30 2 * * *")}, backup), r.Trigger("backup")); err != nil {
		fmt.Println(err)
	}
	fmt.Println(r.Run(ctx))
	status, _ := r.Status("backup")
	fmt.Println(status.Err, status.State.Succeeded.IsZero())
	// Output:
	// backup succeeded
	// context canceled
	// <nil> false
}
