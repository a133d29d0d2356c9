package intervalok_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/cron"
)

// onlyInGaps never fires after 2006, which a search learns one year at a time.
var onlyInGaps = cron.MustParse("TZ=America/New_York * 2 * 3 SUN#2")

func BenchmarkUntilNext(b *testing.B) {
	nightly, end := cron.MustParse("TZ=Europe/Berlin 30 2 * * *"), t0.AddDate(1, 0, 0)
	for name, s := range map[string]intervalok.Series{
		"Every":          intervalok.Every(time.Hour, t0),
		"Earliest":       intervalok.Earliest(nightly, new(backoff.BackoffInterval)),
		"Between":        intervalok.Between(nightly, t0, end),
		"Between,nested": intervalok.Between(intervalok.Between(onlyInGaps, t0, time.Time{}), time.Time{}, end),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				s.UntilNext(t0)
			}
		})
	}
}

func BenchmarkCountUnion(b *testing.B) {
	count := func(name string, days int, members ...intervalok.Series) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				intervalok.Count(intervalok.Earliest(members...), t0, t0.AddDate(0, 0, days))
			}
		})
	}
	count("dense", 365, cron.MustParse("TZ=Europe/Berlin */2 * * * * *"), cron.MustParse("TZ=Europe/Berlin */3 * * * * *"))
	for _, n := range []int{1000, 10_000} {
		members := []intervalok.Series{cron.MustParse("0 0 30 2 *"), onlyInGaps}
		for i := range n {
			members = append(members, cron.MustParse("H H H * * *", cron.WithHashKey(fmt.Sprint(i))))
		}
		count(fmt.Sprint(n, ",day"), 1, members...)
		if !testing.Short() {
			count(fmt.Sprint(n, ",year"), 365, members...)
		}
	}
}
