package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/intervalok/intervalok/internal/zone"
)

// parseTime reads --from. A time with no offset is in loc, and must be there just once.
func parseTime(typed string, loc *time.Location) (time.Time, error) {
	text := strings.ToUpper(strings.Join(strings.Fields(typed), "T"))
	for _, layout := range []string{"2006-1-2T15:04:05", "2006-1-2T15:04", "2006-1-2"} {
		if t, err := time.Parse(layout+"Z07:00", text); err == nil {
			return t.In(loc), nil
		}
		shown, err := time.Parse(layout, text)
		if err != nil {
			continue
		}
		at := func(unix int64) time.Time { return time.Unix(unix, int64(shown.Nanosecond())).In(loc) }
		switch r := zone.Read(loc, shown.Unix()); {
		case r.Passes == 1 || !strings.Contains(text, "T"):
			return at(r.Reached), nil
		case r.Passes == 2:
			return shown, fmt.Errorf("--from %q is in a fold, and happens twice in %v: write %s or %s",
				typed, loc, at(r.First).Format(time.RFC3339), at(r.Second).Format(time.RFC3339))
		}
		return shown, fmt.Errorf("--from %q is in a gap, which the clocks skip in %v: give another time, or an offset", typed, loc)
	}
	return time.Time{}, fmt.Errorf("--from %q: must be like 2026-03-29, \"2026-03-29 14:30\" or 2026-03-29T14:30:00+02:00", typed)
}
