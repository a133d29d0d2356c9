package httpretry_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/intervalok/intervalok/retry"
	"github.com/intervalok/intervalok/retry/httpretry"
)

// These run over a stub in a bubble, which fails if a goroutine outlives it.

func TestEveryRequestBodyIsClosed(t *testing.T) {
	errSpent := errors.New("the file is gone")
	for name, tt := range map[string]struct {
		opt       retry.Option
		cancelled bool
		copies    int
		want      string
	}{
		"three attempts": {retry.WithMaxAttempts(3), false, 5, "connection reset"},
		"GetBody fails":  {retry.WithMaxAttempts(3), false, 2, "the file is gone"},
		"a bad option":   {retry.WithMaxAttempts(-5), false, 5, "MaxAttempts -5"},
		"a dead context": {retry.WithMaxAttempts(3), true, 5, "canceled"},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			req, open, made := must(http.NewRequestWithContext(ctx, http.MethodPut, "http://stub", nil)), 0, 0
			req.GetBody = func() (io.ReadCloser, error) {
				made++
				if made > tt.copies {
					return nil, errSpent
				}
				open++
				return watchedBody{strings.NewReader("x"), func() error { open--; return nil }}, nil
			}
			req.Body = must(req.GetBody())
			if tt.cancelled {
				cancel()
			}
			transport := &httpretry.Transport{Options: []retry.Option{tt.opt}, Base: roundTripFunc(func(req *http.Request) (*http.Response, error) {
				req.Body.Close()
				return nil, syscall.ECONNRESET
			})}
			if resp, err := transport.RoundTrip(req); resp != nil || !strings.Contains(fmt.Sprint(err), tt.want) || open != 0 || retry.IsPermanent(err) { //nolint:bodyclose // There is none.
				t.Errorf("%s: %v, with %d open", name, err, open)
			}
		})
	}
}

func TestAnAttemptsContextLivesUntilTheBodyIsClosed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var contexts []context.Context
		transport := &httpretry.Transport{Options: []retry.Option{retry.WithAttemptTimeout(time.Hour)}, Base: roundTripFunc(func(req *http.Request) (*http.Response, error) {
			contexts = append(contexts, req.Context())
			return &http.Response{StatusCode: []int{429, 200}[retry.Attempt(req.Context())-1], Header: http.Header{"Retry-After": {"60"}}}, nil
		})}
		start := time.Now()
		resp, err := transport.RoundTrip(must(http.NewRequestWithContext(context.Background(), http.MethodGet, "http://stub", nil)))
		if err != nil || time.Since(start) < time.Minute || contexts[0].Err() == nil || contexts[1].Err() != nil {
			t.Fatalf("after %v: %v, %v", time.Since(start), err, contexts)
		}
		resp.Body.Close()
		if contexts[1].Err() == nil {
			t.Error("the context outlives the body")
		}
	})
}

// A server that sees the client hang up may wind up its response as if it were
// whole, and over TLS net/http can still read that.

func TestAResponseThatTheTimeoutProvokedIsATimeout(t *testing.T) {
	for method, want := range map[string]int{http.MethodGet: 3, http.MethodPost: 1} {
		synctest.Test(t, func(t *testing.T) {
			attempts, closed := 0, 0
			transport := &httpretry.Transport{Options: []retry.Option{retry.WithAttemptTimeout(time.Second), retry.WithMaxAttempts(3)}, Base: roundTripFunc(func(req *http.Request) (*http.Response, error) {
				attempts++
				<-req.Context().Done()
				return &http.Response{StatusCode: http.StatusOK, Body: watchedBody{http.NoBody, func() error { closed++; return nil }}}, nil
			})}
			resp, err := transport.RoundTrip(must(http.NewRequestWithContext(t.Context(), method, "http://stub", nil))) //nolint:bodyclose // There is none.
			if resp != nil || !errors.Is(err, context.DeadlineExceeded) || attempts != want || closed != want {
				t.Errorf("%s: %v after %d attempts, with %d closed", method, err, attempts, closed)
			}
		})
	}
}

func TestABodyThatTheTimeoutCutShortIsNotWhole(t *testing.T) {
	for name, tt := range map[string]struct {
		length int64
		takes  time.Duration
		want   error
	}{
		"in time":              {-1, 0, nil},
		"late":                 {-1, time.Minute, context.DeadlineExceeded},
		"late, of a known end": {6, time.Minute, nil},
	} {
		synctest.Test(t, func(t *testing.T) {
			transport := &httpretry.Transport{Options: []retry.Option{retry.WithAttemptTimeout(time.Second)}, Base: roundTripFunc(func(*http.Request) (*http.Response, error) {
				return &http.Response{StatusCode: http.StatusOK, ContentLength: tt.length, Body: io.NopCloser(strings.NewReader("so far"))}, nil
			})}
			resp, err := transport.RoundTrip(must(http.NewRequestWithContext(t.Context(), http.MethodGet, "http://stub", nil)))
			if err != nil {
				t.Fatal(err)
			}
			defer resp.Body.Close()
			time.Sleep(tt.takes)
			got, err := io.ReadAll(resp.Body)
			time.Sleep(time.Hour)
			if _, again := io.ReadAll(resp.Body); string(got) != "so far" || !errors.Is(err, tt.want) || !errors.Is(again, tt.want) {
				t.Errorf("%s: %q and %v, then %v", name, got, err, again)
			}
		})
	}
}

func firstSuccess() func() {
	ok := &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}
	transport := &httpretry.Transport{Base: roundTripFunc(func(*http.Request) (*http.Response, error) { return ok, nil })}
	req := must(http.NewRequestWithContext(context.Background(), http.MethodGet, "http://stub", nil))
	return func() {
		if resp, err := transport.RoundTrip(req); err == nil {
			resp.Body.Close()
		}
	}
}

func TestAFirstSuccessDoesNotAllocate(t *testing.T) {
	if n := testing.AllocsPerRun(100, firstSuccess()); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkFirstSuccess(b *testing.B) {
	for call := firstSuccess(); b.Loop(); {
		call()
	}
}

func ExampleTransport() {
	calls := 0
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		calls++
		if calls == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	defer server.Close()

	client := &http.Client{Transport: &httpretry.Transport{}}

	resp, err := client.Get(server.URL)
	if err != nil {
		panic(err)
	}
	defer resp.Body.Close()
	fmt.Println(resp.Status)
	// Output: 200 OK
}
