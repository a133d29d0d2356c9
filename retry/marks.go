package retry

import (
	"slices"
	"time"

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
// lasted. That attempt counts as the first: the delays, the limit on attempts and the limit on
// elapsed time all start again from its end. The error is transient, unless it is [Permanent] too.
//
// With [After], it says "not ready, ask again later" without using up the attempts. In [Do] and
// [Wait] the attempts' numbers go on rising. In a plan, the next attempt is number 2.
func Progress(err error) error { return mark(err, progress, 0) }

// IsProgress reports whether err holds a mark from [Progress].
func IsProgress(err error) bool { return hasMark(err, progress) }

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
