package rrule_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/rrule"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func at(text string) time.Time { return must(time.Parse(time.RFC3339Nano, text)) }

var berlin, newYork = must(time.LoadLocation("Europe/Berlin")), must(time.LoadLocation("America/New_York"))

func lines(name string) []string {
	return strings.Split(strings.TrimSpace(string(must(os.ReadFile("testdata/"+name)))), "\n")
}

func isTime(got time.Time, want string) bool {
	return want == "none" && got.IsZero() || want != "none" && got.Equal(at(want))
}

// reloaded returns the rule that r's stored text gives.
func reloaded(t *testing.T, r *rrule.Rule) *rrule.Rule {
	t.Helper()
	var back rrule.Rule
	if err := back.UnmarshalText(must(r.MarshalText())); err != nil || back.String() != r.String() {
		t.Fatalf("%q came back as %q, %v", r, &back, err)
	}
	return &back
}

func TestCases(t *testing.T) {
	for _, line := range lines("occurrences.tsv")[1:] {
		col := strings.Split(line, "\t")
		parsed, ref := rrule.MustParse(col[0]), at(col[1])
		for _, r := range []*rrule.Rule{parsed, reloaded(t, parsed)} {
			next, _ := intervalok.Next(r, ref)
			prev, _ := intervalok.Prev(r, ref)
			n := intervalok.Count(r, ref, at(col[4]))
			if !isTime(r.Next(ref), col[2]) || !isTime(next, col[2]) || !isTime(r.Prev(ref), col[3]) || !isTime(prev, col[3]) || strconv.Itoa(n) != col[5] {
				t.Errorf("%s\n\tgot next %v, prev %v, count %d", line, r.Next(ref), r.Prev(ref), n)
			}
		}
	}
}

// first lists a rule's first n occurrences from ref, in ref's zone.
func first(r *rrule.Rule, ref time.Time, n int, layout string) string {
	var times []string
	for t := range intervalok.Forward(r, ref) {
		times = append(times, t.Format(layout))
		if len(times) == n {
			break
		}
	}
	return strings.Join(times, " ")
}

func TestTyped(t *testing.T) {
	for _, line := range lines("typed.jsonl") {
		var row struct {
			Text     string
			SameAs   string `json:"same_as"`
			Mentions string `json:"error_mentions"`
		}
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatal(err)
		}
		r, err := rrule.Parse(row.Text)
		if row.SameAs == "" {
			e, ok := errors.AsType[*rrule.ParseError](err)
			if !ok || !strings.Contains(strings.ToLower(e.Part+e.Reason()), strings.ToLower(row.Mentions)) {
				t.Errorf("%s: got %v", line, err)
			}
			continue
		}
		ref := at("2026-01-01T00:00:00Z").In(newYork)
		if got := first(r, ref, 50, time.RFC3339); err != nil || got != first(rrule.MustParse(row.SameAs), ref, 50, time.RFC3339) {
			t.Errorf("%s: got %s, %v", line, got, err)
		}
	}
}

