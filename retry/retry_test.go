package retry_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/retry"
)

var (
	errBoom     = errors.New("boom")
	everySecond = retry.WithFunc(backoff.Constant(time.Second))
)

// A trace is what one loop did, in fake time.
type trace struct {
	calls []time.Duration // when each began
	took  time.Duration
	err   error
}

// failing runs Do on an operation that always returns err. It needs a bubble.
func failing(ctx context.Context, err error, opts ...retry.Option) (tr trace) {
	start := time.Now()
	tr.err = retry.Do(ctx, func(context.Context) error {
		tr.calls = append(tr.calls, time.Since(start))
		return err
	}, opts...)
	tr.took = time.Since(start)
	return tr
}

func (tr trace) expect(t *testing.T, calls int, took time.Duration, matches ...error) {
	t.Helper()
	e, ok := errors.AsType[*retry.Error](tr.err)
	if !ok || len(tr.calls) != calls || tr.took != took || e.Attempts != calls || e.Elapsed != took {
		t.Errorf("got calls at %v and %#v after %v, want %d calls in %v", tr.calls, tr.err, tr.took, calls, took)
	}
	for _, want := range matches {
		if !errors.Is(tr.err, want) {
			t.Errorf("%q doesn't match %q", tr.err, want)
		}
	}
}

func policy(t *testing.T, text string) retry.Option {
	p, err := backoff.ParsePolicy(text)
	if err != nil {
		t.Fatal(err)
	}
	return retry.WithPolicy(p)
}

func TestStopping(t *testing.T) {
	const s = time.Second
	notBoom := retry.WithRetryIf(func(err error) bool { return !errors.Is(err, errBoom) })
	tests := map[string]struct {
		err   error
		opts  []retry.Option
		calls int
		took  time.Duration
		cause error
	}{
		"ten by default":       {errBoom, nil, 10, 9 * s, retry.ErrExhausted},
		"one":                  {errBoom, []retry.Option{retry.WithMaxAttempts(1)}, 1, 0, retry.ErrExhausted},
		"the later wins":       {errBoom, []retry.Option{retry.WithMaxAttempts(5), retry.WithMaxAttempts(4), policy(t, "none base=1s")}, 4, 7 * s, retry.ErrExhausted},
		"elapsed time":         {errBoom, []retry.Option{retry.WithMaxAttempts(retry.Unlimited), retry.WithMaxElapsedTime(20500 * time.Millisecond)}, 21, 20 * s, retry.ErrMaxElapsedTime},
		"delay first":          {errBoom, []retry.Option{retry.WithDelayFirst(), retry.WithMaxAttempts(3), retry.WithFunc(backoff.Linear(s))}, 3, 4 * s, retry.ErrExhausted},
		"permanent":            {retry.Permanent(errBoom), nil, 1, 0, retry.ErrPermanent},
		"permanent, buried":    {errors.Join(retry.MarkTransient(io.EOF), fmt.Errorf("a: %w", retry.Permanent(errBoom))), nil, 1, 0, retry.ErrPermanent},
		"refused":              {errBoom, []retry.Option{notBoom}, 1, 0, retry.ErrPermanent},
		"a hint of 0":          {retry.After(errBoom, 0), nil, 10, 9 * s, retry.ErrExhausted},
		"a long hint":          {retry.After(errBoom, time.Hour+1), nil, 1, 0, retry.ErrRetryAfterTooLong},
		"a lower limit on it":  {retry.After(errBoom, time.Minute), []retry.Option{retry.WithMaxRetryAfter(s)}, 1, 0, retry.ErrRetryAfterTooLong},
		"a hint past the time": {retry.After(errBoom, time.Minute), []retry.Option{retry.WithMaxElapsedTime(9 * s)}, 1, 0, retry.ErrMaxElapsedTime},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				failing(t.Context(), tt.err, append([]retry.Option{everySecond}, tt.opts...)...).expect(t, tt.calls, tt.took, errBoom, tt.cause)
			})
		})
	}
}

func TestNoHiddenTimeLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		calls := 0
		got, err := retry.DoWithData(t.Context(), func(context.Context) (int, error) {
			time.Sleep(time.Hour)
			calls++
			if calls < 3 {
				return 0, errBoom
			}
			return 42, nil
		})
		if got != 42 || err != nil {
			t.Errorf("got %d, %v", got, err)
		}
	})
}

func TestElapsedIncludesTheFirstAttempt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		err := retry.Do(t.Context(), func(context.Context) error { time.Sleep(time.Hour); return retry.Permanent(errBoom) })
		if e, ok := errors.AsType[*retry.Error](err); !ok || e.Elapsed != time.Hour {
			t.Errorf("got %#v", err)
		}
	})
}

func TestContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancelCause(t.Context())
		time.AfterFunc(1500*time.Millisecond, func() { cancel(io.EOF) })
		failing(ctx, errBoom, everySecond).expect(t, 2, 1500*time.Millisecond, context.Canceled, io.EOF, errBoom)
		failing(ctx, errBoom).expect(t, 0, 0, context.Canceled)
		failing(ctx, errBoom, retry.WithDelayFirst()).expect(t, 0, 0, context.Canceled)

		ctx, stop := context.WithTimeout(t.Context(), 2500*time.Millisecond)
		defer stop()
		tr := failing(ctx, errBoom, everySecond)
		tr.expect(t, 3, 2*time.Second, context.DeadlineExceeded, errBoom)
		if !strings.Contains(tr.err.Error(), "would pass the context's deadline") {
			t.Errorf("got %q", tr.err)
		}
	})
}

func TestAttemptTimeoutIsRetriedButNotTheParents(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 25*time.Second)
		defer cancel()
		calls := 0
		err := retry.Do(ctx, func(ctx context.Context) error {
			<-ctx.Done()
			calls++
			if calls == 1 {
				return errBoom // as from a client that hides the context's error
			}
			return ctx.Err()
		}, retry.Config{}, everySecond, retry.WithAttemptTimeout(10*time.Second))
		if calls != 3 || !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%d calls, %v", calls, err)
		}
	})
}

func TestCancellationKeepsTheRealError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	calls := 0
	err := retry.Do(ctx, func(ctx context.Context) error {
		calls++
		if calls == 1 {
			return errBoom
		}
		cancel()
		return ctx.Err()
	}, retry.WithFunc(backoff.Zero()))
	if !errors.Is(err, errBoom) || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestNestedLoops(t *testing.T) {
	for inner, want := range map[error]int{errBoom: 6, retry.Permanent(errBoom): 1, io.EOF: 3} {
		calls, noDelay := 0, retry.WithFunc(backoff.Zero())
		err := retry.Do(t.Context(), func(ctx context.Context) error {
			return retry.Do(ctx, func(context.Context) error { calls++; return inner },
				noDelay, retry.WithMaxAttempts(2), retry.WithRetryIf(func(err error) bool { return !errors.Is(err, io.EOF) }))
		}, noDelay, retry.WithMaxAttempts(3))
		if calls != want || !errors.Is(err, inner) {
			t.Errorf("%v: %d calls, %v", inner, calls, err)
		}
	}
}

func TestHintIsASpreadFloor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var delays []time.Duration
		notify := retry.WithNotify(func(err error, attempt int, d time.Duration) {
			delays = append(delays, d)
			if attempt != len(delays) || !errors.Is(err, errBoom) {
				t.Errorf("notified of attempt %d, %v", attempt, err)
			}
		})
		hinted := errors.Join(retry.After(io.EOF, time.Second), retry.After(errBoom, 100*time.Second))
		tr := failing(t.Context(), hinted, everySecond, notify, retry.WithMaxAttempts(500))
		lo, hi := slices.Min(delays).Seconds(), slices.Max(delays).Seconds()
		if len(delays) != 499 || tr.calls[1] != delays[0] || lo < 100 || lo > 101 || hi < 109 || hi > 110 {
			t.Errorf("%d delays, from %v to %v", len(delays), lo, hi)
		}
	})
}

