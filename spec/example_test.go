package spec_test

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/intervalok/intervalok/schedule"
	"github.com/intervalok/intervalok/spec"
)

func ExampleSpec_Build() {
	s, err := spec.Spec{
		At:     []string{"0 9 * * MON-FRI"},
		Zone:   "America/New_York",
		Except: []spec.Window{{Dates: []string{"2026-12-25"}}},
	}.Build()
	if err != nil {
		panic(err)
	}
	fmt.Println(s.Describe())
	fmt.Println(s.Next(time.Date(2026, 12, 24, 12, 0, 0, 0, s.Location())))
	// Output:
	// At 09:00 on Monday through Friday, except on 25 December 2026 (America/New_York)
	// 2026-12-28 09:00:00 -0500 EST
}

func ExampleSpec_UnmarshalJSON() {
	var s spec.Spec
	fmt.Println(json.Unmarshal([]byte(`{"at": ["@daily"], "except": [{"until": "@weekly"}]}`), &s))
	// Output: spec: except[0].until: unknown key "until": must be one of from, to, for, days, dates, name
}

func ExampleSchedule_Except() {
	s, err := spec.Spec{At: []string{"@hourly"}, Except: []spec.Window{{From: "2026-12-18T18:00:00Z", For: "400h"}}}.Build()
	if err != nil {
		panic(err)
	}
	plan := schedule.Plan{Series: s, Blackout: s.Except()}
	fmt.Println(plan.Blackout.UntilOutside(time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC)))
	// Output: 10h0m0s
}
