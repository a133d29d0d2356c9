package httpretry_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/intervalok/intervalok/retry"
	"github.com/intervalok/intervalok/retry/httpretry"
)

// These are the recipes of docs/http.md.

func conflicts(a httpretry.Attempt) httpretry.Verdict {
	if a.Response != nil && a.Response.StatusCode == http.StatusConflict && a.Repeatable {
		a.Default.Retry = true
	}
	return a.Default
}

func unprocessed(a httpretry.Attempt) httpretry.Verdict {
	_, noConnection := errors.AsType[*os.SyscallError](a.Err) // refused, reset or unreachable
	neverLeft := !a.Sent && (noConnection || os.IsTimeout(a.Err))
	if neverLeft || a.Response != nil && a.Response.StatusCode == http.StatusTooManyRequests {
		a.Default.Retry = true
	}
	return a.Default
}

func gitHub(a httpretry.Attempt) httpretry.Verdict {
	if a.Response != nil && a.Response.StatusCode == http.StatusForbidden && a.Default.After > 0 && a.Repeatable {
		a.Default.Retry = true
	}
	return a.Default
}

func quota(a httpretry.Attempt) httpretry.Verdict {
	if a.Response != nil && a.Response.StatusCode == http.StatusTooManyRequests {
		var body struct{ Error struct{ Code string } }
		if json.NewDecoder(a.Response.Body).Decode(&body) == nil && body.Error.Code == "insufficient_quota" {
			return httpretry.Verdict{}
		}
	}
	return a.Default
}

func stripe(a httpretry.Attempt) httpretry.Verdict {
	if a.Response != nil && a.Response.Header.Get("Stripe-Should-Retry") != "" {
		a.Default.Retry = a.Response.Header.Get("Stripe-Should-Retry") == "true" && a.Repeatable
	}
	return a.Default
}

type noRetries struct{}

func unlessOff(a httpretry.Attempt) httpretry.Verdict {
	if a.Request.Context().Value(noRetries{}) != nil {
		return httpretry.Verdict{}
	}
	return a.Default
}

func logged(a httpretry.Attempt) httpretry.Verdict {
	slog.Debug("attempt", "url", a.Request.URL, "number", a.Number, "error", a.Err)
	return a.Default
}

func TestRecipes(t *testing.T) {
	const spent = `{"error":{"code":"insufficient_quota"}} and more`
	large := strings.Repeat("x", 3<<20)
	readAll := func(a httpretry.Attempt) httpretry.Verdict {
		defer a.Response.Body.Close()
		return httpretry.Verdict{Retry: len(must(io.ReadAll(a.Response.Body))) != 1<<20}
	}
	for i, tt := range []struct {
		decide       func(httpretry.Attempt) httpretry.Verdict
		first        http.HandlerFunc
		method, want string
	}{
		{conflicts, reply(409, ""), "PUT", "200 ok"},
		{conflicts, reply(409, ""), "POST", "409 "},
		{conflicts, reply(404, ""), "PUT", "404 "},
		{unprocessed, reply(429, ""), "POST", "200 ok"},
		{unprocessed, reply(503, ""), "POST", "503 "},
		{gitHub, reply(403, "", "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "0.001"), "GET", "200 ok"},
		{gitHub, reply(403, "", "X-RateLimit-Remaining", "7", "X-RateLimit-Reset", "60"), "GET", "403 "},
		{gitHub, reply(403, "", "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "0.001"), "POST", "403 "},
		{quota, reply(429, "{}"), "POST", "429 {}"},
		{logged, reply(503, ""), "POST", "503 "},
		{quota, reply(429, spent), "GET", "429 " + spent},
		{quota, reply(429, "{}"), "GET", "200 ok"},
		{stripe, reply(500, "", "Stripe-Should-Retry", "false"), "GET", "500 "},
		{stripe, reply(400, "", "Stripe-Should-Retry", "true"), "PUT", "200 ok"},
		{stripe, reply(500, "", "Stripe-Should-Retry", "true"), "POST", "500 "},
		{unlessOff, reply(503, ""), "GET", "503 "},
		{logged, reply(503, ""), "GET", "200 ok"},
		{readAll, reply(200, large), "GET", "200 " + large},
	} {
		overBoth(t, []http.HandlerFunc{tt.first, reply(200, "ok")}, func(r *rig) {
			r.transport.Decide = tt.decide
			req := r.request(tt.method, strings.NewReader("body"))
			if got, err := r.do(req.WithContext(context.WithValue(req.Context(), noRetries{}, true))); got != tt.want || err != nil {
				t.Errorf("case %d: got %.40q, %v", i, got, err)
			}
		})
	}
}

func TestAPostIsRetriedOnlyIfItNeverLeftAndMayYet(t *testing.T) {
	closed := must(net.Listen("tcp", "127.0.0.1:0"))
	closed.Close()
	untrusted, _ := cutServer(t, "tls", reply(200, ""))
	hangsUp, _ := cutServer(t, "plain", abort)
	failing := func(err error) *http.Transport {
		return &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
			return nil, &net.OpError{Op: "dial", Err: err}
		}}
	}
	for name, tt := range map[string]struct {
		base *http.Transport
		url  string
		want int
	}{
		"refused":           {new(http.Transport), "http://" + closed.Addr().String(), 4},
		"a dial times out":  {failing(os.ErrDeadlineExceeded), hangsUp.URL, 4},
		"a bad certificate": {new(http.Transport), untrusted.URL, 1},
		"an unknown host":   {failing(&net.DNSError{IsNotFound: true}), hangsUp.URL, 1},
		"lost once sent":    {new(http.Transport), hangsUp.URL, 1},
	} {
		attempts := 0
		transport := &httpretry.Transport{Base: tt.base, Options: atOnce, Decide: func(a httpretry.Attempt) httpretry.Verdict { attempts++; return unprocessed(a) }}
		_, err := transport.RoundTrip(must(http.NewRequest(http.MethodPost, tt.url, nil))) //nolint:bodyclose // There is none.
		if err == nil || attempts != tt.want || retry.IsTransient(err) {
			t.Errorf("%s: %d attempts, %v", name, attempts, err)
		}
	}
}

func TestRepeatable(t *testing.T) {
	keyed := must(http.NewRequest(http.MethodPost, "http://stub", strings.NewReader("x")))
	keyed.Header.Set("Idempotency-Key", "k")
	for req, want := range map[*http.Request]bool{
		keyed: true, must(http.NewRequest(http.MethodGet, "http://stub", nil)): true, must(http.NewRequest(http.MethodPost, "http://stub", nil)): false,
		must(http.NewRequest(http.MethodPut, "http://stub", struct{ io.Reader }{strings.NewReader("no GetBody")})): false,
	} {
		got := !want
		transport := &httpretry.Transport{
			Base:   roundTripFunc(func(*http.Request) (*http.Response, error) { return &http.Response{StatusCode: http.StatusOK}, nil }),
			Decide: func(a httpretry.Attempt) httpretry.Verdict { got = a.Repeatable; return a.Default },
		}
		must(transport.RoundTrip(req)).Body.Close() //nolint:bodyclose // It is.
		if got != want {
			t.Errorf("%s: got %t", req.Method, got)
		}
	}
}