func TestMarks(t *testing.T) {
	after := func(err error) error { return retry.After(err, time.Second) }
	for i, m := range []struct {
		mark func(error) error
		is   func(error) bool
	}{{retry.Permanent, retry.IsPermanent}, {retry.MarkTransient, retry.IsTransient}, {retry.MarkUser, retry.IsUser}, {after, retry.IsTransient}} {
		marked := m.mark(errBoom)
		buried := fmt.Errorf("a: %w", errors.Join(io.EOF, retry.MarkUser(marked)))
		if m.mark(nil) != nil || m.is(nil) || m.is(errBoom) || !m.is(buried) || !errors.Is(buried, errBoom) || marked.Error() != "boom" {
			t.Errorf("mark %d is wrong", i)
		}
	}
}

func TestWait(t *testing.T) {
	type verdict = func(error) (bool, error)
	transient, user := retry.MarkTransient(errBoom), retry.MarkUser(errBoom)
	for i, tt := range []struct {
		verdict verdict
		err     error
		repeats bool
	}{
		{retry.Done, nil, false}, {retry.Done, transient, false}, {retry.Repeat, nil, true}, {retry.Repeat, errBoom, true},
		{retry.DoneUnlessMarkedTransient, nil, false}, {retry.DoneUnlessMarkedTransient, errBoom, false}, {retry.DoneUnlessMarkedTransient, transient, true},
		{retry.RepeatUnlessMarkedUser, nil, false}, {retry.RepeatUnlessMarkedUser, user, false}, {retry.RepeatUnlessMarkedUser, errBoom, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			start, calls := time.Now(), 0
			err := <-retry.WaitAsync(t.Context(), func(context.Context) (bool, error) {
				calls++
				if calls == 50 {
					return retry.Done(io.EOF)
				}
				return tt.verdict(tt.err)
			}, everySecond)
			if took := time.Since(start); tt.repeats && (took != 49*time.Second || !errors.Is(err, io.EOF)) || !tt.repeats && (took != 0 || !errors.Is(err, tt.err)) {
				t.Errorf("case %d: got %v after %v", i, err, took)
			}
		})
	}
}

// synctest.Test fails if a goroutine is still blocked when its func returns.
func TestNothingOutlivesAnUnreadWaitAsync(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		result := retry.WaitAsync(ctx, func(context.Context) (bool, error) { return retry.Repeat(nil) })
		time.Sleep(time.Hour)
		cancel()
		synctest.Wait()
		if len(result) != 1 {
			t.Error("the loop hasn't ended")
		}
	})
}

func TestMemoryStaysConstant(t *testing.T) {
	var heap []int64
	calls := 0
	err := retry.Do(t.Context(), func(context.Context) error {
		calls++
		if calls == 100 || calls == 100_000 {
			var m runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&m)
			heap = append(heap, int64(m.HeapAlloc))
		}
		return fmt.Errorf("failure %d", calls)
	}, retry.WithFunc(backoff.Zero()), retry.WithMaxAttempts(100_000), retry.WithAttemptTimeout(time.Hour))
	if !errors.Is(err, retry.ErrExhausted) || heap[1]-heap[0] > 200_000 {
		t.Errorf("the heap went %v; %v", heap, err)
	}
}

func TestSuccessDoesNotAllocate(t *testing.T) {
	ctx, ok := t.Context(), func(context.Context) error { return nil }
	if n := testing.AllocsPerRun(100, func() { _, _ = retry.Do(ctx, ok), retry.Do(ctx, ok, retry.WithMaxAttempts(3)) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestSharedOptions(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		opts := []retry.Option{policy(t, "none base=1s"), retry.WithMaxAttempts(4), retry.WithBudget(retry.NewBudget(1000, 1))}
		var wg sync.WaitGroup
		for range 20 {
			wg.Go(func() { failing(t.Context(), errBoom, opts...).expect(t, 4, 7*time.Second) })
		}
		wg.Wait()
	})
}

func TestBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		budget := retry.WithBudget(retry.NewBudget(10, 0.1))
		succeed := func(n int) {
			for range n {
				if err := retry.Do(t.Context(), func(context.Context) error { return nil }, budget); err != nil {
					t.Fatal(err)
				}
			}
		}
		succeed(50) // it is full already
		failing(t.Context(), retry.Permanent(errBoom), budget).expect(t, 1, 0)
		failing(t.Context(), errBoom, budget, everySecond).expect(t, 5, 4*time.Second, retry.ErrBudget, errBoom)
		succeed(10) // 6 tokens, and a failure leaves exactly half
		failing(t.Context(), errBoom, budget, everySecond).expect(t, 1, 0, retry.ErrBudget)
		succeed(11)
		failing(t.Context(), errBoom, budget, everySecond).expect(t, 2, time.Second, retry.ErrBudget)
	})
}

