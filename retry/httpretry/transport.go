package httpretry

import (
	"errors"
	"net/http"

	"github.com/intervalok/intervalok/retry"
)

// A Transport is an [http.RoundTripper] that retries. The zero value works, and it
// is safe for concurrent use.
//
//   - It repeats only what is safe to repeat: a GET, HEAD, OPTIONS, TRACE, PUT
//     or DELETE, or a request with an Idempotency-Key or X-Idempotency-Key, and
//     only if the body is absent or has GetBody. Any other request is sent once.
//     As in net/http, a key with a nil value marks the request and isn't sent.
//   - It retries a response that [Check] calls transient, a connection that is
//     refused or lost, and a timeout. It doesn't retry an unknown host, a bad
//     certificate, a bad URL, a response that isn't HTTP or whose headers are too
//     large, or once the request's context has ended.
//   - When it stops on a response, the caller gets that response, whole, and a
//     nil error, as from any RoundTripper. Only the end of the request's context
//     makes an error of it.
//   - Once the caller has the response, nothing is repeated. An error in reading
//     its body is the caller's to retry.
//   - [retry.WithAttemptTimeout] covers reading the body. A response that it cuts
//     short is an error, however the server ends it.
type Transport struct {
	// Base makes each attempt, so a rate limiter or a tracer in it sees them all.
	// nil means [http.DefaultTransport].
	Base http.RoundTripper
	// Options are those of [retry.Do], which by default makes 10 attempts. A
	// predicate, a notify func or an observer sees a response as a [*StatusError].
	// An observer gets the request's context.
	Options []retry.Option

	// Decide, if it is set, is called after every attempt, the last and the
	// successful ones too. It has the last word on whether the outcome is worth
	// retrying, and whether the request is safe to repeat. To change nothing, it
	// returns the attempt's Default.
	//
	// The limits in Options still apply, and a body without GetBody is never sent
	// again. Decide is called from as many goroutines as RoundTrip is.
	Decide func(Attempt) Verdict
}

func (t *Transport) base() http.RoundTripper {
	if t.Base == nil {
		return http.DefaultTransport
	}
	return t.Base
}

// CloseIdleConnections passes the call on to Base, for [http.Client]'s method of that name.
func (t *Transport) CloseIdleConnections() {
	if base, ok := t.base().(interface{ CloseIdleConnections() }); ok {
		base.CloseIdleConnections()
	}
}

// RoundTrip implements [http.RoundTripper]. If the first attempt fails and isn't
// repeated, the error is Base's own. After more, it holds a [*retry.Error].
func (t *Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	x := exchange{base: t.base(), decide: t.Decide, req: req}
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
