// Reconciler drives a plan as a Kubernetes controller would: each call loads
// the stored state, does what is due, and returns a delay to requeue after.
// The time is simulated, so it runs at once.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/schedule"
)

// A resource stands in for an object in an API server.
type resource struct {
	status []byte
	syncs  int
}

func main() {
	policy, err := backoff.ParsePolicy("none base=5m")
	if err != nil {
		log.Fatal(err)
	}
	plan := schedule.Plan{Series: cron.MustParse("@hourly"), Retry: policy}
	r := &resource{status: []byte("{}")}
	now := time.Date(2026, 1, 1, 8, 20, 0, 0, time.UTC)
	for range 4 {
		requeueAfter, err := reconcile(plan, r, now)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s requeue after %v\n", now.Format("15:04"), requeueAfter)
		now = now.Add(requeueAfter)
	}
}

func reconcile(plan schedule.Plan, r *resource, now time.Time) (time.Duration, error) {
	var state schedule.State
	if err := json.Unmarshal(r.status, &state); err != nil {
		return 0, err
	}
	for {
		step, err := plan.Step(state, now)
		if err = errors.Join(err, r.store(step.State)); err != nil || !step.Run {
			return step.Wait, err
		}
		var event schedule.Event
		state, event = plan.Record(step.State, r.sync(step.Slot), now)
		fmt.Println(now.Format("15:04"), event)
	}
}

func (r *resource) store(s schedule.State) (err error) {
	r.status, err = json.Marshal(s)
	return err
}

// sync stands in for work that fails twice.
func (r *resource) sync(time.Time) error {
	r.syncs++
	if r.syncs <= 2 {
		return errors.New("quota exceeded")
	}
	return nil
}
