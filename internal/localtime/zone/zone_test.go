package zone_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/intervalok/intervalok/internal/localtime/civil"
	"github.com/intervalok/intervalok/internal/localtime/zone"
)

const layout = "2006-01-02 15:04"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func unix(text string) int64 { return must(time.Parse(layout, text)).Unix() }

func TestThePeriodInThePackageComment(t *testing.T) {
	loc := must(time.LoadLocation("Europe/Berlin"))
	for range 100 { // before the zone has earned a table, and after
		p := zone.At(loc, unix("2026-07-01 00:00"), new(zone.Period))
		if p.Start != unix("2026-03-29 01:00") || p.End != unix("2026-10-25 01:00") || p.Offset != 7200 ||
			p.Reached != unix("2026-03-29 02:00") || p.Resumes != unix("2026-10-25 02:00") || !p.Plain(p.Resumes-1) || p.Plain(p.Resumes) {
			t.Fatalf("got %+v", p)
		}
	}
}

func TestRead(t *testing.T) {
	for _, tt := range []struct {
		zone, wall     string
		passes         int
		first, reached string // in UTC
	}{
		{"Europe/Berlin", "2026-03-29 01:59", 1, "2026-03-29 00:59", "2026-03-29 00:59"},
		{"Europe/Berlin", "2026-03-29 02:30", 0, "2026-03-29 01:30", "2026-03-29 01:00"},
		{"Europe/Berlin", "2026-03-29 03:00", 1, "2026-03-29 01:00", "2026-03-29 01:00"},
		{"Europe/Berlin", "2026-10-25 02:00", 2, "2026-10-25 00:00", "2026-10-25 00:00"},
		{"Europe/Berlin", "2026-10-25 03:00", 1, "2026-10-25 02:00", "2026-10-25 02:00"},
		{"Pacific/Apia", "2011-12-30 12:00", 0, "2011-12-30 22:00", "2011-12-30 10:00"},
		{"UTC", "0001-01-01 00:00", 1, "0001-01-01 00:00", "0001-01-01 00:00"},
	} {
		loc, wall := must(time.LoadLocation(tt.zone)), unix(tt.wall)
		r := zone.Read(loc, wall)
		if r.Passes != tt.passes || r.First != unix(tt.first) || r.Reached != unix(tt.reached) || r.Passes == 2 && r.Second != r.First+3600 {
			t.Errorf("%v: got %+v", tt, r)
		}
		for _, edge := range []int64{max(r.From, wall-1e8), min(r.To-1, wall+1e8)} {
			if other := zone.Read(loc, edge); other.Passes != r.Passes || other.First-edge != r.First-wall {
				t.Errorf("%v: %v is no mere shift of it", tt, civil.Time(edge))
			}
		}
	}
}

func TestDay(t *testing.T) {
	for _, tt := range [][4]string{ // the times are in UTC
		{"Europe/Berlin", "2026-07-01 22:00", "2026-07-01 22:00", "2026-07-02 22:00"},
		{"Europe/Berlin", "2026-03-29 00:30", "2026-03-28 23:00", "2026-03-29 22:00"},
		{"Europe/Berlin", "2026-10-25 12:00", "2026-10-24 22:00", "2026-10-25 23:00"},
		{"America/Santiago", "2023-09-03 04:00", "2023-09-03 04:00", "2023-09-04 03:00"}, // it starts in a gap
		{"America/Santiago", "2023-04-02 02:30", "2023-04-01 03:00", "2023-04-02 04:00"}, // it ends in a fold
		{"America/Havana", "2012-11-04 05:30", "2012-11-04 04:00", "2012-11-05 05:00"},   // it starts in one
		{"America/St_Johns", "2009-11-01 03:00", "2009-11-01 02:30", "2009-11-02 03:30"}, // yesterday is shown again
	} {
		if start, end := zone.Day(must(time.LoadLocation(tt[0])), unix(tt[1])); start != unix(tt[2]) || end != unix(tt[3]) {
			t.Errorf("%v: got %v to %v", tt, civil.Time(start), civil.Time(end))
		}
	}
}

func TestATableAgreesWithPackageTimeInEveryYear(t *testing.T) {
	rng := rand.New(rand.NewPCG(32, 2))
	for _, name := range []string{"Europe/Berlin", "Australia/Lord_Howe", "America/Nuuk", "Africa/Casablanca", "Asia/Gaza", "Asia/Tokyo", "UTC"} {
		loc := must(time.LoadLocation(name))
		for i := range 3000 {
			at := civil.First + rng.Int64N(civil.Last-civil.First)
			if p := zone.At(loc, at, new(zone.Period)); i%2 == 0 && p.End != civil.Forever {
				at = p.End - rng.Int64N(2)
			}
			if i%100 == 0 { // a zone that is loaded afresh has no table
				if got, want := zone.At(loc, at, new(zone.Period)), zone.At(must(time.LoadLocation(name)), at, new(zone.Period)); *got != *want {
					t.Fatalf("%s at %v: got %+v, want %+v", name, civil.Time(at), got, want)
				}
			}
			if _, offset := time.Unix(at, 0).In(loc).Zone(); zone.At(loc, at, new(zone.Period)).Offset != int64(offset) {
				t.Fatalf("%s at %v: the offset isn't %d", name, civil.Time(at), offset)
			}
		}
	}
}

func TestNoTwoYearsCompeteForAPlace(t *testing.T) {
	loc, spare := must(time.LoadLocation("Europe/Berlin")), new(zone.Period)
	sweep := func() {
		for at := int64(civil.First); at < civil.Last; at += 17 << 25 {
			zone.At(loc, at, spare)
		}
	}
	sweep()
	if n := testing.AllocsPerRun(1, sweep); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
