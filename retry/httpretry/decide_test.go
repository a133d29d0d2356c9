package httpretry_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/intervalok/intervalok/retry"
	"github.com/intervalok/intervalok/retry/httpretry"
)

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
