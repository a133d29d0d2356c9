package integration

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"go.opentelemetry.io/contrib/instrumentation/net/http/otelhttp"
	"golang.org/x/net/http2"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/retry"
	"github.com/intervalok/intervalok/retry/httpretry"
)

// expectRetries requires a request that always fails with some text to be tried three times,
// by the transport and under a Config.
func expectRetries(t *testing.T, base http.RoundTripper, target, says string) {
	t.Helper()
	opts := []retry.Option{retry.WithFunc(backoff.Zero()), retry.WithMaxAttempts(3)}
	get := func(ctx context.Context, via http.RoundTripper) error {
		resp, err := (&http.Client{Transport: via}).Do(must(http.NewRequestWithContext(ctx, http.MethodGet, target, nil)))
		if err == nil {
			resp.Body.Close()
		}
		return err
	}
	for name, err := range map[string]error{
		"transport": get(t.Context(), &httpretry.Transport{Base: base, Options: opts}),
		"Config":    retry.Do(t.Context(), func(ctx context.Context) error { return get(ctx, base) }, append(opts, retry.Config{})...),
	} {
		if !errors.Is(err, retry.ErrExhausted) || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v, want three attempts that fail with %q", name, err, says)
		}
	}
}

//nolint:staticcheck // The transport is deprecated, but Kubernetes' clients use it.
func TestAStreamThatXNetReportsAsResetIsRetried(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	base := &http2.Transport{TLSClientConfig: server.Client().Transport.(*http.Transport).TLSClientConfig}
	defer base.CloseIdleConnections()
	expectRetries(t, base, server.URL, "stream error")
}

// A noisyConn flips a bit of what it writes, once it is told to.
type noisyConn struct {
	net.Conn
	noisy atomic.Bool
}

func (c *noisyConn) Write(p []byte) (int, error) {
	if c.noisy.Load() {
		p = append(p[:len(p)-1:len(p)-1], p[len(p)-1]^1)
	}
	return c.Conn.Write(p)
}

type noisyListener struct{ net.Listener }

func (l noisyListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return &noisyConn{Conn: conn}, err
}

func TestADamagedTLSRecordIsRetriedThroughOtelhttp(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	server.Listener = noisyListener{server.Listener}
	server.Config.ConnState = func(conn net.Conn, state http.ConnState) {
		if state == http.StateActive {
			conn.(*tls.Conn).NetConn().(*noisyConn).noisy.Store(true)
		}
	}
	server.StartTLS()
	defer server.Close()
	expectRetries(t, otelhttp.NewTransport(server.Client().Transport), server.URL, "tls: bad record MAC")
}

func TestAProxysAnswerThatIsCutIsRetried(t *testing.T) {
	const answer = "HTTP/1.1 200 Connection established\r\n\r\n"
	for n := range len(answer) {
		proxy := must(net.Listen("tcp", "127.0.0.1:0"))
		go func() {
			for conn, err := proxy.Accept(); err == nil; conn, err = proxy.Accept() {
				if _, err := http.ReadRequest(bufio.NewReader(conn)); err == nil {
					_, _ = io.WriteString(conn, answer[:n]) // the client reports what it got
				}
				conn.Close()
			}
		}()
		base := &http.Transport{Proxy: http.ProxyURL(&url.URL{Scheme: "http", Host: proxy.Addr().String()})}
		for _, base := range []http.RoundTripper{base, otelhttp.NewTransport(base)} {
			expectRetries(t, base, "https://"+proxy.Addr().String(), "")
		}
		proxy.Close()
	}
}
