package schedule

import (
	"cmp"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/internal/attempt"
	"github.com/intervalok/intervalok/internal/facet"
	"github.com/intervalok/intervalok/internal/span"
	"github.com/intervalok/intervalok/retry"
)

// Record takes the state of a step that said Run, and the job's result at now.
// It returns the state to store, and what became of the attempt. It draws the
// delay of any retry.
func (p Plan) Record(s State, result error, now time.Time) (State, Event) {
	now = now.Round(0)
	s.prepare(now)
	n, lastDelay := attempt.After(s.Retry.Attempt), s.Retry.Interval
	s.IdleSince = now
	s.endSlot()
	if result == nil {
		return s, Event{Kind: Succeeded, Slot: s.Slot, Attempt: n}
	}
	if retry.IsPermanent(result) {
		return s, gaveUp(s.Slot, n, result, retry.ErrPermanent, now)
	}
	hint, _ := retry.Hint(result)
	failed := s
	failed.Retry = backoff.State{Attempt: n, Interval: span.AtLeast(p.Retry.Delay(n, lastDelay), hint), FailedAt: now}
	cause := p.noRetry(facet.WorkOf(p.Series), &failed, now)
	if cause == nil && hint > attempt.LongestHint {
		cause = retry.ErrRetryAfterTooLong
	}
	if cause != nil {
		return s, gaveUp(s.Slot, n, result, cause, now)
	}
	return failed, Event{Kind: Retrying, Slot: s.Slot, Attempt: n, RetryAt: failed.Retry.RetryAt(), Err: result}
}

// noRetry returns why the failed slot in s can't be retried, if it can't.
func (p *Plan) noRetry(work facet.Work, s *State, now time.Time) error {
	if limit := cmp.Or(p.MaxAttempts, attempt.DefaultLimit); limit != retry.Unlimited && s.Retry.Attempt >= limit {
		return retry.ErrExhausted
	}
	if !work.FailedAt.IsZero() && !work.FailedAt.Before(s.Slot) {
		return ErrNextSlot // a backoff in the series has the failure, and times the next slot
	}
	if next, ok := intervalok.Next(work.Slots, s.settled(now)); ok && (!now.Before(next) || !s.Retry.RetryAt().Before(next)) {
		return ErrNextSlot
	}
	return nil
}

func gaveUp(slot time.Time, attempts int, last, cause error, now time.Time) Event {
	err := &retry.Error{LastErr: last, Cause: cause, Attempts: attempts, Elapsed: max(now.Sub(slot), 0)}
	return Event{Kind: GaveUp, Slot: slot, Attempt: attempts, Err: err}
}
