package neterr

import (
	"errors"
	"io"
	"io/fs"
	"regexp"

	"github.com/intervalok/intervalok/internal/errtree"
)

// net/http has no types for most of its errors, and dozens of ways to say that a
// connection was lost. So an error that comes from a connection counts as a loss
// unless it is one of the few lasting faults, which another attempt would meet again.

// LostInHTTP is Temporary's test of a connection, for an error that RoundTrip
// returned. There, the end of the input is the server hanging up, and a closed
// socket is one that net/http closed, when it saw the server go.
func LostInHTTP(err error) bool {
	return err != nil && (cutOff(err) || errors.Is(err, io.EOF) || closedSocket(err) || proxyIsBusy.MatchString(err.Error()))
}

// closedSocket is errors.Is(err, net.ErrClosed), whose text package net promises to keep.
func closedSocket(err error) (found bool) {
	errtree.Walk(err, func(err error) { found = found || err.Error() == "use of closed network connection" })
	return found
}

var (
	// fromConnection matches the families of errors that net/http's connections make, and
	// those of golang.org/x/net/http2, whose reset of a stream has only its text to be known by.
	fromConnection = regexp.MustCompile(`http2: |stream error: stream ID \d+; |http: server closed idle connection|net/http: HTTP/1.x transport connection broken`)

	// proxyIsBusy matches a 429, 502, 503 or 504 in answer to CONNECT. The error
	// is the reason phrase alone, and these are the ones that proxies use.
	proxyIsBusy = regexp.MustCompile(`(?i)(^|: )(too many requests|bad gateway|proxy error|service (temporarily )?unavailable|gateway time-?out)$`)

	// socksRefusal matches the replies of a SOCKS5 proxy that couldn't reach the server.
	socksRefusal = regexp.MustCompile(`socks connect .*: unknown error (general SOCKS server failure|(network|host) unreachable|connection refused|TTL expired)`)

	lasting = regexp.MustCompile(
		// The response isn't HTTP.
		`malformed (HTTP|MIME|response)|connection error: |frame too large|http2: (invalid|unexpected ALPN)|invalid header field|` +
			`(bad|invalid empty|multiple) Content-Length|(unsupported|too many) transfer encoding|` +
			// The server sent a TLS alert, as for a client's certificate.
			`remote error: |` +
			// Its headers, or the request's, are too large.
			`response headers exceeded|header list (larger|too large)|too many 1xx|` +
			// The request is at fault, or the server wants it sent in another way.
			`http: ContentLength=|request body larger than|net/http: (invalid|can't write)|http: invalid|http2: (unsupported|unencrypted)|` +
			`INADEQUATE_SECURITY|HTTP_1_1_REQUIRED|net/http: request canceled|response body closed`)

	// mangled matches what is malformed only through a fault on the way. That is a TLS record that
	// either side got damaged, and the start of a status line or of a header's name, without the rest.
	mangled = regexp.MustCompile(`tls: bad record MAC|malformed (HTTP response "(H|HT|HTT|HTTP|HTTP/|HTTP/1|HTTP/1\.[01]?)"|HTTP status code "\d{0,2}"|MIME header: missing colon: "([\w!#$%&'*+.^\x60|~-]+|\\r)"|MIME header line: ".*\\r")$`)
)

// Lasting reports whether an error that an HTTP request met on its connection is
// one that it would meet again.
func Lasting(err error) bool {
	if stream, ok := errors.AsType[streamError](err); ok && (stream.Code == http2InadequateSecurity || stream.Code == http2NeedsHTTP1) {
		return true
	}
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		return true // the body is a file that can't be read
	}
	text := err.Error()
	return lasting.MatchString(text) && !mangled.MatchString(text)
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