// The examples of RFC 5545, section 3.8.5.3, all in New York and at 09:00 unless
// they give a time. A date leaves out what it shares with the one before, "..."
// passes over some, and total is 0 for a rule without an end.
func TestTheRFCsExamples(t *testing.T) {
	const everyTwenty = "1997-09-02T09:00 09:20 09:40 10:00 ... 16:20 16:40 03T09:00"
	for _, tt := range []struct {
		start, rule, want string
		total             int
	}{
		{"19970902", "FREQ=DAILY;COUNT=10", "1997-09-02 03 04 05 06 07 08 09 10 11", 10},
		{"19970902", "FREQ=DAILY;UNTIL=19971224T000000Z", "1997-09-02 03 ... 10-25 26 ... 12-23", 113},
		{"19970902", "FREQ=DAILY;INTERVAL=2", "1997-09-02 04 06 ... 30 10-02 ... 24 26 ... 11-29 12-01 03", 0},
		{"19970902", "FREQ=DAILY;INTERVAL=10;COUNT=5", "1997-09-02 12 22 10-02 12", 5},
		{"19980101", "FREQ=YEARLY;UNTIL=20000131T140000Z;BYMONTH=1;BYDAY=SU,MO,TU,WE,TH,FR,SA", "1998-01-01 ... 31 1999-01-01 ... 31 2000-01-01 ... 31", 93},
		{"19980101", "FREQ=DAILY;UNTIL=20000131T140000Z;BYMONTH=1", "1998-01-01 ... 31 1999-01-01 ... 31 2000-01-01 ... 31", 93},
		{"19970902", "FREQ=WEEKLY;COUNT=10", "1997-09-02 09 16 23 30 10-07 14 21 28 11-04", 10},
		{"19970902", "FREQ=WEEKLY;UNTIL=19971224T000000Z", "1997-09-02 09 ... 12-16 23", 17},
		{"19970902", "FREQ=WEEKLY;INTERVAL=2;WKST=SU", "1997-09-02 16 30 10-14 28 11-11 25 12-09 23 1998-01-06 20 02-03 17", 0},
		{"19970902", "FREQ=WEEKLY;UNTIL=19971007T000000Z;WKST=SU;BYDAY=TU,TH", "1997-09-02 04 09 11 16 18 23 25 30 10-02", 10},
		{"19970902", "FREQ=WEEKLY;COUNT=10;WKST=SU;BYDAY=TU,TH", "1997-09-02 04 09 11 16 18 23 25 30 10-02", 10},
		{"19970901", "FREQ=WEEKLY;INTERVAL=2;UNTIL=19971224T000000Z;WKST=SU;BYDAY=MO,WE,FR", "1997-09-01 03 05 15 17 19 29 10-01 03 13 15 17 27 29 31 11-10 12 14 24 26 28 12-08 10 12 22", 25},
		{"19970902", "FREQ=WEEKLY;INTERVAL=2;COUNT=8;WKST=SU;BYDAY=TU,TH", "1997-09-02 04 16 18 30 10-02 14 16", 8},
		{"19970905", "FREQ=MONTHLY;COUNT=10;BYDAY=1FR", "1997-09-05 10-03 11-07 12-05 1998-01-02 02-06 03-06 04-03 05-01 06-05", 10},
		{"19970905", "FREQ=MONTHLY;UNTIL=19971224T000000Z;BYDAY=1FR", "1997-09-05 10-03 11-07 12-05", 4},
		{"19970907", "FREQ=MONTHLY;INTERVAL=2;COUNT=10;BYDAY=1SU,-1SU", "1997-09-07 28 11-02 30 1998-01-04 25 03-01 29 05-03 31", 10},
		{"19970922", "FREQ=MONTHLY;COUNT=6;BYDAY=-2MO", "1997-09-22 10-20 11-17 12-22 1998-01-19 02-16", 6},
		{"19970928", "FREQ=MONTHLY;BYMONTHDAY=-3", "1997-09-28 10-29 11-28 12-29 1998-01-29 02-26", 0},
		{"19970902", "FREQ=MONTHLY;COUNT=10;BYMONTHDAY=2,15", "1997-09-02 15 10-02 15 11-02 15 12-02 15 1998-01-02 15", 10},
		{"19970930", "FREQ=MONTHLY;COUNT=10;BYMONTHDAY=1,-1", "1997-09-30 10-01 31 11-01 30 12-01 31 1998-01-01 31 02-01", 10},
		{"19970910", "FREQ=MONTHLY;INTERVAL=18;COUNT=10;BYMONTHDAY=10,11,12,13,14,15", "1997-09-10 11 12 13 14 15 1999-03-10 11 12 13", 10},
		{"19970902", "FREQ=MONTHLY;INTERVAL=2;BYDAY=TU", "1997-09-02 09 16 23 30 11-04 11 18 25 1998-01-06 13 20 27 03-03 10 17 24 31", 0},
		{"19970610", "FREQ=YEARLY;COUNT=10;BYMONTH=6,7", "1997-06-10 07-10 1998-06-10 07-10 ... 2001-06-10 07-10", 10},
		{"19970310", "FREQ=YEARLY;INTERVAL=2;COUNT=10;BYMONTH=1,2,3", "1997-03-10 1999-01-10 02-10 03-10 2001-01-10 02-10 03-10 2003-01-10 02-10 03-10", 10},
		{"19970101", "FREQ=YEARLY;INTERVAL=3;COUNT=10;BYYEARDAY=1,100,200", "1997-01-01 04-10 07-19 2000-01-01 04-09 07-18 2003-01-01 04-10 07-19 2006-01-01", 10},
		{"19970519", "FREQ=YEARLY;BYDAY=20MO", "1997-05-19 1998-05-18 1999-05-17", 0},
		{"19970512", "FREQ=YEARLY;BYWEEKNO=20;BYDAY=MO", "1997-05-12 1998-05-11 1999-05-17", 0},
		{"19970313", "FREQ=YEARLY;BYMONTH=3;BYDAY=TH", "1997-03-13 20 27 1998-03-05 12 19 26 1999-03-04 11 18 25", 0},
		{"19970605", "FREQ=YEARLY;BYDAY=TH;BYMONTH=6,7,8", "1997-06-05 12 19 26 07-03 10 17 24 31 08-07 14 21 28 1998-06-04 ... 08-27 1999-06-03 ... 08-26", 0},
		{"19970902", "FREQ=MONTHLY;BYDAY=FR;BYMONTHDAY=13 EXDATE;TZID=America/New_York:19970902T090000", "1998-02-13 03-13 11-13 1999-08-13 2000-10-13", 0},
		{"19970913", "FREQ=MONTHLY;BYDAY=SA;BYMONTHDAY=7,8,9,10,11,12,13", "1997-09-13 10-11 11-08 12-13 1998-01-10 02-07 03-07 04-11 05-09 06-13", 0},
		{"19961105", "FREQ=YEARLY;INTERVAL=4;BYMONTH=11;BYDAY=TU;\r\n BYMONTHDAY=2,3,4,5,6,7,8", "1996-11-05 2000-11-07 2004-11-02", 0},
		{"19970904", "FREQ=MONTHLY;COUNT=3;BYDAY=TU,WE,TH;BYSETPOS=3", "1997-09-04 10-07 11-06", 3},
		{"19970929", "FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-2", "1997-09-29 10-30 11-27 12-30 1998-01-29 02-26 03-30", 0},
		// The RFC also lists 15:00 for this one. But that is 19:00 in UTC, past its UNTIL.
		{"19970902", "FREQ=HOURLY;INTERVAL=3;UNTIL=19970902T170000Z", "1997-09-02T09:00 12:00", 2},
		{"19970902", "FREQ=HOURLY;INTERVAL=3;UNTIL=19970902T210000Z", "1997-09-02T09:00 12:00 15:00", 3},
		{"19970902", "FREQ=MINUTELY;INTERVAL=15;COUNT=6", "1997-09-02T09:00 15 30 45 10:00 15", 6},
		{"19970902", "FREQ=MINUTELY;INTERVAL=90;COUNT=4", "1997-09-02T09:00 10:30 12:00 13:30", 4},
		{"19970902", "FREQ=DAILY;BYHOUR=9,10,11,12,13,14,15,16;BYMINUTE=0,20,40", everyTwenty, 0},
		{"19970902", "FREQ=MINUTELY;INTERVAL=20;BYHOUR=9,10,11,12,13,14,15,16", everyTwenty, 0},
		{"19970805", "FREQ=WEEKLY;INTERVAL=2;COUNT=4;BYDAY=TU,SU;WKST=MO", "1997-08-05 10 19 24", 4},
		{"19970805", "FREQ=WEEKLY;INTERVAL=2;COUNT=4;BYDAY=TU,SU;WKST=SU", "1997-08-05 17 19 31", 4},
		{"20070115", "FREQ=MONTHLY;BYMONTHDAY=15,30;COUNT=5", "2007-01-15 30 02-15 03-15 30", 5},
	} {
		r := rrule.MustParse(fmt.Sprintf("DTSTART;TZID=America/New_York:%sT090000\r\nRRULE:%s", tt.start, tt.rule))
		got, want, passing := at("1990-01-01T00:00:00Z").In(newYork), "", false
		for item := range strings.FieldsSeq(tt.want) {
			if item == "..." {
				passing = true
				continue
			}
			want = want[:max(len(want)-len(item), 0)] + item
			wanted := must(time.ParseInLocation("2006-01-02T15:04", (want + "T09:00")[:16], newYork))
			for got = r.Next(got); passing && !got.IsZero() && got.Before(wanted); {
				got = r.Next(got)
			}
			passing = false
			if !got.Equal(wanted) {
				t.Fatalf("%s: got %v, want %v", tt.rule, got, wanted)
			}
		}
		if n := r.Count(time.Time{}, at("2100-01-01T00:00:00Z")); r.Next(got).IsZero() != (tt.total > 0) || tt.total > 0 && n != tt.total {
			t.Errorf("%s: %d in all, and %v after the last listed", tt.rule, n, r.Next(got))
		}
	}
}

