// Package schedule runs one job on one series, with retries and catch-up.
// Reach for [Plan.Run] in a long-lived process, and for [Plan.Step] and
// [Plan.Record] in a reconciler that stores its state and is called again.
//
// A slot is an occurrence that the job runs for. Runs never overlap, and a slot
// that has ended never runs again. Delivery is at least once: a crash during a
// run repeats that slot, so use the slot as an idempotency key. The package is
// no job registry, store or lock service.
package schedule

import (
	"errors"
	"fmt"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/retry"
)

const defaultMaxAttempts = 10

// A Plan says when a job runs, and what happens when it fails or is late.
// Only Series is required.
type Plan struct {
	Series intervalok.Series

	// Retry times a failed slot's retries, which never run at or past the next
	// slot. Each slot starts a fresh curve. An error marked with retry.Permanent
	// ends them, and a hint from retry.After is honoured.
	Retry backoff.Policy
	// MaxAttempts limits the attempts for each slot. 0 means 10, and
	// retry.Unlimited lifts it.
	MaxAttempts int

	// CatchUp says which slots run after downtime, a suspend or a long run.
	CatchUp CatchUp
	// MaxLateness drops slots that are older than this when their turn comes.
	// It doesn't limit retries. 0 means no limit.
	MaxLateness time.Duration
}

// A CatchUp is a rule for slots that passed while the job couldn't run.
type CatchUp int

// The catch-up rules.
const (
	CatchUpLatest CatchUp = iota // the latest runs, once
	CatchUpNone                  // none runs
	CatchUpAll                   // each runs, in order
)

func (p Plan) check() error {
	switch {
	case p.Series == nil:
		return errors.New("schedule: Series is nil: must be a series, such as a cron schedule")
	case p.MaxAttempts < retry.Unlimited:
		return fmt.Errorf("schedule: MaxAttempts %d: must be positive, 0 for the default, or retry.Unlimited", p.MaxAttempts)
	case p.CatchUp < CatchUpLatest || p.CatchUp > CatchUpAll:
		return fmt.Errorf("schedule: CatchUp %d: must be CatchUpLatest, CatchUpNone or CatchUpAll", p.CatchUp)
	case p.MaxLateness < 0:
		return fmt.Errorf("schedule: MaxLateness %v: must not be negative", p.MaxLateness)
	}
	return nil
}
