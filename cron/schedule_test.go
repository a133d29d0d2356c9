package cron_test

import (
	"runtime"
	"sync"
	"testing"
	"time"
	"weak"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/cron"
)

func TestEdgesOfTime(t *testing.T) {
	tests := []struct{ expr, zone, ref, next, prev string }{
		{"0 0 * * *", "UTC", "0001-01-01T00:00:00Z", "0001-01-02T00:00:00Z", "none"},
		{"0 9 * * SUN", "UTC", "0001-01-01T00:00:00Z", "0001-01-07T09:00:00Z", "none"},
		{"0 0 29 2 *", "UTC", "0000-01-01T00:00:00Z", "0004-02-29T00:00:00Z", "none"},
		{"0 9 * * *", "America/New_York", "0001-01-01T00:00:00Z", "0001-01-01T13:56:02Z", "none"},
		{"0 0 0 1 1 * 2030", "Europe/Berlin", "0001-01-01T00:00:00Z", "2029-12-31T23:00:00Z", "none"},
		{"0 0 0 1 1 * 2030", "Europe/Berlin", "9999-01-01T00:00:00Z", "none", "2029-12-31T23:00:00Z"},
		{"* * * * * *", "UTC", "1969-12-31T23:59:58.5Z", "1969-12-31T23:59:59Z", "1969-12-31T23:59:58Z"},
		{"* * * * * *", "UTC", "2026-01-01T00:00:00.000000001Z", "2026-01-01T00:00:01Z", "2026-01-01T00:00:00Z"},
		{"0 0 29 2 *", "UTC", "1897-01-01T00:00:00Z", "1904-02-29T00:00:00Z", "1896-02-29T00:00:00Z"},
		{"30 2 * * *", "America/New_York", "1950-04-30T05:00:00Z", "1950-04-30T07:00:00Z", "1950-04-29T07:30:00Z"},
		{"0 0 * * *", "UTC", "9999-12-31T00:00:00Z", "none", "9999-12-30T00:00:00Z"},
		{"0 0 * * SAT", "UTC", "9999-12-30T00:00:00Z", "none", "9999-12-25T00:00:00Z"},
		{"0 12 * * *", "America/New_York", "9999-12-31T00:00:00Z", "9999-12-31T17:00:00Z", "9999-12-30T17:00:00Z"},
		{"0 0 29 2 +TUE", "UTC", "2073-01-01T00:00:00Z", "2084-02-29T00:00:00Z", "2056-02-29T00:00:00Z"},
		{"0 0 29 2 +MON", "UTC", "2072-03-01T00:00:00Z", "2112-02-29T00:00:00Z", "2072-02-29T00:00:00Z"},
		{"0 0 29 2 +MON", "UTC", "2112-02-28T00:00:00Z", "2112-02-29T00:00:00Z", "2072-02-29T00:00:00Z"},
		{"* 2 * 3 SUN#2", "America/New_York", "2026-01-01T00:00:00Z", "none", "2006-03-12T07:59:00Z"},
		{"@every 7h", "UTC", "0001-01-01T12:00:00Z", "0001-01-01T16:00:00Z", "0001-01-01T09:00:00Z"},
	}
	withBothZoneSources(t, func(t *testing.T, load func(string) *time.Location) {
		for _, tt := range tests {
			s, ref := cron.MustParse(tt.expr, cron.WithLocation(load(tt.zone))), at(tt.ref)
			next, _ := intervalok.Next(s, ref)
			prev, _ := intervalok.Prev(s, ref)
			if show(s.Next(ref)) != tt.next || show(next) != tt.next || show(s.Prev(ref)) != tt.prev || show(prev) != tt.prev {
				t.Errorf("%v: got next %s and %s, prev %s and %s", tt, show(s.Next(ref)), show(next), show(s.Prev(ref)), show(prev))
			}
		}
	})
}

func TestReferencesOutsideTheYears(t *testing.T) {
	for _, expr := range []string{"0 12 * * *", "CRON_TZ=Europe/London 0 12 * * *"} {
		s := cron.MustParse(expr)
		future, past := time.Unix(1<<62, 0).UTC(), time.Unix(-1<<62, 0).UTC()
		if s.Prev(future).Year() != 9999 || !s.Next(future).IsZero() || s.Next(past).Year() != 1 || !s.Prev(past).IsZero() {
			t.Errorf("%s: got %v, %v, %v, %v", expr, s.Prev(future), s.Next(future), s.Next(past), s.Prev(past))
		}
		if got := s.Count(past, future); got != 3652059 {
			t.Errorf("%s: counted %d days", expr, got)
		}
	}
}

