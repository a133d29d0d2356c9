// Readme is the program that the README opens with. Stop it with Ctrl-C.
package main

import (
	"context"
	"log"
	"os"
	"os/signal"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/cron"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	schedule := cron.MustParse("*/5 * * * * *") // every 5 seconds; "30 2 * * *" is every night
	bi := backoff.NewFullJitterBackoffInterval(time.Second)

	for range intervalok.Each(ctx, intervalok.Earliest(schedule, bi)) {
		if err := os.Rename("inbox.csv", "done.csv"); err != nil { // your job
			bi.Next()
			log.Print(bi.WrapError(err)) // ... no such file or directory (attempt 1, retry in 412ms)
			continue
		}
		bi.Reset()
	}
}
