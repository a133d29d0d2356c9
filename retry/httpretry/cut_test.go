package httpretry_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/iotest"
	"time"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/retry"
	"github.com/intervalok/intervalok/retry/httpretry"
)

var atOnce = []retry.Option{retry.WithFunc(backoff.Zero()), retry.WithMaxAttempts(4)}

// A cutter is a listener whose next connection is cut after some bytes, in or out.
type cutter struct {
	net.Listener
	next atomic.Pointer[cut]
}

type cut struct {
	in, out int // the bytes that pass
	reset   bool
}

type cutConn struct {
	net.Conn
	cut
}

func (c *cutter) Accept() (net.Conn, error) {
	conn, err := c.Listener.Accept()
	if next := c.next.Swap(nil); next != nil && err == nil {
		return &cutConn{conn, *next}, nil
	}
	return conn, err
}

func (c *cutConn) pass(left *int, p []byte, move func([]byte) (int, error)) (n int, err error) {
	if *left > 0 {
		n, err = move(p[:min(len(p), *left)])
		*left -= n
	}
	if *left > 0 {
		return n, err
	}
	if c.reset {
		_ = c.Conn.(*net.TCPConn).SetLinger(0)
	}
	c.Close()
	return n, net.ErrClosed
}

func (c *cutConn) Read(p []byte) (int, error)  { return c.pass(&c.in, p, c.Conn.Read) }
func (c *cutConn) Write(p []byte) (int, error) { return c.pass(&c.out, p, c.Conn.Write) }

func cutServer(t *testing.T, protocol string, handler http.HandlerFunc) (*httptest.Server, *cutter) {
	server := httptest.NewUnstartedServer(handler)
	listener := &cutter{Listener: server.Listener}
	server.Listener, server.EnableHTTP2, server.Config.ErrorLog = listener, protocol == "h2", log.New(io.Discard, "", 0)
	if protocol == "plain" {
		server.Start()
	} else {
		server.StartTLS()
	}
	t.Cleanup(server.Close)
	return server, listener
}

// bases returns a transport as it is, and hidden in a wrapper as a tracer hides it.
func bases(base http.RoundTripper) []http.RoundTripper {
	return []http.RoundTripper{base, roundTripFunc(base.RoundTrip)}
}

func TestAConnectionCutAtEachStage(t *testing.T) {
	const all = 1 << 30
	var cuts []cut
	for i, n := range []int{0, 1, 3, 8, 10, 15, 20, 30, 100, 1000, 1500, 1600, 1700, 2400, 2600, 2700, 2800, 2900, 70_000} {
		cuts = append(cuts, cut{n, all, i%2 == 0}, cut{all, n, i%3 == 0 && n > 30})
	}
	for _, protocol := range []string{"plain", "tls", "h2"} {
		t.Run(protocol, func(t *testing.T) {
			t.Parallel()
			var posts sync.Map
			server, listener := cutServer(t, protocol, func(w http.ResponseWriter, req *http.Request) {
				if _, twice := posts.LoadOrStore(req.URL.Path, true); twice && req.Method == http.MethodPost {
					t.Errorf("%s arrived twice", req.URL.Path)
				}
				n, _ := io.Copy(io.Discard, req.Body)
				w.Header().Set("Got", fmt.Sprint(n))
			})
			for i, c := range cuts {
				for j, size := range []int{10, 1 << 20} {
					for k, method := range []string{http.MethodPut, http.MethodPut, http.MethodPost} {
						server.Client().CloseIdleConnections()
						listener.next.Store(&c)
						transport := variants(bases(server.Client().Transport)[k%2])[[]string{"plain", "timeout", "Decide"}[(i+j)%3]]
						resp, err := transport.RoundTrip(must(http.NewRequest(method, fmt.Sprint(server.URL, "/", i, "/", j, "/", k), bytes.NewReader(make([]byte, size)))))
						if err == nil {
							resp.Body.Close()
						}
						if method == http.MethodPut && (err != nil || resp.Header.Get("Got") != fmt.Sprint(size)) {
							t.Errorf("%+v, %d bytes, base %d: %v", c, size, k, err)
						}
					}
				}
			}
		})
	}
}

