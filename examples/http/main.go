// HTTP retries a request to a loopback server that is overloaded at first, and
// honours its Retry-After.
package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"time"

	"github.com/intervalok/intervalok/retry"
	"github.com/intervalok/intervalok/retry/httpretry"
)

func main() {
	server := overloadedServer()
	defer server.Close()

	for _, path := range []string{"/report", "/missing"} {
		body, err := retry.DoWithData(context.Background(),
			func(ctx context.Context) ([]byte, error) { return get(ctx, server.URL+path) },
			retry.WithAttemptTimeout(2*time.Second),
			retry.WithNotify(func(err error, attempt int, delay time.Duration) {
				fmt.Printf("%s: attempt %d: %v; retry in %v\n", path, attempt, err, delay.Round(time.Millisecond))
			}))
		if err != nil {
			fmt.Printf("%s: %v\n", path, err)
			continue
		}
		fmt.Printf("%s: %s\n", path, body)
	}
}

// get reads the body itself, as the attempt's context ends when it returns.
func get(ctx context.Context, url string) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, retry.Permanent(err)
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if err := httpretry.Check(resp); err != nil {
		return nil, err
	}
	return io.ReadAll(resp.Body)
}

func overloadedServer() *httptest.Server {
	var requests atomic.Int32
	mux := http.NewServeMux()
	mux.HandleFunc("/report", func(w http.ResponseWriter, _ *http.Request) {
		switch requests.Add(1) {
		case 1:
			w.WriteHeader(http.StatusServiceUnavailable)
		case 2:
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		default:
			fmt.Fprint(w, "all is well")
		}
	})
	return httptest.NewServer(mux)
}