func TestWhatTheCasesLeaveOpen(t *testing.T) {
	for _, tt := range [][2]string{
		// A week belongs whole to the year that has four of its days.
		{"DTSTART:20240101T000000 FREQ=YEARLY;BYWEEKNO=1;BYDAY=MO", "2024-01-01 2024-12-30 2025-12-29 2027-01-04"},
		{"DTSTART:20200101T000000 FREQ=YEARLY;INTERVAL=2;BYWEEKNO=53;BYDAY=TH,SU", "2020-12-31 2021-01-03 2026-12-31 2027-01-03"},
		{"DTSTART:20241230T000000 FREQ=YEARLY;INTERVAL=2;BYWEEKNO=1;BYDAY=MO", "2024-12-30 2027-01-04 2029-01-01 2030-12-30"},
		{"DTSTART:20210101T000000 FREQ=YEARLY;INTERVAL=2;BYWEEKNO=20;BYDAY=MO", "2021-05-17 2023-05-15 2025-05-12 2027-05-17"},
		{"DTSTART:20250601T000000 FREQ=YEARLY;BYWEEKNO=-1;BYDAY=SA,SU;BYSETPOS=-1", "2025-12-28 2027-01-03 2028-01-02 2028-12-31"},
		// Positions count from the week's first day, also in the start's own week.
		{"DTSTART:20260107T000000 FREQ=WEEKLY;BYDAY=MO,WE,FR;BYSETPOS=1", "2026-01-12 2026-01-19 2026-01-26 2026-02-02"},
		{"DTSTART:20260107T000000 FREQ=WEEKLY;BYDAY=MO,WE,FR;BYSETPOS=2", "2026-01-07 2026-01-14 2026-01-21 2026-01-28"},
		// Plain and numbered days are a union.
		{"DTSTART:20260120T000000 FREQ=MONTHLY;BYDAY=MO,-1FR", "2026-01-26 2026-01-30 2026-02-02 2026-02-09"},
		{"DTSTART:20260101T000000 FREQ=YEARLY;COUNT=2 FREQ=MONTHLY;COUNT=2 RDATE;VALUE=PERIOD:20260301T000000Z/PT1H", "2026-01-01 2026-02-01 2026-03-01 2027-01-01"},
		{"DTSTART:99991230T000000 FREQ=DAILY", "9999-12-30 9999-12-31"},
		{"FREQ=MINUTELY;BYSECOND=60", ""},
	} {
		if got := first(rrule.MustParse(tt[0]), at("2000-01-01T00:00:00Z"), 4, time.DateOnly); got != tt[1] {
			t.Errorf("%s: got %s", tt[0], got)
		}
	}
}

