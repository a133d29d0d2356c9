package main

import (
	"errors"
	"fmt"
	"log"
	"testing"
	"testing/synctest"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/cron"
)

// The README shows these lines below its program.
func TestTheSmallParts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		calls := 0
		connect := func() error { calls++; return errors.New("connection refused") }

		bi := backoff.NewFullJitterBackoffInterval(100 * time.Millisecond)
		err := connect()
		for attempt := 1; err != nil && attempt < 5; attempt++ {
			log.Print(bi.WrapError(err)) // connection refused (attempt 1, retry in 41ms)
			time.Sleep(bi.Next())
			err = connect()
		}

		wake := intervalok.Earliest(cron.MustParse("30 2 * * *"), bi) // every night, and sooner after a failure
		fmt.Println(wake.UntilNext(time.Now()))

		if d := wake.UntilNext(time.Now()); calls != 5 || d != bi.State().Interval {
			t.Errorf("%d calls, and the next is in %v", calls, d)
		}
	})
}
