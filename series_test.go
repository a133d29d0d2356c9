package intervalok_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/cron"
)

func TestAnswers(t *testing.T) {
	const never, far, h = intervalok.Never, intervalok.Never - 1, time.Hour
	hourly := intervalok.Every(h, t0)
	window := intervalok.Between(hourly, t0, t0.Add(2*h))
	tokyo := time.FixedZone("", 9*3600)
	tests := []struct {
		name         string
		s            intervalok.Series
		ref          time.Time
		until, since time.Duration
	}{
		{"on an occurrence", hourly, t0, h, h},
		{"before the anchor", hourly, t0.Add(-70 * time.Minute), 10 * time.Minute, 50 * time.Minute},
		{"millennia from the anchor", hourly, time.Time{}.Add(1), h - 1, 1},
		{"too far", intervalok.At(t0), time.Time{}, far, never},
		{"the start is inside", window, t0.Add(-5 * h), 5 * h, never},
		{"the end is outside", window, t0.Add(h), never, h},
		{"after the window", window, t0.Add(9 * h), never, 8 * h},
		{"a window keeps the reference's zone", intervalok.Between(cron.MustParse("0 12 * * *"), t0, time.Time{}), t0.Add(-48 * h).In(tokyo), 51 * h, never},
		{"also looking back", intervalok.Between(cron.MustParse("0 12 * * *"), time.Time{}, t0), t0.Add(48 * h).In(tokyo), never, 69 * h},
		{"offset", intervalok.Offset(hourly, time.Minute), t0, time.Minute, 59 * time.Minute},
		{"offset keeps Never", intervalok.Offset(intervalok.At(), -h), t0, never, never},
		{"union", intervalok.Earliest(hourly, intervalok.At(t0.Add(time.Second))), t0, time.Second, h},
	}
	for _, tt := range tests {
		if until, since := tt.s.UntilNext(tt.ref), tt.s.SincePrev(tt.ref); until != tt.until || since != tt.since {
			t.Errorf("%s: got %v and %v, want %v and %v", tt.name, until, since, tt.until, tt.since)
		}
	}
}

func TestHopsReachFarOccurrences(t *testing.T) {
	for _, want := range []time.Time{t0.Add(intervalok.Never - 1), t0.Add(intervalok.Never), t0.AddDate(5000, 0, 0)} {
		if got, ok := intervalok.Next(intervalok.At(want), t0); !ok || !got.Equal(want) {
			t.Errorf("Next = %v, want %v", got, want)
		}
		if got, ok := intervalok.Prev(intervalok.At(t0), want); !ok || !got.Equal(t0) {
			t.Errorf("Prev from %v = %v", want, got)
		}
	}
}

func TestLatestIncludesTheReference(t *testing.T) {
	if got, ok := intervalok.Latest(intervalok.Every(time.Hour, t0), t0); !ok || !got.Equal(t0) {
		t.Errorf("got %v", got)
	}
}

func TestMonotonicReadingIsDropped(t *testing.T) {
	if next, _ := intervalok.Next(intervalok.Every(time.Hour, time.Now()), time.Now()); strings.Contains(next.String(), "m=") {
		t.Errorf("got %v", next)
	}
}

func TestCountDoesNotStep(t *testing.T) {
	nanos, end := intervalok.Every(1, t0), t0.Add(24*time.Hour)
	for name, s := range map[string]intervalok.Series{
		"Every":    nanos,
		"backoff":  backoff.State{Attempt: 1, Interval: 1, FailedAt: t0.Add(1)},
		"Offset":   intervalok.Offset(nanos, time.Hour),
		"Between":  intervalok.Between(nanos, t0, time.Time{}),
		"Earliest": intervalok.Earliest(cron.MustParse("@hourly"), nanos),
	} {
		if got := intervalok.Count(s, t0, end); int64(got) != min(int64(24*time.Hour), math.MaxInt) {
			t.Errorf("%s: got %d", name, got)
		}
	}
	if got := intervalok.Count(nanos, time.Time{}, t0); got != math.MaxInt {
		t.Errorf("an overflowing count is %d", got)
	}
}

func TestEveryAgreesWithBigIntegers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	instant := func() (time.Time, *big.Int) {
		seconds, nanos := (random.Int64N(1<<40)-1<<39)>>random.IntN(40), random.Int64N(1e9)
		exact := new(big.Int).Mul(big.NewInt(seconds), big.NewInt(1e9))
		return time.Unix(seconds, nanos), exact.Add(exact, big.NewInt(nanos))
	}
	for range 20000 {
		period := 1 + random.Int64N(math.MaxInt64-1)>>random.IntN(63)
		anchor, from := instant()
		ref, to := instant()
		want := period - to.Mod(to.Sub(to, from), big.NewInt(period)).Int64()
		if got := intervalok.Every(time.Duration(period), anchor).UntilNext(ref); got != time.Duration(want) {
			t.Fatalf("Every(%d, %v).UntilNext(%v) = %d, want %d", period, anchor, ref, got, want)
		}
	}
}

func TestEveryPanicsUnlessPositive(t *testing.T) {
	defer func() {
		if err, _ := recover().(error); err == nil || !strings.Contains(err.Error(), "0s") {
			t.Errorf("got %v", err)
		}
	}()
	intervalok.Every(0, t0)
}
