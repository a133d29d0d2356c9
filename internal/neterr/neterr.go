// Package neterr tells the failures of a network that pass from those that don't.
package neterr

import (
	"errors"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/intervalok/intervalok/internal/errtree"
)

// Temporary reports whether anything in err calls itself temporary or a timeout,
// or says that a connection was refused or lost, or a response cut short.
func Temporary(err error) (found bool) {
	errtree.Walk(err, func(err error) {
		temporary, hasTemporary := err.(interface{ Temporary() bool })
		timeout, hasTimeout := err.(interface{ Timeout() bool })
		found = found || hasTemporary && temporary.Temporary() || hasTimeout && timeout.Timeout()
	})
	return found || err != nil && broken(err)
}

// broken knows the errors that have no method to say so.
func broken(err error) bool {
	if request, ok := errors.AsType[*url.Error](err); ok && errors.Is(request.Err, io.EOF) {
		return true // the server hung up; a bare EOF is just the end of some input
	}
	if stream, ok := errors.AsType[streamError](err); ok {
		return stream.Code != http2InadequateSecurity && stream.Code != http2NeedsHTTP1
	}
	return errors.Is(err, io.ErrUnexpectedEOF) ||
		slices.ContainsFunc(systemErrors, func(known error) bool { return errors.Is(err, known) }) ||
		slices.ContainsFunc(httpMessages, func(known string) bool { return strings.Contains(err.Error(), known) })
}

// httpMessages are from errors that net/http has no exported type or value for.
var httpMessages = []string{
	"http: server closed idle connection",
	"net/http: HTTP/1.x transport connection broken",
	"http2: client connection lost",
	"http2: client conn could not be established",
	"http2: server sent GOAWAY",
}

// A streamError is the reset of an HTTP/2 stream. net/http's own type isn't
// exported, but lets errors.As fill in any struct with these fields.
type streamError struct {
	StreamID, Code uint32
	Cause          error
}

func (streamError) Error() string { return "stream error" }

// The codes of RFC 9113 that another attempt would only get again.
const (
	http2InadequateSecurity = 0xc
	http2NeedsHTTP1         = 0xd
)