func TestOneLostConnectionUnderManyRequests(t *testing.T) {
	server, listener := cutServer(t, "h2", func(http.ResponseWriter, *http.Request) {})
	for trial := range 6 {
		server.Client().CloseIdleConnections()
		listener.next.Store(&cut{2000 + 100*trial, 1 << 30, true})
		base := server.Client().Transport.(*http.Transport).Clone()
		base.MaxConnsPerHost = 1
		client := &http.Client{Transport: &httpretry.Transport{Base: bases(base)[trial%2], Options: atOnce}}
		var wg sync.WaitGroup
		for range 100 {
			wg.Go(func() {
				resp, err := client.Get(server.URL)
				if err != nil {
					t.Error(err)
					return
				}
				resp.Body.Close()
			})
		}
		wg.Wait()
		base.CloseIdleConnections()
	}
}

// rawServer answers each connection with the same bytes.
func rawServer(t *testing.T, answer string) (address string) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				_, _ = conn.Read(make([]byte, 4096))
				_, _ = io.WriteString(conn, answer)
				if strings.HasPrefix(answer, "HTTP/1.1 200") && !strings.HasSuffix(answer, "\n") { // it is cut short
					_ = conn.(*net.TCPConn).CloseWrite()
				}
				_, _ = io.Copy(io.Discard, conn)
			}()
		}
	}()
	return listener.Addr().String()
}

func attemptsAt(base http.RoundTripper, req *http.Request) (n int) {
	n = 1
	count := retry.WithNotify(func(error, int, time.Duration) { n++ })
	if resp, err := (&httpretry.Transport{Base: base, Options: append(atOnce[:2:2], count)}).RoundTrip(req); err == nil {
		resp.Body.Close()
	}
	return n
}

func TestWhatAServerOrAProxyAnswers(t *testing.T) {
	const frames = "\x00\x00\x00\x04\x00\x00\x00\x00\x00" + "\x00\x00\x08\x07\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" // SETTINGS, and a GOAWAY but for its code
	const socks, noAddress = "\x05\x00" + "\x05", "\x00\x01\x00\x00\x00\x00\x00\x00"                                           // a greeting, and a reply but for its code
	for _, tt := range []struct {
		how, answer string
		want        int
	}{
		{"direct", "SSH-2.0-OpenSSH_9.2\r\n", 1}, {"direct", "220 mail ready\r\n", 1}, {"direct", "HTTP/1.1 200 OK\r\nno colon here\r\n\r\n", 1},
		{"direct", "HTTP/1.1 200 OK\r\nA: " + strings.Repeat("a", 9000) + "\r\n\r\n", 1},
		{"direct", "HTTP/1.1 200 OK\r\nContent-Length: ten\r\n\r\n", 1}, {"direct", "HTTP/1.1 200 OK\r\nContent-Length:\r\n\r\n", 1},
		{"direct", "HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n", 1}, {"direct", "HTTP/1.1 200 OK\r\nTransfer-Encoding: zip\r\n\r\n", 1},
		{"direct", "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nTransfer-Encoding: chunked\r\n\r\n", 1},
		{"cut", "HTTP/1.1 200 OK\r\nX-Amz.Meta", 4}, {"cut", "HTTP/1.1 200 OK\r\nX~a+b", 4}, {"cut", "HTTP/1.1 200 OK\r\nContent-Length: ", 4},
		{"socks", socks + "\x05" + noAddress, 4}, {"socks", socks + "\x04" + noAddress, 4}, {"socks", socks + "\x02" + noAddress, 1},
		{"proxy", "HTTP/1.1 502 Bad Gateway\r\n\r\n", 4}, {"proxy", "HTTP/1.1 503 Service Unavailable\r\n\r\n", 4}, {"proxy", "HTTP/1.1 429 Too Many Requests\r\n\r\n", 4},
		{"proxy", "HTTP/1.1 407 Proxy Authentication Required\r\n\r\n", 1}, {"proxy", "HTTP/1.1 403 Forbidden\r\n\r\n", 1},
		{"h2c", frames + "\x0b", 4}, {"h2c", frames + "\x02", 4}, {"h2c", frames + "\x0d", 1},
	} {
		address := rawServer(t, tt.answer)
		base, target := &http.Transport{MaxResponseHeaderBytes: 4096}, "http://"+address
		switch tt.how {
		case "proxy":
			base.Proxy, target = http.ProxyURL(must(url.Parse(target))), "https://"+address
		case "socks":
			base.Proxy = http.ProxyURL(must(url.Parse("socks5://" + address)))
		case "h2c":
			base.Protocols = new(http.Protocols)
			base.Protocols.SetUnencryptedHTTP2(true)
		}
		for i, b := range bases(base) {
			if got := attemptsAt(b, must(http.NewRequest(http.MethodGet, target, nil))); got != tt.want {
				t.Errorf("%.40q, base %d: %d attempts", tt.answer, i, got)
			}
		}
		base.CloseIdleConnections()
	}
}

