package httpretry_test

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/retry"
	"github.com/intervalok/intervalok/retry/httpretry"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A rig is a real server on loopback, and a client that retries three times without delay.
type rig struct {
	*testing.T
	server    *httptest.Server
	transport *httpretry.Transport
	client    *http.Client

	attempts, conns, openBodies atomic.Int32
	mu                          sync.Mutex
	received                    []string
}

// overBoth runs a test over HTTP/1.1 and HTTP/2. The server's nth request goes
// to the nth handler, or to the last.
func overBoth(t *testing.T, handlers []http.HandlerFunc, test func(*rig)) {
	for _, major := range []int{1, 2} {
		t.Run(fmt.Sprint("HTTP", major), func(t *testing.T) { test(newRig(t, major, handlers)) })
	}
}

func newRig(t *testing.T, major int, handlers []http.HandlerFunc) *rig {
	r := &rig{T: t}
	r.server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if req.ProtoMajor != major {
			t.Errorf("it came over %s", req.Proto)
		}
		body, _ := io.ReadAll(req.Body)
		r.mu.Lock()
		r.received = append(r.received, req.Method+req.URL.Path+string(body))
		n := min(len(r.received), len(handlers))
		r.mu.Unlock()
		handlers[n-1](w, req)
	}))
	r.server.EnableHTTP2, r.server.Config.ErrorLog = major == 2, log.New(io.Discard, "", 0)
	r.server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			r.conns.Add(1)
		}
	}
	r.server.StartTLS()
	r.transport = &httpretry.Transport{Base: r.watch(r.server.Client().Transport), Options: []retry.Option{retry.WithFunc(backoff.Zero()), retry.WithMaxAttempts(3)}}
	r.client = &http.Client{Transport: r.transport}
	t.Cleanup(func() {
		r.server.Close()
		if r.openBodies.Load() != 0 {
			t.Errorf("%d bodies were left open", r.openBodies.Load())
		}
	})
	return r
}

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

type watchedBody struct {
	io.Reader
	close func() error
}

func (b watchedBody) Close() error { return b.close() }

// watch counts the attempts, and the bodies that are open.
func (r *rig) watch(base http.RoundTripper) http.RoundTripper {
	return roundTripFunc(func(req *http.Request) (*http.Response, error) {
		r.attempts.Add(1)
		resp, err := base.RoundTrip(req)
		if err == nil && resp.StatusCode != http.StatusSwitchingProtocols {
			body := resp.Body
			r.openBodies.Add(1)
			resp.Body = watchedBody{body, sync.OnceValue(func() error { r.openBodies.Add(-1); return body.Close() })}
		}
		return resp, err
	})
}

func (r *rig) with(opts ...retry.Option) { r.transport.Options = append(r.transport.Options, opts...) }

func (r *rig) request(method string, body io.Reader) *http.Request {
	return must(http.NewRequestWithContext(r.Context(), method, r.server.URL, body))
}

// do returns the status and the body, and the first error in getting them.
func (r *rig) do(req *http.Request) (string, error) {
	resp, err := r.client.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, 4<<20))
	return fmt.Sprint(resp.StatusCode, " ", string(body)), err
}

func (r *rig) expect(req *http.Request, want string, received ...string) {
	r.Helper()
	got, err := r.do(req)
	r.mu.Lock()
	defer r.mu.Unlock()
	if got != want || err != nil || !slices.Equal(r.received, received) {
		r.Errorf("got %.50q, %v, and the server %q", got, err, r.received)
	}
}

