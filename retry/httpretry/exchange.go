package httpretry

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/intervalok/intervalok/internal/attempt"
	"github.com/intervalok/intervalok/internal/neterr"
	"github.com/intervalok/intervalok/retry"
)

// An exchange is one call of RoundTrip.
type exchange struct {
	base     http.RoundTripper
	decide   func(Attempt) Verdict
	req      *http.Request
	attempts int

	// The last attempt's outcome.
	resp     *http.Response
	err      error
	progress *progress // nil if it wasn't followed
}

func (x *exchange) try(ctx context.Context) error {
	x.attempts++
	x.resp, x.err = x.send(ctx) //nolint:bodyclose // The caller gets it, or the loop releases it.
	failure := x.failure(ctx)
	if failure == nil && x.decide == nil {
		return nil
	}
	held := &attempt.HookedError{Err: failure}
	if resp := x.resp; resp != nil {
		held.Release = func() { discard(resp.Body) }
	}
	if x.decide == nil {
		return held
	}
	return x.question().put(held)
}

// failure returns the last outcome as an error with its mark, or nil for a success.
func (x *exchange) failure(ctx context.Context) (failure error) {
	switch {
	case x.err == nil:
		failure = Check(x.resp)
	case retry.IsTransient(x.err) || neterr.Temporary(x.err) || neterr.LostInHTTP(x.err) || x.overNetwork() && x.progress.lost(x.err) || timedOut(ctx):
		failure = retry.MarkTransient(x.err)
	default:
		return retry.Permanent(x.err)
	}
	if failure != nil && !retry.IsPermanent(failure) && !repeatable(x.req) {
		return retry.Permanent(failure)
	}
	return failure
}

// overNetwork reports whether Base is net/http's own transport. Only then is every attempt
// followed, and only then does an error after a connection was made come from that connection.
// Another Base may fail for reasons of its own, so its errors are judged by what they say.
func (x *exchange) overNetwork() bool {
	_, is := x.base.(*http.Transport)
	return is
}

func timedOut(ctx context.Context) bool {
	deadline, ok := ctx.Deadline()
	return ok && !time.Now().Before(deadline)
}

func hasBody(req *http.Request) bool { return req.Body != nil && req.Body != http.NoBody }

func replayable(req *http.Request) bool { return !hasBody(req) || req.GetBody != nil }

func repeatable(req *http.Request) bool { return idempotent(req) && replayable(req) }

func idempotent(req *http.Request) bool {
	switch req.Method {
	case "", http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodTrace, http.MethodPut, http.MethodDelete:
		return true
	}
	for _, name := range []string{"Idempotency-Key", "X-Idempotency-Key"} {
		if values, marked := req.Header[name]; marked && (len(values) == 0 || values[0] != "") {
			return true
		}
	}
	return false
}

// send makes one attempt. The loop ends an attempt's context when this returns,
// but the body is read later. So the request gets a context of its own.
func (x *exchange) send(attemptCtx context.Context) (*http.Response, error) {
	req, ctx, cancel := x.req, attempt.With(x.req.Context(), x.attempts), context.CancelFunc(nil)
	if deadline, ok := attemptCtx.Deadline(); ok {
		if own, has := ctx.Deadline(); !has || deadline.Before(own) {
			ctx, cancel = context.WithDeadline(ctx, deadline)
		}
	}
	// Following an attempt takes a copy of the request, which costs more than all
	// else here. That is nothing beside a network, but another Base may have none.
	copied := cancel != nil || x.attempts > 1 || attempt.Number(req.Context()) > 1
	if copied || x.overNetwork() || x.decide != nil {
		x.progress = new(progress)
		req = req.WithContext(x.progress.follow(ctx))
	}
	resp, err := x.sendWithBody(req)
	if err == nil && !copied && resp.Request == req {
		resp.Request = x.req
	}
	if cancel == nil {
		return resp, err
	}
	if err != nil {
		cancel()
		return nil, err
	}
	return tie(ctx, cancel, resp)
}

// sendWithBody may change a request that is a copy, which one that is followed is.
func (x *exchange) sendWithBody(req *http.Request) (resp *http.Response, err error) {
	if x.attempts > 1 && hasBody(req) {
		if req.Body, err = req.GetBody(); err != nil {
			x.progress.dialing.Store(true) // and no further
			return nil, fmt.Errorf("httpretry: getting the request's body again: %w", err)
		}
	}
	if x.overNetwork() && hasBody(req) && req.GetBody != nil {
		req.Body = x.progress.watch(req.Body)
	}
	if resp, err = x.base.RoundTrip(req); err != nil {
		return nil, err
	}
	if resp.Body == nil { // as test doubles leave it, which http.Client allows
		resp.Body = http.NoBody
	}
	return resp, nil
}
