package cron_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/cron"
)

var allZones = flag.Bool("allzones", false, "scan every transition of every zone from 1970 to 2040")

// Every offset since 1970 is a multiple of scanStep, so a scan in such steps
// meets every time that the schedules here can match.
const (
	scanStep  = 30
	scanReach = 2 * 86400
)

// A model is a schedule kept as plain lists, which shares no code with the package.
type model struct {
	seconds, minutes, hours, weekdays []int
	gap                               cron.Gap
	fold                              cron.Fold
}

func randomModel(rng *rand.Rand, hourOfChange int) model {
	some := func(n int, sure ...int) []int {
		for range []int{0, 1, 3, 2 * n}[rng.IntN(4)] {
			sure = append(sure, rng.IntN(n))
		}
		return sure
	}
	return model{
		seconds:  [][]int{{0}, {0}, {30}, {0, 30}}[rng.IntN(4)],
		minutes:  some(60, []int{0, 15, 30, 45, 59}[rng.IntN(5)]),
		hours:    some(24, (hourOfChange+23+rng.IntN(3))%24),
		weekdays: [][]int{{0, 1, 2, 3, 4, 5, 6}, some(7, rng.IntN(7))}[rng.IntN(2)],
		gap:      []cron.Gap{cron.GapSkip, cron.GapRunAtEnd}[rng.IntN(2)],
		fold:     []cron.Fold{cron.FoldFirst, cron.FoldSecond, cron.FoldBoth}[rng.IntN(3)],
	}
}

func (m model) schedule(loc *time.Location) *cron.Schedule {
	list := func(values []int) string {
		return strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", ",")
	}
	expr := fmt.Sprintf("%s %s %s * * %s", list(m.seconds), list(m.minutes), list(m.hours), list(m.weekdays))
	return cron.MustParse(expr, cron.WithLocation(loc), cron.WithGap(m.gap), cron.WithFold(m.fold))
}

func (m model) matches(civil int64) bool {
	t := time.Unix(civil, 0).UTC()
	return slices.Contains(m.seconds, t.Second()) && slices.Contains(m.minutes, t.Minute()) &&
		slices.Contains(m.hours, t.Hour()) && slices.Contains(m.weekdays, int(t.Weekday()))
}

// A reading is what a zone's clocks show at an instant.
type reading struct {
	unix, civil             int64
	shownBefore, shownAgain bool
}

func readClocks(loc *time.Location, middle int64) []reading {
	var readings []reading
	shown := map[int64]int{}
	for unix := middle - scanReach; unix <= middle+scanReach; unix += scanStep {
		_, offset := time.Unix(unix, 0).In(loc).Zone()
		r := reading{unix: unix, civil: unix + int64(offset)}
		if i, ok := shown[r.civil]; ok {
			r.shownBefore, readings[i].shownAgain = true, true
		}
		shown[r.civil] = len(readings)
		readings = append(readings, r)
	}
	return readings
}

func (m model) scan(readings []reading) (runs []time.Time) {
	for i, r := range readings {
		wrongPass := m.fold == cron.FoldFirst && r.shownBefore || m.fold == cron.FoldSecond && r.shownAgain
		fires := !wrongPass && m.matches(r.civil)
		if i > 0 && m.gap == cron.GapRunAtEnd {
			for skipped := readings[i-1].civil + scanStep; skipped < r.civil; skipped += scanStep {
				fires = fires || m.matches(skipped)
			}
		}
		if fires {
			runs = append(runs, time.Unix(r.unix, 0))
		}
	}
	return runs
}

// transitions finds changes of offset without ZoneBounds, which isn't to be trusted.
func transitions(loc *time.Location, fromYear, toYear int) (found []int64) {
	offset := func(unix int64) int { _, o := time.Unix(unix, 0).In(loc).Zone(); return o }
	end := time.Date(toYear+1, 1, 1, 0, 0, 0, 0, time.UTC).Unix()
	for day := time.Date(fromYear, 1, 1, 0, 0, 0, 0, time.UTC).Unix(); day < end; day += 86400 {
		if before := offset(day); before != offset(day+86400) {
			unix := day
			for offset(unix) == before {
				unix += scanStep
			}
			found = append(found, unix)
		}
	}
	return found
}

