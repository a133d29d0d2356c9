package intervalok_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/cron"
)

// counted counts the questions put to a series, and hides all else about it.
type counted struct {
	intervalok.Series
	asked *int
}

func (c counted) UntilNext(ref time.Time) time.Duration { *c.asked++; return c.Series.UntilNext(ref) }

func TestCountOfAUnionAgainstStepping(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	pick := func(choices ...string) string { return choices[rng.IntN(len(choices))] }
	someTime := func() time.Time { return t0.Add(time.Duration(rng.Int64N(int64(20*24*time.Hour))) - 10*24*time.Hour) }
	for range 300 {
		var members []intervalok.Series
		for range 1 + rng.IntN(5) {
			var s intervalok.Series = cron.MustParse(pick("", "TZ=Europe/Berlin ", "TZ=America/New_York ", "GAP=end FOLD=second TZ=Asia/Kolkata ") +
				pick("*/20 * * * *", "*/30 1-3 * * *", "30 2 * * *", "0 */2 * * MON-FRI", "0,40 * 25,31 * *", "0 0 30 2 *", "@every 90m", "@every 7h"))
			switch rng.IntN(6) {
			case 0:
				s = intervalok.Offset(s, time.Duration(rng.IntN(200))*10*time.Minute)
			case 1:
				s = intervalok.Between(s, someTime(), someTime())
			case 2:
				s = counted{s, new(int)}
			}
			members = append(members, s)
		}
		union, from, to := intervalok.Earliest(members...), someTime().Truncate([]time.Duration{1, time.Hour}[rng.IntN(2)]), someTime().AddDate(0, 0, 10)
		if got, want := intervalok.Count(union, from, to), intervalok.Count(counted{union, new(int)}, from, to); got != want {
			t.Fatalf("%v from %v to %v: got %d, want %d", members, from, to, got, want)
		}
	}
}

func TestCountOfAUnionAsksEachMemberLittle(t *testing.T) {
	const n = 1000
	asked := 0
	members := []intervalok.Series{counted{intervalok.At(), &asked}}
	for i := range n {
		members = append(members, counted{cron.MustParse(fmt.Sprintf("%d %d 5 * * *", i%60, i/60)), &asked})
	}
	if got := intervalok.Count(intervalok.Earliest(members...), t0, t0.Add(24*time.Hour)); got != n || asked > 10*n {
		t.Errorf("counted %d with %d questions", got, asked)
	}
}

func TestCountOfTwoDenseSchedules(t *testing.T) {
	union := intervalok.Earliest(cron.MustParse("*/20 * * * * *"), cron.MustParse("*/30 * * * * *"))
	if got := intervalok.Count(union, t0, t0.AddDate(0, 0, 36500)); got != 4*1440*36500 {
		t.Errorf("got %d", got)
	}
}

func TestBoundsArePassedInward(t *testing.T) {
	inner := intervalok.Offset(intervalok.Earliest(intervalok.Between(onlyInGaps, t0.AddDate(-5, 0, 0), time.Time{})), time.Hour)
	s := intervalok.Between(inner, time.Time{}, t0.AddDate(1, 0, 0))
	// A walk to the year 9999 would fill the zone's table again and again.
	if n := testing.AllocsPerRun(100, func() { s.UntilNext(t0) }); n != 0 || s.UntilNext(t0) != intervalok.Never {
		t.Errorf("%v allocations, and the answer %v", n, s.UntilNext(t0))
	}
}
