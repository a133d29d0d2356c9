package httpretry

import (
	"bytes"
	"io"
	"net/http"
	"time"

	"github.com/intervalok/intervalok/internal/attempt"
	"github.com/intervalok/intervalok/retry"
)

// An Attempt is the outcome of sending a request once, for [Transport.Decide].
type Attempt struct {
	Number  int           // from 1
	Request *http.Request // as it was given to the Transport

	// Response is nil if Err isn't. Decide may read the first MiB of its body, and
	// the caller still gets the body whole. What Decide doesn't read isn't buffered,
	// so streams keep working. The body isn't Decide's to close, or to keep.
	Response *http.Response
	Err      error

	// Sent is false only if none of the request can have left, as when the
	// connection was refused. With a Base that doesn't use net/http, it is always true.
	Sent bool
	// Default is what the Transport would do without Decide, its limits aside.
	// Its After has the server's hint, if there is one, even if Retry is false.
	Default Verdict
	// Repeatable is true if the request is safe to repeat, by the [Transport]'s own rule.
	// Check it before you retry an outcome that the server may have acted on.
	Repeatable bool
}

// A Verdict says whether to try again.
type Verdict struct {
	Retry bool
	After time.Duration // the least wait, as for [retry.After]
}

// A question is an attempt that Decide has yet to see.
type question struct {
	Attempt
	decide func(Attempt) Verdict
}

func (x *exchange) question() *question {
	q := &question{Attempt{Number: x.attempts, Request: x.req, Response: x.resp, Err: x.err}, x.decide}
	q.Repeatable = repeatable(x.req)
	q.Sent = x.err == nil || x.progress.maySend()
	if x.err == nil {
		q.Default.After, _ = hint(x.resp)
	} else {
		q.Default.After, _ = retry.Hint(x.err)
	}
	return q
}

// put has Decide judge an attempt, and returns the attempt's error for the loop.
// A failure has to wait for the loop's own view, which is part of the default.
func (q *question) put(held *attempt.HookedError) error {
	if failure := held.Err; failure != nil {
		held.Overrule = func(worthRetrying bool) (bool, error) {
			q.Default.Retry = worthRetrying
			if again := q.ask(); again != nil {
				return true, again
			}
			return false, failure
		}
		return held
	}
	again := q.ask()
	if again == nil {
		return nil
	}
	held.Err, held.Overrule = again, func(bool) (bool, error) { return true, again }
	return held
}

// ask calls Decide. If there is to be a retry, it returns the error to retry on.
func (q *question) ask() error {
	shown, cause := q.Attempt, q.Err
	if resp := q.Response; resp != nil {
		lent, peek := *resp, &peekedBody{body: resp.Body}
		lent.Body, shown.Response, cause = peek, &lent, &StatusError{resp.StatusCode}
		defer peek.giveBack(resp)
	}
	if verdict := q.decide(shown); verdict.Retry && replayable(q.Request) {
		return retry.After(cause, verdict.After)
	}
	return nil
}

const longestPeek = 1 << 20

// A peekedBody keeps what Decide reads of a body.
type peekedBody struct {
	body io.ReadCloser
	read bytes.Buffer
	err  error // how the body ended, if it has
	done bool
}

func (b *peekedBody) Read(p []byte) (n int, _ error) {
	switch {
	case b.done:
		return 0, http.ErrBodyReadAfterClose
	case b.err != nil:
		return 0, b.err
	case b.read.Len() == longestPeek:
		return 0, io.EOF
	}
	n, b.err = b.body.Read(p[:min(len(p), longestPeek-b.read.Len())])
	b.read.Write(p[:n])
	return n, b.err
}

func (*peekedBody) Close() error { return nil }

// giveBack puts what was read in front of the rest of the response's body.
func (b *peekedBody) giveBack(resp *http.Response) {
	b.done = true
	if b.read.Len() == 0 && b.err == nil {
		return
	}
	var rest io.Reader = b.body
	if b.err != nil {
		rest = ended{b.err}
	}
	replaceBody(resp, struct {
		io.Reader
		io.Closer
	}{io.MultiReader(&b.read, rest), b.body})
}

// ended repeats how a body ended, as it may not say so twice.
type ended struct{ err error }

func (e ended) Read([]byte) (int, error) { return 0, e.err }