func reply(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

// stall starts a response, and ends it only when the client hangs up.
func stall(status int) http.HandlerFunc {
	return func(w http.ResponseWriter, req *http.Request) {
		if status != 0 {
			reply(status, "so far")(w, req)
			_ = http.NewResponseController(w).Flush()
		}
		<-req.Context().Done()
	}
}

func abort(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

var busy, fine = reply(503, strings.Repeat("busy", 5000)), reply(200, "fine")

func TestTheSameBodyArrivesTwiceOnOneConnection(t *testing.T) {
	overBoth(t, []http.HandlerFunc{busy, fine}, func(r *rig) {
		req := r.request(http.MethodPut, strings.NewReader("data"))
		body := req.Body
		r.expect(req, "200 fine", "PUT/data", "PUT/data")
		if r.conns.Load() != 1 || req.Body != body || len(req.Header) != 0 {
			r.Errorf("%d connections; the request is now %+v", r.conns.Load(), req)
		}
	})
}

func TestOnlyWhatIsSafeIsRepeated(t *testing.T) {
	for _, tt := range []struct {
		method, key          string
		replayable, repeated bool
	}{
		{"POST", "", true, false}, {"PATCH", "", true, false}, {"POST", "k1", true, true}, {"POST", "k1", false, false}, {"PUT", "", false, false}, {"DELETE", "", true, true},
	} {
		for _, failure := range []http.HandlerFunc{busy, abort} {
			overBoth(t, []http.HandlerFunc{failure, fine}, func(r *rig) {
				req := r.request(tt.method, strings.NewReader("pay"))
				req.Header.Set("Idempotency-Key", tt.key)
				if !tt.replayable {
					req.GetBody = nil
				}
				if got, err := r.do(req); (got == "200 fine") != tt.repeated || (r.attempts.Load() == 2) != tt.repeated || retry.IsPermanent(err) {
					r.Errorf("%+v: %d attempts, %.20q, %v", tt, r.attempts.Load(), got, err)
				}
			})
		}
	}
}

func TestTheLastResponseIsTheCallers(t *testing.T) {
	long := strings.Repeat("x", 500_000)
	for name, tt := range map[string]struct {
		status   int
		after    string
		opt      retry.Option
		attempts int
	}{
		"exhausted":     {503, "", retry.WithAttemptTimeout(time.Minute), 3},
		"permanent":     {404, "", retry.WithMaxAttempts(3), 1},
		"a long hint":   {429, "7200", retry.WithMaxAttempts(3), 1},
		"the budget":    {503, "", retry.WithBudget(retry.NewBudget(1, 1)), 1},
		"elapsed time":  {503, "60", retry.WithMaxElapsedTime(time.Second), 1},
		"the deadline":  {503, "3000", retry.WithMaxAttempts(3), 1},
		"the predicate": {503, "", retry.WithRetryIf(func(err error) bool { _, is := errors.AsType[*httpretry.StatusError](err); return !is }), 1},
	} {
		t.Run(name, func(t *testing.T) {
			overBoth(t, []http.HandlerFunc{reply(tt.status, long, "Retry-After", tt.after)}, func(r *rig) {
				ctx, cancel := context.WithTimeout(r.Context(), 10*time.Minute)
				defer cancel()
				r.with(tt.opt)
				r.expect(r.request(http.MethodGet, nil).WithContext(ctx), fmt.Sprint(tt.status, " ", long), slices.Repeat([]string{"GET/"}, tt.attempts)...)
			})
		})
	}
}

func TestARefusedConnectionIsRetried(t *testing.T) {
	overBoth(t, []http.HandlerFunc{fine}, func(r *rig) {
		r.server.Close()
		_, err := r.do(r.request(http.MethodGet, nil))
		if !errors.Is(err, syscall.ECONNREFUSED) || !errors.Is(err, retry.ErrExhausted) || r.attempts.Load() != 3 {
			r.Errorf("%d attempts, %v", r.attempts.Load(), err)
		}
	})
}

func TestAConnectionThatIsLostBeforeTheResponseIsRetried(t *testing.T) {
	// cutAfter resets the connection in the middle of an HTTP/1.1 response's head.
	cutAfter := func(head string) http.HandlerFunc {
		return func(w http.ResponseWriter, req *http.Request) {
			conn, _, err := http.NewResponseController(w).Hijack()
			if err != nil {
				abort(w, req)
			}
			fmt.Fprint(conn, head)
			tcp := conn.(*tls.Conn).NetConn().(*net.TCPConn)
			_ = tcp.SetLinger(len(head)%2 - 1) // by turns a reset, and an orderly end
			tcp.Close()
		}
	}
	for _, failure := range []http.HandlerFunc{abort, cutAfter("HTTP/1.1 2"), cutAfter("HTTP/1.1 200 OK\r\nConte"), cutAfter("HTTP/1.1 200 OK\r\nA: b\r\n")} {
		overBoth(t, []http.HandlerFunc{failure, fine}, func(r *rig) { r.expect(r.request(http.MethodGet, nil), "200 fine", "GET/", "GET/") })
	}
	var current atomic.Pointer[rig]
	dropAll := func(http.ResponseWriter, *http.Request) { current.Load().server.CloseClientConnections() }
	overBoth(t, []http.HandlerFunc{dropAll, fine}, func(r *rig) {
		current.Store(r)
		r.expect(r.request(http.MethodGet, nil), "200 fine", "GET/", "GET/")
	})
}

func TestAResetInTheBodyIsTheCallersAndIsTemporary(t *testing.T) {
	cut := func(w http.ResponseWriter, req *http.Request) {
		reply(200, "half")(w, req)
		_ = http.NewResponseController(w).Flush()
		abort(w, req)
	}
	overBoth(t, []http.HandlerFunc{cut, fine}, func(r *rig) {
		got, err := retry.DoWithData(r.Context(), func(context.Context) (string, error) { return r.do(r.request(http.MethodGet, nil)) }, retry.Config{InitialDelay: 1})
		if got != "200 fine" || err != nil || r.attempts.Load() != 2 {
			r.Errorf("%d attempts, %q, %v", r.attempts.Load(), got, err)
		}
	})
}

func TestAttemptTimeout(t *testing.T) {
	timeout := retry.WithAttemptTimeout(200 * time.Millisecond)
	t.Run("covers the body", func(t *testing.T) {
		t.Parallel()
		overBoth(t, []http.HandlerFunc{stall(0), stall(200)}, func(r *rig) {
			r.with(timeout, retry.WithMaxAttempts(20))
			if got, err := r.do(r.request(http.MethodGet, nil)); got != "200 so far" || !errors.Is(err, context.DeadlineExceeded) {
				r.Errorf("got %q, %v", got, err)
			}
		})
	})
	t.Run("is reported as one", func(t *testing.T) {
		t.Parallel()
		overBoth(t, []http.HandlerFunc{stall(0)}, func(r *rig) {
			r.with(retry.WithAttemptTimeout(10 * time.Millisecond))
			_, err := r.do(r.request(http.MethodGet, nil))
			if e, ok := errors.AsType[*url.Error](err); !ok || !e.Timeout() || r.attempts.Load() != 3 {
				r.Errorf("%d attempts, %v", r.attempts.Load(), err)
			}
		})
	})
}

func TestAnErrorBodyThatNeverEnds(t *testing.T) {
	flood := func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusBadGateway)
		for err := error(nil); err == nil; {
			_, err = w.Write(make([]byte, 4096))
		}
	}
	overBoth(t, []http.HandlerFunc{flood, stall(503), fine}, func(r *rig) { r.expect(r.request(http.MethodGet, nil), "200 fine", "GET/", "GET/", "GET/") })
}

