package retry_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/url"
	"os"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/intervalok/intervalok/retry"
)

func TestConfigCurve(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		temporary := retry.MarkTransient(errBoom)
		failing(t.Context(), temporary, retry.Config{Jitter: retry.NoJitter}).expect(t, 10, 21300*time.Millisecond, retry.ErrExhausted)
		slow := retry.Config{MaxAttempts: retry.Unlimited, InitialDelay: time.Minute, Jitter: retry.NoJitter, MaxElapsedTime: time.Hour}
		failing(t.Context(), temporary, slow).expect(t, 61, time.Hour, retry.ErrMaxElapsedTime)

		for config, want := range map[*retry.Config][2]float64{
			{Multiplier: 1}: {0.075, 0.125}, {Multiplier: 1, Jitter: 0.005}: {0.0995, 0.1005}, {InitialDelay: 5 * time.Second}: {3.75, 5},
		} {
			lo, hi := math.Inf(1), 0.0
			failing(t.Context(), temporary, *config, retry.WithMaxAttempts(1000), retry.WithNotify(func(_ error, _ int, d time.Duration) {
				lo, hi = min(lo, d.Seconds()), max(hi, d.Seconds())
			}))
			if lo < want[0] || hi > want[1] || hi-lo < 0.95*(want[1]-want[0]) {
				t.Errorf("%+v: delays from %v to %v", config, lo, hi)
			}
		}
	})
}

func TestConfigPolicy(t *testing.T) {
	// The outer error says no to both questions, and the inner one says yes.
	buried := &net.DNSError{UnwrapErr: fmt.Errorf("read: %w", os.ErrDeadlineExceeded)}
	yes := func(error) bool { return true }
	for i, tt := range []struct {
		config  retry.Config
		err     error
		retried bool
	}{
		{retry.Config{}, errBoom, false},
		{retry.Config{}, errors.Join(errBoom, buried), true},
		{retry.Config{}, &net.DNSError{IsTemporary: true}, true},
		{retry.Config{}, &net.OpError{Op: "dial", Err: os.NewSyscallError("connect", syscall.ECONNREFUSED)}, true},
		{retry.Config{}, &net.OpError{Op: "read", Err: os.NewSyscallError("read", syscall.ECONNRESET)}, true},
		{retry.Config{}, fmt.Errorf("send: %w", syscall.EPIPE), true},
		{retry.Config{}, fmt.Errorf("decode: %w", io.ErrUnexpectedEOF), true},
		{retry.Config{}, &url.Error{Op: "Get", Err: io.EOF}, true},
		{retry.Config{}, io.EOF, false},
		{retry.Config{}, syscall.ENOENT, false},
		{retry.Config{}, &url.Error{Op: "Get", Err: &net.OpError{Op: "dial", Err: &net.DNSError{IsNotFound: true}}}, false},
		{retry.Config{}, &url.Error{Op: "Get", Err: &tls.CertificateVerificationError{Err: x509.UnknownAuthorityError{}}}, false},
		{retry.Config{}, retry.After(errBoom, 0), true},
		{retry.Config{Policy: retry.PolicyAll}, errBoom, true},
		{retry.Config{Policy: retry.PolicyNone}, buried, false},
		{retry.Config{Policy: retry.PolicyNone, PolicyFunc: yes}, errBoom, true},
		{retry.Config{PolicyFunc: yes}, retry.Permanent(buried), false},
	} {
		if tr := failing(t.Context(), tt.err, tt.config, retry.WithClock(new(instantClock))); (len(tr.calls) > 1) != tt.retried {
			t.Errorf("case %d: %v", i, tr.err)
		}
	}
}

func TestBadValuesAreErrorsBeforeAnyAttempt(t *testing.T) {
	for says, opt := range map[string]retry.Option{
		"MaxAttempts -2":     retry.Config{MaxAttempts: -2},
		"InitialDelay -1ns":  retry.Config{InitialDelay: -1},
		"MaxDelay -1ns":      retry.Config{MaxDelay: -1},
		"MaxDelay 1ns":       retry.Config{InitialDelay: 2, MaxDelay: 1},
		"Multiplier NaN":     retry.Config{Multiplier: math.NaN()},
		"Jitter 25":          retry.Config{Jitter: 25},
		"Jitter -0.5":        retry.Config{Jitter: -0.5},
		"Policy 7":           retry.Config{Policy: 7},
		"MaxElapsedTime -1s": retry.WithMaxElapsedTime(-time.Second),
		"AttemptTimeout -1s": retry.WithAttemptTimeout(-time.Second),
		"MaxRetryAfter -1s":  retry.WithMaxRetryAfter(-time.Second),
		"0 tokens":           retry.WithBudget(new(retry.Budget)),
		"ratio -1":           retry.WithBudget(retry.NewBudget(10, -1)),
	} {
		if tr := failing(t.Context(), nil, opt); tr.calls != nil || !strings.Contains(fmt.Sprint(tr.err), says) {
			t.Errorf("%s: %d calls, %v", says, len(tr.calls), tr.err)
		}
	}
}

