package backoff_test

import (
	"math"
	"testing"
	"time"

	"github.com/intervalok/intervalok/backoff"
)

func TestFuncs(t *testing.T) {
	const top = math.MaxInt64
	tests := map[string]struct {
		f     backoff.Func
		first []time.Duration // from attempt 0
		last  time.Duration
	}{
		"Zero":         {backoff.Zero(), []time.Duration{0, 0}, 0},
		"Constant":     {backoff.Constant(7), []time.Duration{7, 7}, 7},
		"Linear":       {backoff.Linear(time.Hour), []time.Duration{0, time.Hour, 2 * time.Hour}, top},
		"Exponential":  {backoff.Exponential(1000), []time.Duration{1000, 2718, 7389}, top},
		"Exponential2": {backoff.Exponential2(3), []time.Duration{3, 6, 12, 24}, top},
		"Fibonacci":    {backoff.Fibonacci(1), []time.Duration{0, 1, 1, 2, 3, 5, 8}, top},
		"Capped":       {backoff.Capped(backoff.Exponential2(3), 10), []time.Duration{3, 6, 10}, 10},
		"Policy":       {seeded("none base=1s cap=3s").Func(), []time.Duration{time.Second, time.Second, 2 * time.Second}, 3 * time.Second},
		"empty Random": {backoff.Random(5, 5), []time.Duration{5}, 5},
		"negative":     {backoff.Exponential2(-1), []time.Duration{0}, 0},
		"0 times +Inf": {backoff.Exponential(0), []time.Duration{0}, 0},
		"NaN jitter":   {backoff.JitterUp(backoff.Constant(9), math.NaN()), []time.Duration{9}, 9},
	}
	for name, tt := range tests {
		var prev time.Duration
		for n := range uint(2000) {
			got := tt.f(t.Context(), n)
			if got < prev || n < uint(len(tt.first)) && got != tt.first[n] {
				t.Fatalf("%s: attempt %d gave %d after %d", name, n, got, prev)
			}
			prev = got
		}
		if got := tt.f(t.Context(), math.MaxUint); got != tt.last {
			t.Errorf("%s: the last attempt gave %d", name, got)
		}
	}
}

func TestRandomFuncs(t *testing.T) {
	for _, tt := range []struct {
		f      backoff.Func
		lo, hi time.Duration
	}{
		{backoff.Random(3, 7), 3, 6},
		{backoff.JitterUp(backoff.Constant(10), 0.2), 8, 12},
		{backoff.JitterUp(backoff.Constant(2), 2), 0, 6},
		{backoff.JitterUp(backoff.Constant(math.MaxInt64), 0x1p-62), math.MaxInt64 - 2, math.MaxInt64},
	} {
		lo, hi := time.Duration(math.MaxInt64), time.Duration(0)
		for range 2000 {
			d := tt.f(t.Context(), 1)
			lo, hi = min(lo, d), max(hi, d)
		}
		if lo != tt.lo || hi != tt.hi {
			t.Errorf("drew %d to %d, want %d to %d", lo, hi, tt.lo, tt.hi)
		}
	}
}

func TestContext(t *testing.T) {
	f := backoff.Context()
	outer := backoff.Inject(t.Context(), backoff.Linear(10))
	inner := backoff.Inject(outer, backoff.Capped(backoff.Context(), 25))
	if f(t.Context(), 3) != 0 || f(outer, 3) != 30 || f(inner, 2) != 20 || f(inner, 3) != 25 {
		t.Errorf("got %d, %d, %d and %d", f(t.Context(), 3), f(outer, 3), f(inner, 2), f(inner, 3))
	}
}

func TestTheOrderOfCappedAndJitterUp(t *testing.T) {
	hour := backoff.Constant(time.Hour)
	noJitter, overshoots, above := backoff.Capped(backoff.JitterUp(hour, 0.5), time.Minute), backoff.JitterUp(backoff.Capped(hour, time.Minute), 0.5), 0
	for range 100 {
		if d := noJitter(t.Context(), 1); d != time.Minute {
			t.Fatalf("got %v", d)
		}
		if overshoots(t.Context(), 1) > time.Minute {
			above++
		}
	}
	if above == 0 {
		t.Error("no delay passed the limit")
	}
}