func TestWhatWillFailAgainIsNotRetried(t *testing.T) {
	overBoth(t, []http.HandlerFunc{fine}, func(r *rig) {
		noHost := func(context.Context, string, string) (net.Conn, error) {
			return nil, &net.OpError{Op: "dial", Err: &net.DNSError{Err: "no such host", IsNotFound: true}}
		}
		for says, tt := range map[string]struct {
			base *http.Transport
			url  string
		}{
			"certificate":  {&http.Transport{ForceAttemptHTTP2: true}, r.server.URL},
			"no such host": {&http.Transport{DialContext: noHost}, r.server.URL},
			"scheme":       {&http.Transport{}, "gopher://127.0.0.1"},
			"no Host":      {&http.Transport{}, "http:///path"},
		} {
			r.attempts.Store(0)
			r.transport.Base = r.watch(tt.base)
			_, err := r.do(must(http.NewRequestWithContext(r.Context(), http.MethodGet, tt.url, nil)))
			if text := fmt.Sprint(err); !strings.Contains(text, says) || strings.Contains(text, "retry") || r.attempts.Load() != 1 {
				r.Errorf("%s: %d attempts, %v", says, r.attempts.Load(), err)
			}
		}
	})
}

func TestEachHopOfARedirectIsRetried(t *testing.T) {
	overBoth(t, []http.HandlerFunc{busy, reply(307, "", "Location", "/new"), busy, fine}, func(r *rig) {
		r.expect(r.request(http.MethodPut, strings.NewReader("!")), "200 fine", "PUT/!", "PUT/!", "PUT/new!", "PUT/new!")
	})
}

func TestAnUpgradeStaysWritable(t *testing.T) {
	r := newRig(t, 1, []http.HandlerFunc{busy, func(w http.ResponseWriter, _ *http.Request) {
		conn, in, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		fmt.Fprint(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: echo\r\n\r\n")
		_, _ = io.Copy(conn, in)
	}})
	r.with(retry.WithAttemptTimeout(time.Minute))
	req := r.request(http.MethodGet, nil)
	req.Header = http.Header{"Connection": {"Upgrade"}, "Upgrade": {"echo"}}
	resp, err := r.client.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	fmt.Fprintln(resp.Body.(io.Writer), "hello")
	if got, err := bufio.NewReader(resp.Body).ReadString('\n'); got != "hello\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestCancellationDuringAWait(t *testing.T) {
	overBoth(t, []http.HandlerFunc{busy}, func(r *rig) {
		ctx, cancel := context.WithCancel(r.Context())
		r.with(retry.WithFunc(backoff.Constant(time.Hour)), retry.WithNotify(func(error, int, time.Duration) {
			if r.openBodies.Load() != 0 {
				r.Error("the connection is held through the wait")
			}
			time.AfterFunc(time.Millisecond, cancel)
		}))
		if _, err := r.do(r.request(http.MethodGet, nil).WithContext(ctx)); !errors.Is(err, context.Canceled) || r.attempts.Load() != 1 {
			r.Errorf("%d attempts, %v", r.attempts.Load(), err)
		}
	})
}
