// Package attempt holds what every loop of this module agrees on about its
// attempts: how they are numbered, and what follows one that fails.
package attempt

import (
	"context"
	"math"
)

// DefaultLimit is the number of attempts where the user sets none.
const DefaultLimit = 10

// After returns the number of the attempt that follows so many failures. A
// stored count may be anything, so it stays in 1 to the largest int.
func After(failures int) int { return min(max(failures, 0), math.MaxInt-1) + 1 }

type key struct{}

// Number returns the attempt that ctx belongs to, or 1.
func Number(ctx context.Context) int {
	if n, ok := ctx.Value(key{}).(int); ok {
		return n
	}
	return 1
}

// With returns a context for attempt n. A first attempt needs a new one only
// to hide the number of a loop around it, so it seldom allocates.
func With(ctx context.Context, n int) context.Context {
	if Number(ctx) == n {
		return ctx
	}
	return context.WithValue(ctx, key{}, n)
}

// HookedError is the error of an attempt that has more to settle with the loop. The
// loop takes Err out of it, and shows nobody else the HookedError.
type HookedError struct {
	Err error
	// Release, if set, frees what is wanted only if the attempt proves to be the
	// last, such as a response. It is called once the loop has decided to retry.
	Release func()
	// Overrule, if set, has the last word on whether Err is worth retrying. It is
	// told the loop's own view, and returns the error to go on with.
	Overrule func(worthRetrying bool) (bool, error)
}

func (h *HookedError) Error() string { return h.Err.Error() }
func (h *HookedError) Unwrap() error { return h.Err }