// checkAround compares random schedules with the scan near one instant, and
// returns the number of answers that it checked.
func checkAround(t *testing.T, rng *rand.Rand, loc *time.Location, middle int64) (answers int) {
	t.Helper()
	readings := readClocks(loc, middle)
	first, last := time.Unix(middle-scanReach, 0), time.Unix(middle+scanReach, 0)
	randomRef := func() time.Time {
		spread := []int64{2, 3600, 3 * 3600, 86400}[rng.IntN(4)]
		unix := middle + rng.Int64N(2*spread) - spread
		return []time.Time{time.Unix(unix, 0), time.Unix(unix, rng.Int64N(1e9)), time.Unix(unix-unix%900, 0)}[rng.IntN(3)]
	}
	for range 6 {
		m := randomModel(rng, time.Unix(middle, 0).In(loc).Hour())
		s, runs := m.schedule(loc), m.scan(readings)
		before := func(t time.Time) int { n, _ := slices.BinarySearchFunc(runs, t, time.Time.Compare); return n }
		for range 30 {
			ref, to := randomRef(), randomRef()
			if i, got := before(ref.Add(1)), s.Next(ref); i < len(runs) && !got.Equal(runs[i]) || i == len(runs) && !got.After(last) {
				t.Fatalf("%v: Next(%v) = %v, but the scan has %v", s, ref.In(loc), got.In(loc), runs[i:min(i+1, len(runs))])
			}
			if i, got := before(ref), s.Prev(ref); i > 0 && !got.Equal(runs[i-1]) || i == 0 && !got.Before(first) {
				t.Fatalf("%v: Prev(%v) = %v, but the scan has %v", s, ref.In(loc), got.In(loc), runs[max(i-1, 0):i])
			}
			if got, want := intervalok.Count(s, ref, to), max(before(to.Add(1))-before(ref.Add(1)), 0); got != want {
				t.Fatalf("%v: Count(%v, %v) = %d, want %d", s, ref.In(loc), to.In(loc), got, want)
			}
			answers += 3
		}
	}
	return answers
}

func TestAgainstScanInOddZones(t *testing.T) {
	years := []struct {
		zone string
		year int
	}{
		{"America/Santiago", 2023},      // a gap at midnight
		{"America/Havana", 2012},        // a fold back to midnight
		{"America/St_Johns", 2009},      // a fold back into yesterday
		{"Australia/Lord_Howe", 2023},   // half an hour
		{"Antarctica/Troll", 2024},      // two hours
		{"Pacific/Apia", 2011},          // a missing day
		{"Pacific/Kwajalein", 1969},     // a fold of 23 hours
		{"Pacific/Kiritimati", 1994},    // a missing New Year's Eve
		{"Africa/Monrovia", 1972},       // 44 minutes and 30 seconds
		{"Europe/Dublin", 2026},         // summer is its standard time
		{"America/Ciudad_Juarez", 2022}, // the last rule starts in mid-winter
		{"America/Nuuk", 2023},
		{"America/New_York", 2040}, // past the table, in a leap year
		{"Australia/Sydney", 9996},
	}
	withBothZoneSources(t, func(t *testing.T, load func(string) *time.Location) {
		rng := rand.New(rand.NewPCG(1, 2))
		for _, y := range years {
			loc := load(y.zone)
			changes := transitions(loc, y.year, y.year)
			if len(changes) == 0 {
				t.Errorf("%s has no transition in %d", y.zone, y.year)
			}
			for _, middle := range append(changes, time.Date(y.year, 12, 31, 12, 0, 0, 0, time.UTC).Unix()) {
				checkAround(t, rng, loc, middle)
			}
		}
	})
}

