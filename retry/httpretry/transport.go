package httpretry

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/intervalok/intervalok/internal/attempt"
	"github.com/intervalok/intervalok/internal/neterr"
	"github.com/intervalok/intervalok/retry"
)

// A Transport is an http.RoundTripper that retries. The zero value works, and it
// is safe for concurrent use.
//
//   - It repeats only what is safe to repeat: a GET, HEAD, OPTIONS, TRACE, PUT
//     or DELETE, or a request with an Idempotency-Key, and only if the body is
//     absent or has GetBody. Any other request is sent once.
//   - It retries a response that [Check] calls transient, a connection that is
//     refused or lost, and a timeout. It doesn't retry an unknown host, a bad
//     certificate or a bad URL, or once the request's context has ended.
//   - When it stops on a response, the caller gets that response, whole, and a
//     nil error, as from any RoundTripper. Only the end of the request's context
//     makes an error of it.
//   - Once the caller has the response, nothing is repeated. An error in reading
//     its body is the caller's to retry.
//   - retry.WithAttemptTimeout covers reading the body. A response that it cuts
//     short is an error, however the server ends it.
type Transport struct {
	// Base makes each attempt. nil means http.DefaultTransport.
	Base http.RoundTripper
	// Options are those of retry.Do, which by default makes 10 attempts. A
	// predicate or a notify func sees a response as a [*StatusError].
	Options []retry.Option
}

func (t *Transport) base() http.RoundTripper {
	if t.Base == nil {
		return http.DefaultTransport
	}
	return t.Base
}

// CloseIdleConnections passes the call on to Base, for http.Client's method of that name.
func (t *Transport) CloseIdleConnections() {
	if base, ok := t.base().(interface{ CloseIdleConnections() }); ok {
		base.CloseIdleConnections()
	}
}

// RoundTrip implements http.RoundTripper. If the first attempt fails and isn't
// repeated, the error is Base's own. After more, it holds a *retry.Error.
func (t *Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	x := exchange{base: t.base(), req: req}
	err := retry.Do(req.Context(), x.try, t.Options...)
	if x.attempts == 0 && req.Body != nil {
		req.Body.Close() // Base would have
	}
	if x.resp != nil && (err == nil || req.Context().Err() == nil) {
		return x.resp, nil
	}
	if x.resp != nil {
		x.resp.Body.Close()
	}
	stopped, ok := errors.AsType[*retry.Error](err)
	if !ok {
		return nil, err
	}
	// Our marks were for our loop. They must not steer one that the caller has.
	if x.err != nil {
		stopped.LastErr = x.err
	}
	if x.attempts == 1 && x.err != nil && (errors.Is(stopped.Cause, retry.ErrPermanent) || errors.Is(x.err, stopped.Cause)) {
		return nil, x.err
	}
	return nil, gaveUp{stopped}
}

// gaveUp has the method that url.Error looks for, without unwrapping, to report a timeout.
type gaveUp struct{ err *retry.Error }

func (e gaveUp) Error() string { return e.err.Error() }
func (e gaveUp) Unwrap() error { return e.err }
func (e gaveUp) Timeout() bool { return isTimeout(e.err.LastErr) || isTimeout(e.err.Cause) }

func isTimeout(err error) bool {
	var timeout interface{ Timeout() bool }
	return errors.As(err, &timeout) && timeout.Timeout()
}

// An exchange is one call of RoundTrip.
type exchange struct {
	base     http.RoundTripper
	req      *http.Request
	attempts int

	// The last attempt's outcome.
	resp *http.Response
	err  error
}

func (x *exchange) try(ctx context.Context) error {
	x.attempts++
	x.resp, x.err = x.send(ctx) //nolint:bodyclose // The caller gets it, or the loop releases it.
	var failure error
	switch {
	case x.err == nil:
		if failure = Check(x.resp); failure == nil {
			return nil
		}
	case retry.IsTransient(x.err) || neterr.Temporary(x.err) || errors.Is(x.err, io.EOF) || timedOut(ctx):
		failure = retry.MarkTransient(x.err)
	default:
		failure = retry.Permanent(x.err)
	}
	if !repeatable(x.req) {
		return retry.Permanent(failure)
	}
	if resp := x.resp; resp != nil {
		return &attempt.Holding{Err: failure, Release: func() { discard(resp.Body) }}
	}
	return failure
}

func timedOut(ctx context.Context) bool {
	deadline, ok := ctx.Deadline()
	return ok && !time.Now().Before(deadline)
}

func repeatable(req *http.Request) bool {
	if req.Body != nil && req.Body != http.NoBody && req.GetBody == nil {
		return false
	}
	switch req.Method {
	case "", http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodTrace, http.MethodPut, http.MethodDelete:
		return true
	}
	return req.Header.Get("Idempotency-Key") != ""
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
	if cancel != nil || x.attempts > 1 || attempt.Number(req.Context()) > 1 {
		req = req.WithContext(ctx)
	}
	resp, err := x.sendWithBody(req)
	if cancel == nil {
		return resp, err
	}
	if err != nil {
		cancel()
		return nil, err
	}
	return tie(ctx, cancel, resp)
}

// sendWithBody may change a request that is a copy, which after the first attempt it is.
func (x *exchange) sendWithBody(req *http.Request) (resp *http.Response, err error) {
	if x.attempts > 1 && req.Body != nil && req.Body != http.NoBody {
		if req.Body, err = req.GetBody(); err != nil {
			return nil, fmt.Errorf("httpretry: getting the request's body again: %w", err)
		}
	}
	if resp, err = x.base.RoundTrip(req); err != nil {
		return nil, err
	}
	if resp.Body == nil { // as test doubles leave it, which http.Client allows
		resp.Body = http.NoBody
	}
	return resp, nil
}
