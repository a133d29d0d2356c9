package httpretry

import (
	"context"
	"errors"
	"io"
	"net/http/httptrace"
	"sync/atomic"

	"github.com/intervalok/intervalok/internal/neterr"
)

// A progress is how far an attempt got, as net/http tells it through httptrace.
// A Base that doesn't use net/http tells nothing.
type progress struct {
	dialing, connected atomic.Bool
	bodyFailed         atomic.Bool
}

func (p *progress) follow(ctx context.Context) context.Context {
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn: func(string) { p.dialing.Store(true) },
		GotConn: func(httptrace.GotConnInfo) { p.connected.Store(true) },
	})
}

// maySend reports whether any of the request may have left. It goes by having a
// connection, and not by writing, as a write may still start after RoundTrip returns.
func (p *progress) maySend() bool { return p.connected.Load() || !p.dialing.Load() }

// lost reports whether err is the loss of a connection, whatever its text.
func (p *progress) lost(err error) bool {
	return p != nil && p.connected.Load() && !p.bodyFailed.Load() && !errors.Is(err, context.Canceled) && !neterr.Lasting(err)
}

// watch notes if a request's body fails, which is no fault of the connection. It
// leaves bytes and files as they are, since net/http has quicker ways to send those.
func (p *progress) watch(body io.ReadCloser) io.ReadCloser {
	if _, ok := body.(io.WriterTo); ok {
		return body
	}
	return &watchedBody{body, p}
}

type watchedBody struct {
	io.ReadCloser
	progress *progress
}

func (b *watchedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		b.progress.bodyFailed.Store(true)
	}
	return n, err
}