func TestAgainstScanInAllZones(t *testing.T) {
	if !*allZones {
		t.Skip("takes minutes; run with: go test ./cron -run AllZones -allzones -v")
	}
	withBothZoneSources(t, func(t *testing.T, load func(string) *time.Location) {
		rng := rand.New(rand.NewPCG(3, 4))
		zones, changes, answers := 0, 0, 0
		for _, file := range goZones().File {
			loc := load(file.Name)
			zones++
			for _, middle := range transitions(loc, 1970, 2040) {
				changes++
				answers += checkAround(t, rng, loc, middle)
			}
		}
		t.Logf("%d zones, %d transitions, %d answers", zones, changes, answers)
	})
}

// TestDaysAgainstScan covers the rules that depend on the month, and searches
// that cross many transitions.
func TestDaysAgainstScan(t *testing.T) {
	length := func(d time.Time) int { return time.Date(d.Year(), d.Month()+1, 0, 0, 0, 0, 0, time.UTC).Day() }
	nearest := func(d time.Time, target int) bool {
		for _, shift := range []int{0, -1, 1, -2, 2} {
			c := time.Date(d.Year(), d.Month(), target+shift, 0, 0, 0, 0, time.UTC)
			if c.Month() == d.Month() && c.Weekday() != time.Saturday && c.Weekday() != time.Sunday {
				return target <= length(d) && c.Day() == d.Day()
			}
		}
		return false
	}
	rules := map[string]func(d time.Time) bool{
		"L * *":       func(d time.Time) bool { return d.Day() == length(d) },
		"L-3,2 * *":   func(d time.Time) bool { return d.Day() == length(d)-3 || d.Day() == 2 },
		"L-30 * *":    func(d time.Time) bool { return d.Day() == length(d)-30 },
		"LW * *":      func(d time.Time) bool { return nearest(d, length(d)) },
		"L-2W * *":    func(d time.Time) bool { return nearest(d, length(d)-2) },
		"1W,15W * *":  func(d time.Time) bool { return nearest(d, 1) || nearest(d, 15) },
		"31W * *":     func(d time.Time) bool { return nearest(d, 31) },
		"* * 5L":      func(d time.Time) bool { return d.Weekday() == 5 && d.Day()+7 > length(d) },
		"* * 7#1,1#5": func(d time.Time) bool { return d.Weekday() == 0 && d.Day() <= 7 || d.Weekday() == 1 && d.Day() > 28 },
		"13 * 5":      func(d time.Time) bool { return d.Day() == 13 || d.Weekday() == 5 },
		"13 * +5":     func(d time.Time) bool { return d.Day() == 13 && d.Weekday() == 5 },
		"*/10 6 0":    func(d time.Time) bool { return d.Day()%10 == 1 && d.Month() == 6 && d.Weekday() == 0 },
		"29 2 *":      func(d time.Time) bool { return d.Day() == 29 && d.Month() == 2 },
		"L NOV-FEB * 2093,2099-2101": func(d time.Time) bool {
			return d.Day() == length(d) && (d.Month() > 10 || d.Month() < 3) && slices.Contains([]int{2093, 2099, 2100, 2101}, d.Year())
		},
	}
	loc := slimZone("Europe/Berlin")
	start, end := time.Date(2090, 1, 1, 0, 0, 0, 0, loc), time.Date(2110, 1, 1, 0, 0, 0, 0, loc)
	for fields, rule := range rules {
		s := cron.MustParse("0 0 12 "+fields, cron.WithLocation(loc))
		var last time.Time
		n := 0
		for d := start.Add(12 * time.Hour); d.Before(end); d = d.AddDate(0, 0, 1) {
			if !rule(d) {
				continue
			}
			n++
			if n > 1 && (!s.Next(last).Equal(d) || !s.Prev(d).Equal(last)) {
				t.Fatalf("%v: %v follows %v, but Next gives %v and Prev %v", s, d, last, s.Next(last), s.Prev(d))
			}
			last = d
		}
		if got := intervalok.Count(s, start, end); got != n || n < 2 {
			t.Errorf("%v: Count = %d, want %d", s, got, n)
		}
	}
}