// instantClock never really waits.
type instantClock struct{ now time.Time }

func (c *instantClock) Now() time.Time { return c.now }

func (c *instantClock) After(d time.Duration) <-chan time.Time {
	c.now = c.now.Add(d)
	rung := make(chan time.Time, 1)
	rung <- c.now
	return rung
}

func TestClock(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	tr := failing(ctx, errBoom, retry.WithClock(new(instantClock)), retry.WithFunc(backoff.Linear(time.Hour)), retry.WithMaxElapsedTime(7*time.Hour))
	if e, ok := errors.AsType[*retry.Error](tr.err); !ok || e.Attempts != 4 || e.Elapsed != 6*time.Hour || !errors.Is(e, retry.ErrMaxElapsedTime) {
		t.Errorf("got %#v", tr.err)
	}
}

func TestAttemptIsTheInnermostLoops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		seen := []int{retry.Attempt(t.Context())}
		note := func(ctx context.Context) error { seen = append(seen, retry.Attempt(ctx)); return errBoom }
		_ = retry.Wait(t.Context(), func(ctx context.Context) (bool, error) {
			_ = retry.Do(ctx, note, retry.WithMaxAttempts(2))
			_ = retry.Do(ctx, note, retry.WithMaxAttempts(1), retry.WithAttemptTimeout(time.Second))
			return retry.Repeat(note(ctx))
		}, retry.WithMaxAttempts(3))
		if got := fmt.Sprint(seen); got != "[1 1 2 1 1 1 2 1 2 1 2 1 3]" {
			t.Error(got)
		}
	})
}

func TestAHintAboveTheMaximumIsNotWaitedOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		failing(t.Context(), retry.After(errBoom, time.Hour+1)).expect(t, 1, 0, retry.ErrRetryAfterTooLong)
		failing(t.Context(), retry.After(errBoom, time.Minute+1), retry.WithMaxRetryAfter(time.Minute)).expect(t, 1, 0, retry.ErrRetryAfterTooLong)
		if tr := failing(t.Context(), retry.After(errBoom, time.Minute), retry.WithMaxRetryAfter(time.Minute)); len(tr.calls) != 10 {
			t.Errorf("at the maximum: %v", tr.err)
		}
	})
}

func TestTheSmallestBudgetThatAllowsARetry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for tokens, calls := range map[int]int{1: 1, 2: 1, 3: 2} {
			failing(t.Context(), errBoom, everySecond, retry.WithBudget(retry.NewBudget(tokens, 1))).expect(t, calls, time.Duration(calls-1)*time.Second, retry.ErrBudget)
		}
	})
}

func TestResetAfterRestartsTheCurveButNotTheLimits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var delays []time.Duration
		err := retry.Do(t.Context(), func(context.Context) error { time.Sleep(time.Hour); return errBoom },
			policy(t, "none base=1s reset-after=1m"), retry.WithNotify(func(_ error, _ int, d time.Duration) { delays = append(delays, d) }))
		if !errors.Is(err, retry.ErrExhausted) || !slices.Equal(delays, slices.Repeat([]time.Duration{time.Second}, 9)) {
			t.Errorf("%v after %v", err, delays)
		}
	})
}

func TestAHintWithinTheLoopsOwnDelayIsNeverTooLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		daily, twice := policy(t, "1d"), retry.WithMaxAttempts(2)
		failing(t.Context(), retry.After(errBoom, 2*time.Hour), daily, twice).expect(t, 2, 24*time.Hour, retry.ErrExhausted)
		failing(t.Context(), retry.After(errBoom, 25*time.Hour), daily, twice).expect(t, 1, 0, retry.ErrRetryAfterTooLong)
	})
}
