// Payroll loads a stored spec for "the 25th at 09:00 in London, or the working
// day before", and lists the paydays that it gives.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/spec"
)

const stored = `{
  "at": ["0 9 25 * *"],
  "zone": "Europe/London",
  "except": [{"days": "0 0 * * SAT,SUN"}, {"dates": ["2026-12-25", "2026-12-28"]}],
  "roll": "back",
  "end": "2027-01-31"
}`

func main() {
	paydays, err := load([]byte(stored))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(paydays.Describe())
	for day := range intervalok.Forward(paydays, time.Date(2026, 10, 1, 0, 0, 0, 0, paydays.Location())) {
		fmt.Println(day.Format("Mon 2 Jan 2006 15:04 MST"))
	}
}

func load(data []byte) (*spec.Schedule, error) {
	var s spec.Spec
	if err := json.Unmarshal(data, &s); err != nil {
		return nil, err
	}
	return s.Build()
}
