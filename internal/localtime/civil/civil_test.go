package civil_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/intervalok/intervalok/internal/localtime/civil"
)

func TestEveryDayAgreesWithPackageTime(t *testing.T) {
	for day := range uint(civil.LastDay + 1) {
		want, number := civil.Time(civil.JoinDay(day, 0)), civil.MonthOf(day)
		year, month, date := want.Date()
		m := civil.MonthAt(number)
		if int(number) != 12*(year-1)+int(month)-1 || int(m.OfYear) != int(month)-1 || int(day)-int(m.First) != date-1 ||
			date > int(m.Length) || civil.Weekday(day) != uint(want.Weekday()) || date == 1 && m.Weekday != uint8(want.Weekday()) {
			t.Fatalf("%v: month %d, %+v", want, number, m)
		}
	}
}

// randomSet returns a set of numbers under n: one, all, evenly spaced or any.
func randomSet(rng *rand.Rand, n int) (set uint64) {
	switch start := rng.IntN(n); rng.IntN(4) {
	case 0:
		return 1 << start
	case 1:
		return civil.Below(uint(n))
	case 2:
		step, end := 1+rng.IntN(n), []int{n, start + 1 + rng.IntN(n-start)}[rng.IntN(2)]
		for v := []int{start, start % step}[rng.IntN(2)]; v < end; v += step {
			set |= 1 << v
		}
		return set
	default:
		return rng.Uint64()&civil.Below(uint(n)) | 1<<start
	}
}

func TestTimesOfDayAgainstAList(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		c := civil.Calendar{Second: randomSet(rng, 60), Minute: randomSet(rng, 60), Hour: randomSet(rng, 24),
			Days: civil.Days{Day: civil.AllDays, Month: civil.AllMonths, Weekday: civil.AllWeekdays}}
		c.Prepare()
		var times []int64
		for _, h := range civil.Members(c.Hour) {
			for _, m := range civil.Members(c.Minute) {
				for _, s := range civil.Members(c.Second) {
					times = append(times, int64(3600*h+60*m+s))
				}
			}
		}
		times = slices.Concat([]int64{times[len(times)-1] - civil.SecondsPerDay}, times, []int64{times[0] + civil.SecondsPerDay})
		for range 30 {
			at := rng.Int64N(civil.SecondsPerDay)
			next, _ := slices.BinarySearch(times, at)
			after, _ := slices.BinarySearch(times, at+1)
			if c.Next(at) != times[next] || c.Prev(at) != times[after-1] || c.Count(0, at) != int64(next-1) {
				t.Fatalf("%+v at %d: got %d, %d and %d", c, at, c.Next(at), c.Prev(at), c.Count(0, at))
			}
		}
	}
}

func TestDaysAgainstAScan(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 500 {
		d := civil.Days{Day: uint32(randomSet(rng, 28)), Month: uint16(randomSet(rng, 12)), Weekday: uint8(randomSet(rng, 7)), Either: rng.IntN(2) == 0}
		c := civil.Calendar{Second: 1, Minute: 1, Hour: 1, Days: d}
		c.Prepare()
		scan := func(at, step int64) int64 {
			for ; ; at += step {
				day := civil.Time(at)
				date, weekday := civil.Has(uint64(d.Day), uint(day.Day()-1)), civil.Has(uint64(d.Weekday), uint(day.Weekday()))
				if civil.Has(uint64(d.Month), uint(day.Month()-1)) && (date && weekday || d.Either && (date || weekday)) {
					return at
				}
			}
		}
		// The table of months starts again in 2001, and looking back it does so 41 years later.
		at := time.Date(1990+rng.IntN(60), 1, rng.IntN(365), 0, 0, 0, 0, time.UTC).Unix()
		next, prev := scan(at, civil.SecondsPerDay), scan(at, -civil.SecondsPerDay)
		if c.Next(at) != next || c.Prev(at) != prev || c.Count(prev, next+1) != 1+min(next-prev, 1) {
			t.Fatalf("%+v at %v: got %v and %v", d, civil.Time(at), civil.Time(c.Next(at)), civil.Time(c.Prev(at)))
		}
	}
}
