package httpretry_test

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/intervalok/intervalok/retry"
	"github.com/intervalok/intervalok/retry/httpretry"
)

func TestStatuses(t *testing.T) {
	for code := 100; code < 1000; code++ {
		err := httpretry.Check(&http.Response{StatusCode: code})
		if code < 400 {
			if err != nil {
				t.Errorf("%d: got %v", code, err)
			}
			continue
		}
		transient := slices.Contains([]int{408, 429, 500}, code) || code >= 502
		if e, ok := errors.AsType[*httpretry.StatusError](err); !ok || e.StatusCode != code || retry.IsTransient(err) != transient || retry.IsPermanent(err) == transient {
			t.Errorf("%d: got %#v", code, err)
		}
	}
}

func TestRetryAfter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // which starts on 1 January 2000
		for _, tt := range []struct {
			value, date string
			want        time.Duration
		}{
			{" 120 ", "", 2 * time.Minute},
			{"9223372037", "", math.MaxInt64},
			{"99999999999999999999999999", "", math.MaxInt64},
			{"2.0", "", 2 * time.Second},
			{"299.997", "", 299997 * time.Millisecond},
			{"120, 120", "", 2 * time.Minute},
			{"soon,5,\t120 ,7", "", 2 * time.Minute},
			{"1e3", "", 0},
			{"NaN", "", 0},
			{"Sat, 01 Jan 2000 00:01:00 UTC", "", time.Minute},
			{"sat, 1 jan 2000 00:01:00 +0000", "", time.Minute},
			{"Sat, 01 Jan 2000 01:01:00 +0100", "", time.Minute},
			{"Sat, 01 Jan 2000 00:01:00 EST", "", 0},
			{"Sat, 01 Jan 2000 00:01:00 GMT, Sat, 01 Jan 2000 00:02:00 GMT", "", 2 * time.Minute},
			{"Sat, 01 Jan 2000 05:01:00 +0000", "Sat, 01 Jan 2000 05:00:00 UTC", time.Minute},
			{"-5", "", 0},
			{"soon", "", 0},
			{"Sat, 01 Jan 2000 00:01:00 GMT", "", time.Minute},
			{"Saturday, 01-Jan-00 00:01:00 GMT", "", time.Minute},
			{"Sat Jan  1 00:01:00 2000", "", time.Minute},
			{"Fri, 31 Dec 1999 00:00:00 GMT", "", 0},
			{"Fri, 31 Dec 9999 00:00:00 GMT", "", math.MaxInt64},
			{"Sat, 01 Jan 2000 05:01:00 GMT", "Sat, 01 Jan 2000 05:00:00 GMT", time.Minute},
		} {
			err := httpretry.Check(&http.Response{StatusCode: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {tt.value}, "Date": {tt.date}}})
			if got, _ := retry.Hint(err); got != tt.want || !retry.IsTransient(err) {
				t.Errorf("%q: got %v", tt.value, got)
			}
		}
	})
}

func TestARefusalThatSaysWhenToComeBack(t *testing.T) {
	for code, want := range map[int]time.Duration{403: time.Minute, 413: time.Minute, 404: 0, 501: 0} {
		err := httpretry.Check(&http.Response{StatusCode: code, Header: http.Header{"Retry-After": {"30", "60"}}})
		if got, _ := retry.Hint(err); got != want || retry.IsPermanent(err) != (want == 0) {
			t.Errorf("%d: got %v, %#v", code, got, err)
		}
	}
}

func ExampleCheck() {
	err := httpretry.Check(&http.Response{StatusCode: http.StatusServiceUnavailable, Header: http.Header{"Retry-After": {"30"}}})
	hint, _ := retry.Hint(err)
	fmt.Println(err, hint)
	// Output: HTTP 503 Service Unavailable 30s
}
