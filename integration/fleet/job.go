package main

import (
	"context"
	"errors"
	"log"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/backoff"
)

// reportArgs makes a job unique by its slot.
type reportArgs struct {
	Slot time.Time `json:"slot"`
}

func (reportArgs) Kind() string { return "report" }

// periodic inserts one job for each slot of s. A new leader inserts the latest
// slot at once, which River drops if the old leader got there first.
func periodic(s intervalok.Series) *river.PeriodicJob {
	return river.NewPeriodicJob(intervalok.AsSchedule(s), func() (river.JobArgs, *river.InsertOpts) {
		// River calls this up to 100 ms before the slot.
		slot, ok := intervalok.Latest(s, time.Now().Add(100*time.Millisecond))
		if !ok {
			return nil, nil
		}
		return reportArgs{Slot: slot.UTC()}, &river.InsertOpts{
			// By default, a job that was discarded or canceled may be inserted again.
			UniqueOpts: river.UniqueOpts{ByArgs: true, ByState: rivertype.JobStates()},
		}
	}, &river.PeriodicJobOpts{RunOnStart: true})
}

type retryPolicy struct{ delays backoff.Func }

func (p retryPolicy) NextRetry(job *rivertype.JobRow) time.Time {
	return time.Now().Add(p.delays(context.Background(), uint(len(job.Errors)+1)))
}

// report stands in for work that fails twice for each slot.
func report(_ context.Context, job *river.Job[reportArgs]) (err error) {
	outcome := "done"
	if job.Attempt <= 2 {
		outcome, err = "failed", errors.New("warehouse is busy")
	}
	log.Printf("slot %s, attempt %d: %s", job.Args.Slot.Format(time.TimeOnly), job.Attempt, outcome)
	return err
}
