package errwrap_test

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"testing"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/errwrap"
)

var t0 = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func TestMessageAndLog(t *testing.T) {
	tests := []struct {
		err          error
		message, log string
	}{
		{&errwrap.Error{Err: io.EOF, Attempt: 3, Interval: 1200*time.Millisecond + 7}, "EOF (attempt 3, retry in 1.2s)", "[error=EOF attempt=3 interval=1.200000007s]"},
		{errwrap.WrapError(io.EOF, intervalok.At(), t0), "EOF (no retry)", "[error=EOF attempt=0]"},
		{
			errwrap.WrapError(io.EOF, intervalok.At(t0), time.Time{}), "EOF (retry in over 292 years)",
			"[error=EOF attempt=0 interval=2562047h47m16.854775806s retry_at=2026-01-01 00:00:00 +0000 UTC]",
		},
	}
	for _, tt := range tests {
		if log := slog.AnyValue(tt.err).Resolve().String(); tt.err.Error() != tt.message || log != tt.log || !errors.Is(tt.err, io.EOF) {
			t.Errorf("got %q, logged as %s", tt.err, log)
		}
	}
	if err := errwrap.WrapError(nil, intervalok.At(), t0); err != nil {
		t.Errorf("nil became %v", err)
	}
}

func ExampleWrapError() {
	hourly := intervalok.Every(time.Hour, t0)
	err := errwrap.WrapError(errors.New("disk full"), hourly, t0.Add(20*time.Minute))
	fmt.Println(err)
	if e, ok := errors.AsType[*errwrap.Error](err); ok {
		fmt.Println(e.RetryAt)
	}
	// Output:
	// disk full (retry in 40m)
	// 2026-01-01 01:00:00 +0000 UTC
}

func TestAFailureIsNeverItsOwnRetry(t *testing.T) {
	bi := backoff.NewPercentJitterBackoffInterval(time.Minute, backoff.WithRandomizer(0))
	bi.NextAt(t0.Add(5 * time.Second))
	for _, s := range []intervalok.Series{bi, bi.State(), intervalok.Earliest(intervalok.Every(time.Hour, t0), bi)} {
		if got := errwrap.WrapError(io.EOF, s, t0).Error(); got != "EOF (retry in 1m5s)" {
			t.Errorf("%T: %s", s, got)
		}
	}
}