func TestSkipAtTheEdgesOfAMonth(t *testing.T) {
	for _, tt := range []struct{ text, ref, prev, next string }{
		// February is before the start, so its 31st doesn't spill into March.
		{"DTSTART:20260301T090000Z FREQ=MONTHLY;BYMONTHDAY=31;SKIP=FORWARD", "2026-02-01T00:00:00Z", "none", "2026-03-31T09:00:00Z"},
		// February's pick is in January, and then in March after March's own first.
		{"DTSTART:20260101T090000Z FREQ=MONTHLY;BYMONTHDAY=-31;SKIP=BACKWARD;BYSETPOS=1", "2026-01-31T12:00:00Z", "2026-01-31T09:00:00Z", "2026-03-01T09:00:00Z"},
		{"DTSTART:20260101T090000Z FREQ=MONTHLY;BYMONTHDAY=1,31;BYHOUR=9,17;SKIP=FORWARD;BYSETPOS=1,-1", "2026-03-02T00:00:00Z", "2026-03-01T17:00:00Z", "2026-03-31T17:00:00Z"},
	} {
		if r := rrule.MustParse(tt.text); !isTime(r.Prev(at(tt.ref)), tt.prev) || !isTime(r.Next(at(tt.ref)), tt.next) {
			t.Errorf("%s: got %v and %v", tt.text, r.Prev(at(tt.ref)), r.Next(at(tt.ref)))
		}
	}
}
