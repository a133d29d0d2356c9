// Tickets loads a help desk's opening hours from a stored spec. It works out when a
// ticket is due, after eight office hours, and how long it has been open.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"time"

	"github.com/intervalok/intervalok/spec"
)

const stored = `{
  "zone": "America/New_York",
  "during": [{"name": "office hours", "from": "0 9 * * MON-FRI", "to": "0 17 * * *"}],
  "except": [{"name": "holidays", "dates": ["2027-01-01", "2027-01-18", "2027-02-15"]}],
  "end": "2027-02-28"
}`

func main() {
	var calendar spec.Spec
	if err := json.Unmarshal([]byte(stored), &calendar); err != nil {
		log.Fatal(err)
	}
	office, err := calendar.OpenHours()
	if err != nil {
		log.Fatal(err)
	}

	est := time.FixedZone("EST", -5*60*60)
	opened := time.Date(2027, 1, 15, 15, 0, 0, 0, est) // the Friday before a holiday
	now := time.Date(2027, 1, 19, 10, 30, 0, 0, est)
	const layout = "Mon 2 Jan 15:04"

	due, ok := office.Add(opened, 8*time.Hour)
	open := office.Elapsed(opened, now)
	if !ok {
		log.Fatal("no due time was found: the calendar ends first, or is too costly to search")
	}
	fmt.Printf("opened %s, due %s\n", opened.Format(layout), due.Format(layout))
	fmt.Printf("on %s it has been open for %v, with %v left\n", now.Format(layout), open, office.Elapsed(now, due))
}