func TestConfigJSON(t *testing.T) {
	want := retry.Config{MaxAttempts: -1, InitialDelay: 100 * time.Millisecond, MaxDelay: time.Minute, Multiplier: 1.5, Jitter: 0.1, Policy: retry.PolicyAll}
	const clean = `{"max_attempts":-1,"initial_delay":"100ms","max_delay":"1m","multiplier":1.5,"jitter":0.1,"policy":"all"}`
	if got, err := json.Marshal(want); err != nil || string(got) != clean {
		t.Errorf("got %s, %v", got, err)
	}
	for _, text := range []string{
		clean,
		`{"MaxAttempts":-1,"initialDelay":" 100MS","max-delay":"60s","Multiplier":1.5,"JITTER":0.1,"Policy":"All","MaxElapsedTime":0}`,
	} {
		var got retry.Config
		if err := json.Unmarshal([]byte(text), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
	if got := want; json.Unmarshal([]byte(`{"max_delay":"1d12h"}`), &got) != nil || got.MaxDelay != 36*time.Hour {
		t.Errorf("with days: %+v", got)
	}
	for text, says := range map[string]string{
		`{"initial_delay":100}`: "unit", `{"max_delay":"5"}`: "unit", `{"attempts":3}`: `"attempts"`, `{"policy":"some"}`: `"some"`, `{"jitter":2}`: "Jitter 2",
	} {
		got := want
		if err := json.Unmarshal([]byte(text), &got); !strings.Contains(fmt.Sprint(err), says) || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
}

func TestAConfigSaysWhyItDoesNotRetry(t *testing.T) {
	for result, want := range map[error]string{errBoom: "the Config retries only temporary errors", retry.Permanent(errBoom): "the error is permanent"} {
		err := retry.Do(t.Context(), func(context.Context) error { return result }, retry.Config{MaxAttempts: 5})
		if !strings.Contains(err.Error(), want) || !errors.Is(err, retry.ErrPermanent) {
			t.Errorf("got %v", err)
		}
	}
}

func TestAZeroFieldLeavesAnEarlierOptionAlone(t *testing.T) {
	const s = time.Second
	never, temporary := retry.WithRetryIf(func(error) bool { return false }), retry.MarkTransient(errBoom)
	exact := retry.Config{InitialDelay: s, Jitter: retry.NoJitter}
	for name, tt := range map[string]struct {
		opts  []retry.Option
		err   error
		calls int
		took  time.Duration
	}{
		"a predicate":           {[]retry.Option{never, retry.Config{MaxAttempts: 4}}, temporary, 1, 0},
		"a wider predicate":     {[]retry.Option{retry.WithRetryIf(func(error) bool { return true }), everySecond, retry.Config{}}, errBoom, 10, 9 * s},
		"the delays":            {[]retry.Option{everySecond, retry.Config{MaxAttempts: 4}}, temporary, 4, 3 * s},
		"the attempts":          {[]retry.Option{retry.WithMaxAttempts(2), exact}, temporary, 2, s},
		"the time":              {[]retry.Option{retry.WithMaxElapsedTime(4 * s), exact}, temporary, 3, 3 * s},
		"another Config":        {[]retry.Option{exact, retry.Config{Policy: retry.PolicyAll}, retry.Config{Multiplier: 1}}, errBoom, 10, 9 * s},
		"a field that is set":   {[]retry.Option{never, everySecond, retry.Config{Policy: retry.PolicyAll, MaxAttempts: 3}, exact}, errBoom, 3, 3 * s},
		"a default, where none": {[]retry.Option{everySecond, retry.Config{}}, errBoom, 1, 0},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { failing(t.Context(), tt.err, tt.opts...).expect(t, tt.calls, tt.took) })
		})
	}
}