func TestOccurrenceAtTheZeroTime(t *testing.T) {
	if got := cron.MustParse("@daily").SincePrev(time.Time{}.Add(time.Hour)); got != time.Hour {
		t.Errorf("SincePrev = %v", got)
	}
}

func TestNilAndZeroNeverFire(t *testing.T) {
	now := at("2026-06-01T00:00:00Z").In(systemZone("Europe/Berlin"))
	for _, s := range []*cron.Schedule{nil, {}} {
		if !s.Next(now).IsZero() || !s.Prev(now).IsZero() || s.UntilNext(now) != intervalok.Never || s.SincePrev(now) != intervalok.Never ||
			s.Count(now, now.AddDate(1, 0, 0)) != 0 || s.Describe() != "Never" || s.Warnings() != nil || s.Location() != nil {
			t.Errorf("%#v fires", s)
		}
	}
}

func TestZonePrecedence(t *testing.T) {
	tokyo, berlin := systemZone("Asia/Tokyo"), cron.WithLocation(systemZone("Europe/Berlin"))
	ref := at("2025-12-31T23:00:00Z").In(tokyo)
	for want, s := range map[string]*cron.Schedule{
		"2026-01-01T09:00:00+09:00": cron.MustParse("0 9 * * *"),
		"2026-01-01T17:00:00+09:00": cron.MustParse("0 9 * * *", berlin),
		"2026-01-01T18:00:00+09:00": cron.MustParse("TZ=UTC 0 9 * * *", berlin),
		"2026-01-01T12:30:00+09:00": cron.MustParse("CRON_TZ=+05:30 0 9 * * *"),
	} {
		if got := s.Next(ref); show(got) != want || got.Location() != tokyo {
			t.Errorf("%v: got %v, want %s", s, got, want)
		}
	}
}

func TestCountAYearOfMinutes(t *testing.T) {
	from, to := at("2026-01-01T00:00:00Z"), at("2027-01-01T00:00:00Z")
	for expr, want := range map[string]int{"* * * * *": 365 * 1440, "0-59 0-23 * * *": 365*1440 - 60, "30 2 * * *": 365, "*/30 2 * * *": 2 * 365} {
		if got := intervalok.Count(cron.MustParse("TZ=Europe/Berlin "+expr), from, to); got != want {
			t.Errorf("%s: got %d, want %d", expr, got, want)
		}
	}
}

func TestZonesWithOneNameStayApart(t *testing.T) {
	s, ref := cron.MustParse("0 9 * * *"), at("2026-01-01T00:00:00Z")
	var wg sync.WaitGroup
	for g := range 4 {
		wg.Go(func() {
			for i := range 500 { // more zones, in all, than there are tables
				loc := time.FixedZone("Office", 60*(g+i))
				for range 40 {
					if got := s.Next(ref.In(loc)); got.Hour() != 9 || got.Minute() != 0 {
						t.Errorf("got %v", got)
						return
					}
				}
			}
		})
	}
	wg.Wait()
}

func TestFreshLocationsAreNotKept(t *testing.T) {
	var loaded []weak.Pointer[time.Location]
	for i := range 4000 {
		if i%10 == 0 {
			runtime.GC() // so that addresses come round again
		}
		loc := time.FixedZone("Office", 3600)
		cron.MustParse("30 2 * * *", cron.WithLocation(loc)).Next(at("2026-01-01T00:00:00Z"))
		loaded = append(loaded, weak.Make(loc))
	}
	runtime.GC()
	for i, w := range loaded {
		if w.Value() != nil {
			t.Fatalf("location %d is still held", i)
		}
	}
}

func TestAllocations(t *testing.T) {
	for _, zone := range []string{"UTC", "Local", "America/New_York"} {
		s, ref := cron.MustParse("CRON_TZ="+zone+" */15 9-17 * * MON-FRI"), at("2045-06-01T00:00:00Z")
		if n := testing.AllocsPerRun(1000, func() { s.Next(ref); s.Prev(ref); s.UntilNext(ref) }); n != 0 {
			t.Errorf("searching in %s allocates %v times", zone, n)
		}
	}
	if n := testing.AllocsPerRun(100, func() { cron.MustParse("*/15 9-17 13 * MON-FRI") }); n > 1 {
		t.Errorf("Parse allocates %v times", n)
	}
}
