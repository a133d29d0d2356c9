package httpretry_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/intervalok/intervalok/retry"
	"github.com/intervalok/intervalok/retry/httpretry"
)

// These are the recipes of docs/http.md.

func conflicts(a httpretry.Attempt) httpretry.Verdict {
	if a.Response != nil && a.Response.StatusCode == http.StatusConflict {
		a.Default.Retry = true
	}
	return a.Default
}

func unprocessed(a httpretry.Attempt) httpretry.Verdict {
	if !a.Sent || a.Response != nil && a.Response.StatusCode == http.StatusTooManyRequests {
		a.Default.Retry = true
	}
	return a.Default
}

func gitHub(a httpretry.Attempt) httpretry.Verdict {
	if a.Response != nil && a.Response.StatusCode == http.StatusForbidden && a.Default.After > 0 {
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
		a.Default.Retry = a.Response.Header.Get("Stripe-Should-Retry") == "true"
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
		{unprocessed, reply(429, ""), "POST", "200 ok"},
		{unprocessed, reply(503, ""), "POST", "503 "},
		{gitHub, reply(403, "", "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "0.001"), "GET", "200 ok"},
		{gitHub, reply(403, "", "X-RateLimit-Remaining", "7", "X-RateLimit-Reset", "60"), "GET", "403 "},
		{quota, reply(429, spent), "GET", "429 " + spent},
		{quota, reply(429, "{}"), "GET", "200 ok"},
		{stripe, reply(500, "", "Stripe-Should-Retry", "false"), "GET", "500 "},
		{stripe, reply(200, "", "Stripe-Should-Retry", "true"), "POST", "200 ok"},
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

func TestDecideSeesEveryAttemptAndHasTheLastWord(t *testing.T) {
	overBoth(t, []http.HandlerFunc{reply(503, ""), abort, reply(200, "last")}, func(r *rig) {
		var seen []string
		r.with(retry.WithRetryIf(func(err error) bool { return !errors.As(err, new(*httpretry.StatusError)) }))
		r.transport.Decide = func(a httpretry.Attempt) httpretry.Verdict {
			seen = append(seen, fmt.Sprint(a.Number, a.Err != nil, a.Sent, a.Default.Retry))
			return httpretry.Verdict{Retry: true}
		}
		got, err := r.do(r.request("PUT", strings.NewReader("x")))
		_, _ = r.do(r.request("PUT", struct{ io.Reader }{strings.NewReader("no GetBody")}))
		if got != "200 last" || err != nil || strings.Join(seen, ";") != "1 false true false;2 true true true;3 false true false;1 false true false" {
			t.Errorf("got %q, %v, having seen %q", got, err, seen)
		}
	})
}

func TestAPostThatNeverLeft(t *testing.T) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	listener.Close()
	_, err := (&httpretry.Transport{Options: atOnce, Decide: unprocessed}).RoundTrip(must(http.NewRequest(http.MethodPost, "http://"+listener.Addr().String(), nil))) //nolint:bodyclose // There is none.
	if e, ok := errors.AsType[*retry.Error](err); !ok || e.Attempts != 4 || retry.IsTransient(err) {
		t.Errorf("got %v", err)
	}
}

func TestNetHTTPsOwnMarks(t *testing.T) {
	for _, header := range []http.Header{{"X-Idempotency-Key": {"k"}}, {"Idempotency-Key": nil}} {
		overBoth(t, []http.HandlerFunc{reply(503, ""), reply(200, "ok")}, func(r *rig) {
			r.with(retry.WithNotify(func(err error, _ int, _ time.Duration) {
				if _, ok := errors.Unwrap(err).(*httpretry.StatusError); !ok { //nolint:errorlint // It must be direct.
					t.Errorf("notified of %#v", err)
				}
			}))
			req := r.request("POST", nil)
			req.Header = header
			r.expect(req, "200 ok", "POST/", "POST/")
		})
	}
}

func TestRateLimits(t *testing.T) {
	const none = -1
	synctest.Test(t, func(t *testing.T) {
		for response, want := range map[string]time.Duration{
			"429|Retry-After-Ms: 1500.5":                         1500500 * time.Microsecond,
			"429|Retry-After: 2|Retry-After-Ms: 1":               2 * time.Second,
			"429|X-RateLimit-Reset: 30":                          30 * time.Second,
			"429|X-RateLimit-Reset: 946685400":                   10 * time.Minute, // on the bubble's clock
			"429|X-RateLimit-Reset: 946685400000":                10 * time.Minute,
			"503|X-RateLimit-Reset: 30":                          none,
			"429|X-RateLimit-Reset: soon":                        none,
			"403|RateLimit: a;r=0;t=5|Retry-After-Ms: 5":         none,
			"429|X-RateLimit-Remaining: 1|X-RateLimit-Reset: 30": none,
			"503|X-RateLimit-Remaining: 0|X-RateLimit-Reset: 1767225660|Date: Thu, 01 Jan 2026 00:00:00 GMT": time.Minute,
			"429|X-Rate-Limit-Reset: 1767225600250|Date: Thu, 01 Jan 2026 00:00:00 GMT":                      250 * time.Millisecond,
			"429|X-RateLimit-Reset: 1767225000|Date: Thu, 01 Jan 2026 00:00:00 GMT":                          0,
			"429|X-RateLimit-Remaining: 0, 900|X-RateLimit-Reset: 1, 86400":                                  time.Second,
			"500|RateLimit-Remaining: 0|RateLimit-Reset: 7":                                                  7 * time.Second,
			"429|RateLimit: limit=100, remaining=0, reset=5":                                                 5 * time.Second,
			"429|RateLimit: limit=100, remaining=3, reset=5":                                                 none,
			`429|RateLimit: "a,b;r=9";r=0;t=30, "day";r=5;t=9000|RateLimit: "hour"; t=60; r=0;pk=:YQ==:`:     time.Minute,
		} {
			resp, err := http.ReadResponse(bufio.NewReader(strings.NewReader("HTTP/1.1 "+strings.ReplaceAll(response, "|", "\r\n")+"\r\n\r\n")), nil)
			if err != nil {
				t.Fatal(err)
			}
			resp.Body.Close()
			if got, ok := retry.Hint(httpretry.Check(resp)); ok != (want != none) || ok && got != want {
				t.Errorf("%s: got %v, %v", response, got, ok)
			}
		}
	})
}

func TestAnUpgradeCanBeHalfClosed(t *testing.T) {
	address := rawServer(t, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: echo\r\n\r\nhello")
	transport := &httpretry.Transport{Base: new(http.Transport), Options: []retry.Option{retry.WithAttemptTimeout(time.Minute)}, Decide: logged}
	resp := must(transport.RoundTrip(must(http.NewRequest(http.MethodGet, "http://"+address, nil)))) //nolint:bodyclose // It is, below.
	defer resp.Body.Close()
	// The server closes only once it has seen our end.
	if err := resp.Body.(interface{ CloseWrite() error }).CloseWrite(); err != nil || string(must(io.ReadAll(resp.Body))) != "hello" {
		t.Errorf("got %v", err)
	}
}
