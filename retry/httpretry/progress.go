package httpretry

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http/httptrace"
	"os"
	"reflect"
	"strings"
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
	return p.connected.Load() && !p.bodyFailed.Load() && !errors.Is(err, context.Canceled) && !neterr.Lasting(err)
}

// watch notes if a request's body fails, which is no fault of the connection. It
// leaves bytes and files as they are, since net/http has quicker ways to send those.
// Bytes can't fail, and a file's errors say where they come from.
func (p *progress) watch(body io.ReadCloser) io.ReadCloser {
	var source io.Reader = body
	if reflect.TypeOf(body) == nopCloser { // net/http looks inside it in the same way
		source = reflect.ValueOf(body).Field(0).Interface().(io.Reader)
	}
	switch source.(type) {
	case *bytes.Reader, *bytes.Buffer, *strings.Reader, *os.File:
		return body
	}
	return &watchedBody{ReadCloser: body, progress: p}
}

// nopCloser is the type that http.NewRequest puts around bytes.
var nopCloser = reflect.TypeOf(io.NopCloser(new(bytes.Reader)))

type watchedBody struct {
	io.ReadCloser
	progress *progress
	closed   atomic.Bool // net/http closes the body when the connection is lost, and a Read may then fail
}

func (b *watchedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) && !b.closed.Load() {
		b.progress.bodyFailed.Store(true)
	}
	return n, err
}

func (b *watchedBody) Close() error {
	b.closed.Store(true)
	return b.ReadCloser.Close()
}
