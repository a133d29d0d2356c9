package schedule

import (
	"cmp"
	"errors"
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
	var l lookout
	l.open(&p, now)
	defer l.close()
	cause := p.fail(&s, result, now)
	if !errors.Is(cause, retry.ErrExhausted) {
		cause = cmp.Or(p.noRetry(&l, &s), cause)
	}
	if cause != nil {
		event := s.giveUp(n, result, cause, now)
		return s, event
	}
	retryAt, _ := l.freeFrom(s.retryAt())
	return s, Event{Kind: Retrying, Slot: s.Slot, Attempt: n, RetryAt: retryAt, Err: result}
}

func (p *Plan) limits() attempt.Limits {
	return attempt.Limits{Attempts: p.MaxAttempts, Hint: p.MaxRetryAfter}
}

// fail counts a failure and draws its delay, or returns the limit that it has met.
func (p *Plan) fail(s *State, result error, now time.Time) error {
	streak := attempt.Streak{Failures: s.Retry.Attempt, Position: attempt.Position(s.Retry)}
	streak.Attempt -= max(s.Healed, 0)
	hint, _ := retry.Hint(result)
	cause := streak.Fail(retry.IsProgress(result), hint, p.limits(), func(from attempt.Position) attempt.Position {
		return attempt.Position(p.Retry.Advance(backoff.State(from), now))
	})
	s.Retry, s.Healed = backoff.State(streak.Position), streak.Failures-streak.Attempt
	s.Retry.Attempt = streak.Failures
	return cause
}

// noRetry returns why the failed slot in s can't be retried, if it can't.
func (p *Plan) noRetry(l *lookout, s *State) error {
	if p.limits().Exhausted(s.Retry.Attempt) {
		return retry.ErrExhausted
	}
	if !l.FailedAt.IsZero() && !l.FailedAt.Before(s.Slot) {
		return ErrNextSlot // a backoff in the series has the failure, and times the next slot
	}
	if p.KeepRetrying {
		return nil
	}
	if q := seek.Range(s.settled(l.now), span.Later(l.now, s.retryAt())); !q.Past(q.From) && q.Holds(l.ask(l.Slots, q)) {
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
