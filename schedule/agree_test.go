package schedule_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/retry"
	"github.com/intervalok/intervalok/schedule"
)

type operation = func(context.Context) error

// loops are the three ways to retry. Each returns why it gave up.
var loops = map[string]func(context.Context, backoff.Policy, int, operation) error{
	"Do": func(ctx context.Context, p backoff.Policy, limit int, op operation) error {
		return retry.Do(ctx, op, retry.WithPolicy(p), retry.WithMaxAttempts(limit))
	},
	"Wait": func(ctx context.Context, p backoff.Policy, limit int, op operation) error {
		return retry.Wait(ctx, func(ctx context.Context) (bool, error) { return retry.RepeatUnlessMarkedUser(op(ctx)) },
			retry.WithPolicy(p), retry.WithMaxAttempts(limit))
	},
	"Plan": func(ctx context.Context, p backoff.Policy, limit int, op operation) (outcome error) {
		plan := schedule.Plan{Series: intervalok.At(), Retry: p, MaxAttempts: limit}
		err := plan.Run(ctx, func(ctx context.Context, _ time.Time) error { return op(ctx) },
			schedule.WithState(plan.Trigger(schedule.State{}, time.Now())), schedule.WithNotify(func(e schedule.Event) { outcome = e.Err }))
		if errors.Is(err, intervalok.ErrNoNext) {
			return outcome
		}
		return err
	},
}

type scripted struct {
	takes  time.Duration
	result error
}

// waitsOf plays a script, whose last line repeats, and returns the waits between the attempts.
func waitsOf(t *testing.T, loop, text string, limit int, script []scripted) (waits []time.Duration, err error) {
	synctest.Test(t, func(t *testing.T) {
		var ended time.Time
		err = loops[loop](t.Context(), policy(text), limit, func(context.Context) error {
			if !ended.IsZero() {
				waits = append(waits, time.Since(ended))
			}
			line := script[min(len(waits), len(script)-1)]
			time.Sleep(line.takes)
			ended = time.Now()
			return line.result
		})
	})
	return waits, err
}

func TestWhatFollowsAFailure(t *testing.T) {
	fails, slow, progress := scripted{0, errBoom}, scripted{2 * minute, errBoom}, scripted{0, retry.Progress(errBoom)}
	for _, tt := range []struct {
		limit  int
		script []scripted
		want   string
	}{
		{1, []scripted{progress, progress, fails}, "[1s 1s]"},
		{3, []scripted{fails, fails, progress, fails}, "[1s 2s 1s 1s 2s]"},
		{5, []scripted{fails, fails, slow, fails}, "[1s 2s 1s 2s]"},
	} {
		for loop := range loops {
			waits, err := waitsOf(t, loop, "none base=1s reset-after=1m", tt.limit, tt.script)
			if fmt.Sprint(waits) != tt.want || !errors.Is(err, retry.ErrExhausted) {
				t.Errorf("%s: waited %v, not %s, and got %v", loop, waits, tt.want, err)
			}
		}
	}
}

func TestAllLoopsAgree(t *testing.T) {
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 36))
		var script []scripted
		for range 12 {
			results := []error{errBoom, errBoom, errBoom, retry.Progress(errBoom), retry.After(errBoom, time.Millisecond)}
			script = append(script, scripted{time.Duration(rng.IntN(2)) * 2 * minute, results[rng.IntN(len(results))]})
		}
		script = append(script, scripted{0, []error{errBoom, retry.Permanent(errBoom), retry.After(errBoom, 2*hour)}[seed%3]})
		limit := 1 + rng.IntN(8)
		want, wantErr := waitsOf(t, "Do", "none base=1s reset-after=1m", limit, script)
		for loop := range loops {
			got, err := waitsOf(t, loop, "none base=1s reset-after=1m", limit, script)
			if stopped, _ := errors.AsType[*retry.Error](err); !slices.Equal(got, want) || !errors.Is(wantErr, stopped.Cause) {
				t.Errorf("seed %d: %s waited %v and got %v, but Do %v and %v", seed, loop, got, err, want, wantErr)
			}
		}
	}
}

func TestProgressEndsWithTheLoopThatSawIt(t *testing.T) {
	notReady := retry.After(retry.Progress(errBoom), 10*time.Second)
	for outerName, outer := range loops {
		for innerName, inner := range loops {
			for _, result := range []error{notReady, retry.MarkUser(notReady)} { // with the second, Wait is done
				synctest.Test(t, func(t *testing.T) {
					day, cancel := context.WithTimeout(t.Context(), 24*hour)
					defer cancel()
					calls := 0
					err := outer(day, policy("1s"), 3, func(ctx context.Context) error {
						calls++
						ctx, cancel := context.WithTimeout(ctx, minute)
						defer cancel()
						return fmt.Errorf("polling: %w", inner(ctx, policy("1s"), 1, func(context.Context) error { return result }))
					})
					if calls > 3 || retry.IsProgress(err) {
						t.Errorf("%s around %s: %d calls, %v", outerName, innerName, calls, err)
					}
				})
			}
		}
	}
}

func TestOtherMarksPassOutward(t *testing.T) {
	err := retry.Do(t.Context(), func(context.Context) error { return retry.Permanent(retry.After(retry.Progress(errBoom), minute)) })
	if hint, _ := retry.Hint(err); hint != minute || !retry.IsPermanent(err) || !errors.Is(err, errBoom) {
		t.Errorf("got %v, with a hint of %v", err, hint)
	}
	if stopped, _ := errors.AsType[*retry.Error](err); retry.IsProgress(stopped.LastErr) || !retry.IsProgress(retry.Progress(err)) {
		t.Error("the old mark still counts, or a new one doesn't")
	}
}
