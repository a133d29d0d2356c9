// Quickstart runs a job on a schedule that is joined with a backoff. It waits for a
// slot, fails, reports errors that carry their backoff state, and succeeds on a retry.
package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/cron"
)

func main() {
	schedule := cron.MustParse("*/2 * * * * *")
	bi := backoff.NewFullJitterBackoffInterval(200 * time.Millisecond)
	say("waiting for a slot: " + schedule.Describe())

	attempt := 0
	for range intervalok.Each(context.Background(), intervalok.Earliest(schedule, bi)) {
		attempt++
		if err := upload(attempt); err != nil {
			bi.Next() // the series now has a retry in it
			say(bi.WrapError(err).Error())
			continue
		}
		bi.Reset() // and now only the schedule again
		say(fmt.Sprintf("uploaded on attempt %d", attempt))
		return // a real program would go on to the next slot
	}
}

// upload stands in for work that fails three times.
func upload(attempt int) error {
	if attempt <= 3 {
		return errors.New("connection refused")
	}
	return nil
}

func say(text string) { fmt.Println(time.Now().Format("15:04:05.000"), text) }
