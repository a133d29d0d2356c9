// Customers is the scheduler of a product whose customers each have a schedule. The
// schedules are rows in SQLite or PostgreSQL, and any number of these processes share the
// work through River. product.go has what the product's pages would call, and worker.go
// has the job that follows a plan.
//
//	go run ./customers -add acme -spec '{"at": ["*/5 * * * * *"]}'
package main

import (
	"context"
	"encoding/json"
	"flag"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/intervalok/intervalok/spec"
)

func main() {
	set := settings{bill: bill}
	flag.StringVar(&set.database, "database", filepath.Join(os.TempDir(), "intervalok-customers.db"), "a postgres:// URL, or a SQLite file")
	flag.IntVar(&set.workers, "workers", 10, "how many attempts to make at once")
	flag.DurationVar(&set.limit, "limit", time.Hour, "the longest that an attempt may take; a dead worker's plans wait a little longer than this")
	customer := flag.String("add", "", "add this `customer` before starting")
	var form spec.Spec
	flag.Func("spec", "that customer's spec, in `JSON`", func(text string) error { return json.Unmarshal([]byte(text), &form) })
	flag.Parse()
	if err := serve(set, *customer, form); err != nil {
		log.Fatal(err)
	}
}

// serve works until it gets a signal, and then lets the running attempts finish.
func serve(set settings, customer string, form spec.Spec) error {
	ctx := context.Background()
	signalled, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	s, err := open(ctx, set)
	if err != nil {
		return err
	}
	defer s.db.Close()
	if customer != "" {
		if err := s.create(ctx, customer, form, time.Now()); err != nil {
			return err
		}
	}
	if err := s.river.Start(ctx); err != nil {
		return err
	}
	<-signalled.Done()
	stop() // a second signal ends the process at once
	return s.river.Stop(ctx)
}

// bill stands in for the product's work.
func bill(_ context.Context, customer string, slot time.Time, attempt int) error {
	log.Printf("billing %s for %s, attempt %d", customer, slot.Format(time.RFC3339), attempt)
	return nil
}
