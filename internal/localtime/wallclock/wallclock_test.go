package wallclock_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/intervalok/intervalok/internal/localtime/civil"
	"github.com/intervalok/intervalok/internal/localtime/wallclock"
)

func TestRulesInBerlin(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	wall := func(month time.Month, day, hour, minute int) int64 {
		return time.Date(2026, month, day, hour, minute, 0, 0, time.UTC).Unix()
	}
	set := wallclock.List{wall(3, 29, 2, 15), wall(3, 29, 2, 45), wall(3, 29, 3, 30), wall(3, 29, 3, 45), wall(10, 25, 2, 30)}
	for _, tt := range []struct {
		gap  wallclock.Gap
		fold wallclock.Fold
		runs string
	}{
		{wallclock.GapSkip, wallclock.FoldBoth, "03:30+02 03:45+02 02:30+02 02:30+01"},
		{wallclock.GapRunAtEnd, wallclock.FoldSecond, "03:00+02 03:30+02 03:45+02 02:30+01"},
		{wallclock.GapRunAtEnd, wallclock.FoldFirst, "03:00+02 03:30+02 03:45+02 02:30+02"},
		{wallclock.GapShift, wallclock.FoldFirst, "03:15+02 03:30+02 03:45+02 02:30+02"},
	} {
		s := wallclock.Search{Set: set, Zone: berlin, Gap: tt.gap, Fold: tt.fold}
		var forward, backward []string
		show := func(unix int64) string { return time.Unix(unix, 0).In(berlin).Format("15:04-07") }
		for at := s.First(0, wallclock.LastInstant); at != civil.Forever; at = s.First(at+1, wallclock.LastInstant) {
			forward = append(forward, show(at))
		}
		for at := s.Last(civil.Last, wallclock.FirstInstant); at != -civil.Forever; at = s.Last(at-1, wallclock.FirstInstant) {
			backward = slices.Insert(backward, 0, show(at))
		}
		if n := s.Count(0, wall(12, 31, 0, 0)); strings.Join(forward, " ") != tt.runs || !slices.Equal(forward, backward) || int(n) != len(forward) {
			t.Errorf("%+v: forward %v, backward %v, counted %d", tt, forward, backward, n)
		}
	}
}