type oddConn struct{ net.Conn }

func (oddConn) Read([]byte) (int, error) { return 0, errors.New("the tunnel has collapsed") }

func TestHowFarItGotTellsALossFromAFault(t *testing.T) {
	address := rawServer(t, "")
	tunnel := &http.Transport{DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		return oddConn{conn}, err
	}}
	if n := attemptsAt(tunnel, must(http.NewRequest(http.MethodGet, "http://"+address, nil))); n != 4 {
		t.Errorf("with an error that nobody has listed: %d attempts", n)
	}
	req := must(http.NewRequest(http.MethodPut, "http://"+address, iotest.ErrReader(errors.New("bad sector"))))
	req.GetBody, req.ContentLength = func() (io.ReadCloser, error) { return req.Body, nil }, 5
	if n := attemptsAt(new(http.Transport), req); n != 1 {
		t.Errorf("with a body that can't be read: %d attempts", n)
	}
}

// variants returns a transport on a base with each of the settings that have attempts followed.
func variants(base http.RoundTripper) map[string]*httpretry.Transport {
	return map[string]*httpretry.Transport{
		"plain":   {Base: base, Options: atOnce},
		"timeout": {Base: base, Options: append(atOnce[:2:2], retry.WithAttemptTimeout(time.Minute))},
		"Decide":  {Base: base, Options: atOnce, Decide: func(a httpretry.Attempt) httpretry.Verdict { return a.Default }},
	}
}

func TestAnErrorOfBasesOwnIsNoLostConnection(t *testing.T) {
	var requests atomic.Int32
	server, _ := cutServer(t, "plain", func(w http.ResponseWriter, req *http.Request) {
		if requests.Add(1) > 1 || req.URL.Path != "/busy" {
			w.WriteHeader(http.StatusUnauthorized)
		} else {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	strict := roundTripFunc(func(req *http.Request) (*http.Response, error) {
		resp, err := server.Client().Transport.RoundTrip(req)
		if err == nil && resp.StatusCode == http.StatusUnauthorized {
			resp.Body.Close()
			return nil, errors.New("not logged in")
		}
		return resp, err
	})
	for name, transport := range variants(strict) {
		for path, want := range map[string]int32{"/": 1, "/busy": 2} {
			requests.Store(0)
			_, err := transport.RoundTrip(must(http.NewRequest(http.MethodGet, server.URL+path, nil))) //nolint:bodyclose // There is none.
			if err == nil || requests.Load() != want {
				t.Errorf("%s, %s: %d requests, %v", name, path, requests.Load(), err)
			}
		}
	}
}

func TestABodyThatFailsIsSentOnce(t *testing.T) {
	for _, protocol := range []string{"plain", "h2"} {
		server, _ := cutServer(t, protocol, func(_ http.ResponseWriter, req *http.Request) { _, _ = io.Copy(io.Discard, req.Body) })
		for _, base := range bases(server.Client().Transport) {
			for name, transport := range variants(base) {
				bodies := 0
				req := must(http.NewRequest(http.MethodPut, server.URL, nil))
				req.GetBody = func() (io.ReadCloser, error) {
					bodies++ // a MultiReader has WriteTo
					return io.NopCloser(io.MultiReader(strings.NewReader("half"), iotest.ErrReader(errors.New("bad sector")))), nil
				}
				req.Body, req.ContentLength = must(req.GetBody()), 8
				if _, err := transport.RoundTrip(req); err == nil || bodies != 1 { //nolint:bodyclose // There is none.
					t.Errorf("%s, %s, %T: %d bodies, %v", protocol, name, base, bodies, err)
				}
			}
		}
	}
}

func TestWhatIsTemporary(t *testing.T) {
	closed := &net.OpError{Op: "read", Err: net.ErrClosed}
	for err, want := range map[error]int{
		syscall.EADDRNOTAVAIL: 2, syscall.ENETDOWN: 2, syscall.EHOSTDOWN: 2, syscall.ENOBUFS: 2,
		closed: 1, &url.Error{Err: closed}: 2, errors.New("http2: client connection force closed via ClientConn.Close"): 2,
	} {
		calls := 0
		_ = retry.Do(t.Context(), func(context.Context) error { calls++; return err }, retry.Config{MaxAttempts: 2, InitialDelay: 1})
		if calls != want {
			t.Errorf("%v: %d calls", err, calls)
		}
	}
}
