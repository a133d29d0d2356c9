package httpretry

import (
	"context"
	"io"
	"sync"
	"time"
)

// Reading a body to its end lets the connection be used again. Past these
// limits, a new connection is cheaper.
const (
	longestDrain = 256 << 10
	drainTime    = 100 * time.Millisecond
)

func discard(body io.ReadCloser) {
	closeBody := sync.OnceFunc(func() { body.Close() })
	defer closeBody()
	defer time.AfterFunc(drainTime, closeBody).Stop() // closing ends a read that is stuck
	_, _ = io.CopyN(io.Discard, body, longestDrain+1)
}

// cancelOnClose ties a context's life to a body's.
func cancelOnClose(body io.ReadCloser, cancel context.CancelFunc) io.ReadCloser {
	tied := &tiedBody{body, cancel}
	if w, ok := body.(io.Writer); ok { // after a 101, the body is the connection
		return struct {
			*tiedBody
			io.Writer
		}{tied, w}
	}
	return tied
}

type tiedBody struct {
	io.ReadCloser
	cancel context.CancelFunc
}

func (b *tiedBody) Close() error {
	defer b.cancel()
	return b.ReadCloser.Close()
}
