package intervalok_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/errwrap"
	"github.com/intervalok/intervalok/rrule"
	"github.com/intervalok/intervalok/window"
)

var (
	january, february = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(2027, 2, 1, 0, 0, 0, 0, time.UTC)
	notInJanuary      = rrule.MustParse("DTSTART:20261201T000000Z RRULE:FREQ=SECONDLY EXRULE:FREQ=SECONDLY;BYMONTH=1")
)

func findAll(t *testing.T, s intervalok.Series, ref time.Time) (at time.Time, calls int) {
	for err := intervalok.ErrTooCostly; err != nil; ref = at {
		at, err = intervalok.Find(s, ref)
		calls++
		if err != nil && !errors.Is(err, intervalok.ErrTooCostly) || !at.After(ref) {
			t.Fatalf("from %v: got %v, %v", ref, at, err)
		}
	}
	return at, calls
}

func TestFindGoesOnFromWhereItGaveUp(t *testing.T) {
	t.Parallel()
	if at, calls := findAll(t, notInJanuary, january); !at.Equal(february) || calls < 2 {
		t.Errorf("got %v in %d calls", at, calls)
	}
	if at, err := intervalok.Find(intervalok.At(january), january); !at.IsZero() || !errors.Is(err, intervalok.ErrNoNext) {
		t.Errorf("at the end: %v, %v", at, err)
	}
}

func TestWrapErrorDoesNotTakeGivingUpForNoRetry(t *testing.T) {
	t.Parallel()
	e, _ := errors.AsType[*errwrap.Error](errwrap.WrapError(io.EOF, notInJanuary, january))
	if !strings.HasSuffix(e.Error(), " or later)") || !e.RetryAt.After(january) || e.RetryAt.After(february) || e.Interval != e.RetryAt.Sub(january) {
		t.Errorf("%v, at %v", e, e.RetryAt)
	}
}

func TestAWindowThatHasFarToLookBack(t *testing.T) {
	t.Parallel()
	open, ref := window.FromTo(notInJanuary, intervalok.At()), february.Add(-time.Hour)
	if !open.Contains(ref) {
		t.Error("the time isn't inside")
	}
	if at, _ := findAll(t, window.During(intervalok.Every(time.Minute, ref), open), ref); !at.Equal(ref.Add(time.Minute)) {
		t.Errorf("found %v", at)
	}
}

func TestAReversedRangeHasNoOccurrences(t *testing.T) {
	every := intervalok.Every(time.Minute, january).(interface{ Count(_, _ time.Time) int })
	if n := every.Count(february, january); n != 0 {
		t.Error(n)
	}
}

func ExampleFind() {
	_, err := intervalok.Find(cron.MustParse("0 0 30 2 *"), time.Now())
	fmt.Println(err)
	// Output: intervalok: the series has no next occurrence
}
