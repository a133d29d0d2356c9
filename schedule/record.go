package schedule

import (
	"cmp"
	"time"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/internal/attempt"
	"github.com/intervalok/intervalok/internal/seek"
	"github.com/intervalok/intervalok/internal/span"
	"github.com/intervalok/intervalok/retry"
)

// Record takes the state of a step that said Run, and the job's result at now.
// It returns the state to store, and what became of the attempt. It draws the
// delay of any retry.
func (p Plan) Record(s State, result error, now time.Time) (State, Event) {
	now = now.Round(0)
	s.prepare(now)
	n := attempt.After(s.Retry.Attempt)
	s.IdleSince, s.Running, s.Pending = now, false, false
	if result == nil {
		s.endSlot()
		s.Succeeded, s.GaveUp = s.Slot, 0
		return s, Event{Kind: Succeeded, Slot: s.Slot, Attempt: n}
	}
	if retry.IsPermanent(result) {
		event := s.giveUp(n, result, retry.ErrPermanent, now)
		return s, event
	}
	hint, _ := retry.Hint(result)
	if retry.IsProgress(result) {
		s.Retry = backoff.State{}
	}
	counted := attempt.After(s.Retry.Attempt)
	delay := p.Retry.Delay(counted, s.Retry.Interval)
	s.Retry = backoff.State{Attempt: counted, Interval: span.AtLeast(delay, hint), FailedAt: now}
	var l lookout
	l.open(&p, now)
	defer l.close()
	cause := p.noRetry(&l, &s)
	if cause == nil && attempt.HintTooLong(hint, p.MaxRetryAfter, delay) {
		cause = retry.ErrRetryAfterTooLong
	}
	if cause != nil {
		event := s.giveUp(n, result, cause, now)
		return s, event
	}
	retryAt, _ := l.freeFrom(s.Retry.RetryAt())
	return s, Event{Kind: Retrying, Slot: s.Slot, Attempt: n, RetryAt: retryAt, Err: result}
}

// noRetry returns why the failed slot in s can't be retried, if it can't.
func (p *Plan) noRetry(l *lookout, s *State) error {
	if limit := cmp.Or(p.MaxAttempts, attempt.DefaultLimit); limit != retry.Unlimited && s.Retry.Attempt >= limit {
		return retry.ErrExhausted
	}
	if !l.FailedAt.IsZero() && !l.FailedAt.Before(s.Slot) {
		return ErrNextSlot // a backoff in the series has the failure, and times the next slot
	}
	if p.KeepRetrying {
		return nil
	}
	if q := seek.Range(s.settled(l.now), span.Later(l.now, s.Retry.RetryAt())); !q.Past(q.From) && q.Holds(l.ask(l.Slots, q)) {
		return ErrNextSlot
	}
	return nil
}

// giveUp ends the slot without success, and returns the event for that.
func (s *State) giveUp(attempts int, last, cause error, now time.Time) Event {
	s.endSlot()
	s.GaveUp = attempt.After(s.GaveUp)
	err := &retry.Error{LastErr: last, Cause: cause, Attempts: attempts, Elapsed: max(now.Sub(s.Slot), 0)}
	return Event{Kind: GaveUp, Slot: s.Slot, Attempt: attempts, Err: err}
}
