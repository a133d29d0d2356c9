package spec_test

import (
	"encoding/json"
	"errors"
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

func ExampleSpec_OpenHours() {
	office, err := spec.Spec{
		During: []spec.Window{{From: "0 9 * * MON-FRI", To: "0 17 * * *"}},
		Except: []spec.Window{{Dates: []string{"2027-01-01"}}},
	}.OpenHours()
	if err != nil {
		panic(err)
	}
	fmt.Println(office.Add(time.Date(2026, 12, 31, 15, 0, 0, 0, time.UTC), 8*time.Hour))
	// Output: 2027-01-04 15:00:00 +0000 UTC true
}

func ExampleErrorList() {
	form := spec.Spec{At: []string{"@daily", "0 25 * * *"}, Roll: "sideways"}

	_, err := form.Build()
	faults, _ := errors.AsType[spec.ErrorList](err)
	for _, fault := range faults {
		fmt.Println(fault.Path) // show fault.Err beside this field
	}
	// Output:
	// at[1]
	// roll
}
