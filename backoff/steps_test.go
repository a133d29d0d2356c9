package backoff_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/errwrap"
)

func TestStepsAsText(t *testing.T) {
	for typed, want := range map[string]string{
		"2s": "none steps=2s", " 1M, 5m ,\t30m\r\n": "none steps=1m,5m,30m", "STEPS = 1h, 24h,3D,1d12h": "none steps=1h,1d,3d,36h",
		"equal 1h,1d cap=0.5d": "equal steps=1h,1d cap=12h", "percent steps=1s reset-after=1d": "percent steps=1s randomizer=50 reset-after=24h",
		"1s,2s cap=30s": "none steps=1s,2s cap=30s", "full base=1d cap=7d": "full base=24h cap=168h multiplier=2",
	} {
		if p, err := backoff.ParsePolicy(typed); err != nil || p.String() != want || must(backoff.ParsePolicy(want)) != p {
			t.Errorf("%q: got %v, %v", typed, p, err)
		}
	}
	for text, says := range map[string]string{
		"1m,,5m": "unit", "1m,0s": "positive", "-1m": "positive", "1m 5m": "twice", "decorrelated 1m,5m": "don't go with", "1m base=1s": "replace the base",
		"1m,5m cap=1s": "first step", "999999d": "unit", "steps=": "unit", strings.Repeat("1s,", 100) + "1s": "1 to 100",
	} {
		if _, err := backoff.ParsePolicy(text); !strings.Contains(fmt.Sprint(err), says) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestStepsServeEveryUser(t *testing.T) {
	steps := []time.Duration{time.Hour, 72 * time.Hour, time.Minute}
	p := must(backoff.NewPolicy(backoff.NoJitter, 0, backoff.WithSteps(steps...)))
	bi, keyed, full := p.New(), backoff.NewKeyed[int](p), must(backoff.Policy{}.With(backoff.WithSteps(steps...)))
	for i := range 5 {
		want := steps[min(i, 2)]
		if _, hi := full.Range(i + 1); bi.Next() != want || keyed.When(0) != want || p.Func()(t.Context(), uint(i+1)) != want || hi != want || full.Delay(i+1, 0) > want {
			t.Errorf("attempt %d", i+1)
		}
	}
	if _, err := backoff.NewPolicy(backoff.NoJitter, 0, backoff.WithSteps()); err == nil || p != must(backoff.ParsePolicy("1h,3d,1m")) {
		t.Errorf("got %v and %v", p, err)
	}
}

func TestWaitRecordsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, bi := time.Now(), must(backoff.ParsePolicy("1m,1h")).New()
		check := func(ctx context.Context, want error, after time.Duration) {
			if err := bi.Wait(ctx); !errors.Is(err, want) || time.Since(start) != after {
				t.Errorf("got %v after %v", err, time.Since(start))
			}
		}
		check(t.Context(), nil, 0)
		bi.Next()
		e, _ := errors.AsType[*errwrap.Error](bi.WrapError(context.Canceled))
		time.Sleep(time.Second)
		check(t.Context(), nil, e.Interval)
		check(t.Context(), nil, time.Minute)
		bi.Next()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		check(ctx, context.DeadlineExceeded, 2*time.Minute)
		if bi.State().Attempt != 2 {
			t.Errorf("got %+v", bi.State())
		}
	})
}
