// Package timetext reads a date or a time as people type it.
package timetext

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/intervalok/intervalok/internal/localtime/civil"
	"github.com/intervalok/intervalok/internal/localtime/zone"
)

// errLayout says what would be right, and leaves it to the caller to name the value.
var errLayout = errors.New(`must be a real date or time, like 2026-03-29, "2026-03-29 14:30" or 2026-03-29T14:30:00+02:00`)

// Parse returns a time as both start and end, and a date as its start and the
// next day's. A time with no offset is in loc, and must be there just once.
func Parse(typed string, loc *time.Location) (start, end time.Time, err error) {
	if date, err := time.Parse("2006-1-2", strings.TrimSpace(typed)); err == nil {
		reached := func(wall int64) time.Time { return time.Unix(zone.Read(loc, wall).Reached, 0).In(loc) }
		return reached(date.Unix()), reached(date.Unix() + civil.SecondsPerDay), nil
	}
	text := strings.ToUpper(strings.Join(strings.Fields(typed), "T"))
	for _, layout := range []string{"2006-1-2T15:04:05", "2006-1-2T15:04", "2006-1-2"} {
		if t, err := time.Parse(layout+"Z07:00", text); err == nil {
			return t.In(loc), t.In(loc), nil
		}
		shown, err := time.Parse(layout, text)
		if err != nil {
			continue
		}
		at := func(unix int64) time.Time { return time.Unix(unix, int64(shown.Nanosecond())).In(loc) }
		switch r := zone.Read(loc, shown.Unix()); r.Passes {
		case 0:
			return start, end, fmt.Errorf("is in a gap, which the clocks skip in %v: give another time, or an offset", loc)
		case 1:
			return at(r.First), at(r.First), nil
		default:
			return start, end, fmt.Errorf("is in a fold, and happens twice in %v: write %s or %s",
				loc, at(r.First).Format(time.RFC3339), at(r.Second).Format(time.RFC3339))
		}
	}
	return start, end, errLayout
}
