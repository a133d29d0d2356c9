package cron_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/intervalok/intervalok/cron"
)

var benchExprs = [][2]string{
	{"minutely", "* * * * *"}, {"five", "*/5 * * * *"}, {"hourly", "0 * * * *"}, {"nightly", "30 2 * * *"},
	{"weekdays", "0 9 * * 1-5"}, {"office", "*/15 9-17 * * MON-FRI"}, {"monthly", "0 0 1 * *"}, {"yearly", "0 0 1 1 *"},
	{"either", "0 0 13 * 5"}, {"leap", "0 0 29 2 *"},
}

func benchSearch(b *testing.B, search func(*cron.Schedule, time.Time) time.Time) {
	for _, zone := range [][2]string{{"UTC", "UTC"}, {"NewYork", "America/New_York"}} {
		rng, refs, loc := rand.New(rand.NewPCG(1, 2)), make([]time.Time, 1024), systemZone(zone[1])
		for i := range refs {
			refs[i] = at("2026-01-01T00:00:00Z").Add(time.Duration(rng.Int64N(int64(5 * 365 * 24 * time.Hour)))).In(loc)
		}
		for _, e := range benchExprs {
			b.Run(zone[0]+"/"+e[0], func(b *testing.B) {
				s := cron.MustParse(e[1])
				for i := 0; b.Loop(); i++ {
					search(s, refs[i%1024])
				}
			})
		}
	}
}

func BenchmarkNext(b *testing.B) { benchSearch(b, (*cron.Schedule).Next) }
func BenchmarkPrev(b *testing.B) { benchSearch(b, (*cron.Schedule).Prev) }

func BenchmarkParse(b *testing.B) {
	for _, e := range benchExprs {
		b.Run(e[0], func(b *testing.B) {
			for b.Loop() {
				cron.MustParse(e[1])
			}
		})
	}
}

func BenchmarkCount(b *testing.B) {
	s, from, to := cron.MustParse("TZ=Europe/Berlin * * * * *"), at("2026-01-01T00:00:00Z"), at("2027-01-01T00:00:00Z")
	for b.Loop() {
		s.Count(from, to)
	}
}
