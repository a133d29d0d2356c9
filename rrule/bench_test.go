package rrule_test

import (
	"testing"
	"time"

	"github.com/intervalok/intervalok/rrule"
)

var usualRules = map[string]string{
	"daily": "FREQ=DAILY", "fortnightly": "FREQ=WEEKLY;INTERVAL=2;BYDAY=MO", "weekday": "FREQ=MONTHLY;BYDAY=2TU",
	"setpos": "FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1", "yearly": "FREQ=YEARLY", "hourly": "FREQ=HOURLY",
	"exdates": "FREQ=DAILY;UNTIL=20990101 EXDATE:20360101,20360102T090000,20360103T080000Z",
}

// hardRules never fire, or make Parse count a long way. Each comes with its last occurrence.
var hardRules = map[string][2]string{
	"no date":       {"FREQ=SECONDLY;BYMONTH=2;BYMONTHDAY=30", "none"},
	"no minute":     {"FREQ=MINUTELY;INTERVAL=2;BYMINUTE=1", "none"},
	"no weekday":    {"FREQ=DAILY;INTERVAL=7;BYDAY=TU,WE,TH,FR,SA,SU", "none"},
	"no hour":       {"FREQ=HOURLY;INTERVAL=7;BYDAY=TU,WE,TH,FR,SA,SU;BYHOUR=9", "none"},
	"no position":   {"FREQ=WEEKLY;BYDAY=MO,TU;BYSETPOS=3", "none"},
	"no week":       {"FREQ=YEARLY;BYWEEKNO=20;BYMONTH=1,2,3,4,6,7,8,9,10,11,12", "none"},
	"count seconds": {"FREQ=SECONDLY;COUNT=1000000000", "2057-09-14T18:46:39+02:00"}, // 32 hours later than without the gaps
	"count days":    {"FREQ=DAILY;COUNT=1000000000", "9999-12-31T09:00:00+01:00"},
	"count drift":   {"FREQ=HOURLY;INTERVAL=7;BYHOUR=9;COUNT=1000000000", "9999-12-27T09:00:00+01:00"},
	"count picks":   {"FREQ=WEEKLY;BYDAY=MO,TU;BYSETPOS=1;COUNT=1000000000", "9999-12-27T09:00:00+01:00"},
}

func TestHardRules(t *testing.T) {
	for name, tt := range hardRules {
		r := rrule.MustParse(start + " " + tt[0])
		if last := r.Prev(time.Unix(1<<40, 0)); !isTime(last, tt[1]) || r.Next(time.Time{}).IsZero() != last.IsZero() {
			t.Errorf("%s: the last is %v", name, last.In(berlin))
		}
	}
}

func TestQueriesDoNotAllocate(t *testing.T) {
	ref := at("2036-01-01T00:00:00Z")
	for name, text := range usualRules {
		r := rrule.MustParse(start + " " + text)
		if n := testing.AllocsPerRun(1000, func() { r.Next(ref); r.Prev(ref); r.UntilNext(ref) }); n != 0 {
			t.Errorf("%s: %v allocations", name, n)
		}
	}
}

func BenchmarkNext(b *testing.B) {
	for name, text := range usualRules {
		b.Run(name, func(b *testing.B) {
			r, from := rrule.MustParse(start+" "+text), at("2036-01-01T00:00:00Z").Unix()
			for i := int64(0); b.Loop(); i++ {
				r.Next(time.Unix(from+i*1234567%3e7, 0))
			}
		})
	}
}

func BenchmarkHardRules(b *testing.B) {
	for name, tt := range hardRules {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for ref := at("2036-01-01T00:00:00Z"); b.Loop(); {
				r := rrule.MustParse(start + " " + tt[0])
				r.Next(ref)
				r.Prev(ref)
			}
		})
	}
}
