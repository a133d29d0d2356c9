package httpretry

import (
	"context"
	"errors"
	"io"
	"net/http"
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

// tie makes an attempt's context live as long as its response's body, and
// refuses what arrives once that context has ended.
//
// An ended context makes net/http hang up, which over TLS it announces before
// it stops reading. A server may answer that by winding up its response, and an
// empty 200 or half a body would then pass for a whole one.
func tie(ctx context.Context, cancel context.CancelFunc, resp *http.Response) (*http.Response, error) {
	tied := &tiedBody{ReadCloser: resp.Body, ctx: ctx, cancel: cancel, endIsSure: resp.ContentLength >= 0}
	if err := context.Cause(ctx); err != nil {
		tied.Close()
		return nil, err
	}
	replaceBody(resp, tied)
	return resp, nil
}

// replaceBody keeps what else the old body can do. After a 101 it is the
// connection, which can be written to and half closed.
func replaceBody(resp *http.Response, body io.ReadCloser) {
	type halfCloser interface {
		io.Writer
		CloseWrite() error
	}
	switch old := resp.Body.(type) {
	case halfCloser:
		resp.Body = struct {
			io.ReadCloser
			halfCloser
		}{body, old}
	case io.Writer:
		resp.Body = struct {
			io.ReadCloser
			io.Writer
		}{body, old}
	default:
		resp.Body = body
	}
}

type tiedBody struct {
	io.ReadCloser
	ctx       context.Context
	cancel    context.CancelFunc
	endIsSure bool // the length was stated, or the end came in time
}

func (b *tiedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if errors.Is(err, io.EOF) && !b.endIsSure {
		if late := context.Cause(b.ctx); late != nil {
			return n, late
		}
		b.endIsSure = true
	}
	return n, err
}

func (b *tiedBody) Close() error {
	defer b.cancel()
	return b.ReadCloser.Close()
}
