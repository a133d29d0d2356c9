package retry

import (
	"slices"
	"time"

	"github.com/intervalok/intervalok/internal/attempt"
	"github.com/intervalok/intervalok/internal/errtree"
	"github.com/intervalok/intervalok/internal/neterr"
)

type markKind int

const (
	permanent markKind = iota
	transient
	user
	hinted
	progress
)

// A marked error has the message of the error that it wraps.
type marked struct {
	error
	kind markKind
	hint time.Duration
}

func (m *marked) Unwrap() error { return m.error }

func (m *marked) Is(target error) bool { return m.kind == permanent && target == ErrPermanent }

func mark(err error, kind markKind, hint time.Duration) error {
	if err == nil {
		return nil
	}
	return &marked{err, kind, hint}
}

// Permanent marks err as not worth retrying. That stops every loop that it
// passes through, whatever other marks it has.
//
// Like every mark, it keeps the message, holds through %w and [errors.Join], and
// returns nil for nil.
func Permanent(err error) error { return mark(err, permanent, 0) }

// MarkTransient marks err as likely to pass, for [PolicyTemporary] and
// [DoneUnlessMarkedTransient].
func MarkTransient(err error) error { return mark(err, transient, 0) }

// MarkUser marks err as the user's to fix, for [RepeatUnlessMarkedUser].
func MarkUser(err error) error { return mark(err, user, 0) }

// After marks err as transient, with a server's hint to wait at least d. The
// hint is a floor under the backoff's own delay, and is spread upward by up to
// 10% so that clients don't wake together.
func After(err error, d time.Duration) error { return mark(err, hinted, max(d, 0)) }

// Progress marks err as the end of an attempt that got somewhere, such as a connection that
// lasted. That attempt isn't counted, and the limits on attempts and on elapsed time start again
// from its end. The wait after it is the first delay, and so is the wait after the next failure.
// The error is transient, unless it is [Permanent] too.
//
// With [After], it says "not ready, ask again later" without using up the attempts. In [Do] and
// [Wait] the attempts' numbers go on rising. In a plan, they start again at 1.
//
// The mark ends with the loop that sees it. To a loop around that one, the error is a plain failure.
func Progress(err error) error { return mark(err, progress, 0) }

// IsProgress reports whether err holds a mark from [Progress] that no loop has seen yet.
func IsProgress(err error) (found bool) {
	errtree.Descend(err, func(err error) bool {
		switch err := err.(type) { //nolint:errorlint // Descend unwraps.
		case *Error, *attempt.Ended:
			return false
		case *marked:
			found = found || err.kind == progress
		}
		return true
	})
	return found
}

// leaving returns an attempt's error as it is handed to the loop's caller.
func leaving(err error) error {
	if IsProgress(err) {
		return &attempt.Ended{Err: err}
	}
	return err
}

// IsPermanent reports whether err holds a mark from [Permanent].
func IsPermanent(err error) bool { return hasMark(err, permanent) }

// IsTransient reports whether err holds a mark from [MarkTransient], [After] or [Progress].
func IsTransient(err error) bool { return hasMark(err, transient, hinted, progress) }

// IsUser reports whether err holds a mark from [MarkUser].
func IsUser(err error) bool { return hasMark(err, user) }

// Hint returns the longest wait that [After] put in err, if there is one.
func Hint(err error) (d time.Duration, ok bool) {
	errtree.Walk(err, func(err error) {
		if m, is := err.(*marked); is && m.kind == hinted { //nolint:errorlint // Walk unwraps.
			d, ok = max(d, m.hint), true
		}
	})
	return d, ok
}

func hasMark(err error, kinds ...markKind) (found bool) {
	errtree.Walk(err, func(err error) {
		m, is := err.(*marked) //nolint:errorlint // Walk unwraps.
		found = found || is && slices.Contains(kinds, m.kind)
	})
	return found
}

func isTemporary(err error) bool { return IsTransient(err) || neterr.Temporary(err) }
