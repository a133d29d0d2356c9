// Quickstart waits for a cron slot, fails, retries with jittered backoff, and
// reports errors that carry their backoff state.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/cron"
)

func main() {
	everyOtherSecond := cron.MustParse("*/2 * * * * *")
	say("waiting for a slot: " + everyOtherSecond.Describe())
	slot, err := intervalok.Wait(context.Background(), everyOtherSecond)
	if err != nil {
		log.Fatal(err)
	}
	say("running the slot of " + slot.Format(time.TimeOnly))

	bi := backoff.NewFullJitterBackoffInterval(200 * time.Millisecond)
	for attempt := 1; ; attempt++ {
		err := upload(attempt)
		if err == nil {
			say(fmt.Sprintf("uploaded on attempt %d", attempt))
			return
		}
		delay := bi.Next()
		say(bi.WrapError(err).Error())
		time.Sleep(delay)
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
