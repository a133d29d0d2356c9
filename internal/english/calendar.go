package english

import (
	"slices"
	"strings"
	"time"

	"github.com/intervalok/intervalok/internal/localtime/civil"
)

// The names of the months from January, and of the weekdays from Sunday.
var (
	Months   = strings.Fields("January February March April May June July August September October November December")
	Weekdays = strings.Fields("Sunday Monday Tuesday Wednesday Thursday Friday Saturday")
)

// WeekdayNames names a set of weekdays, in parts for a List.
func WeekdayNames(set uint8) []string {
	// Start the week on Monday, so that a weekend reads "Saturday and Sunday".
	fromMonday := civil.Members(uint64(set>>1 | set&1<<6))
	return Ranges(fromMonday, 7, func(w int) string { return Weekdays[(w+1)%7] })
}

// MonthNames names a set of months. A range may run on through the new year
// only with everyYear.
func MonthNames(set uint16, everyYear bool) string {
	cycle := 0
	if everyYear {
		cycle = 12
	}
	return Values(civil.Members(uint64(set)), cycle, func(m int) string { return Months[m] })
}

// dayNames names some days of the month, counted from 0, in parts for a List.
func dayNames(set uint32) []string {
	days := civil.Members(uint64(set))
	if text, ok := Spaced("day", days, func(day int) string { return "the " + Ordinal(day+1) }); ok {
		return []string{text}
	}
	parts := Ranges(days, 0, func(day int) string { return Ordinal(day + 1) })
	if len(parts) > 0 {
		parts[0] = "the " + parts[0]
	}
	return parts
}

// Position returns "first" for 1, "last" for -1 and "second-to-last" for -2.
func Position(n int) string {
	switch {
	case n == -1:
		return "last"
	case n < 0:
		return Position(-n) + "-to-last"
	case n <= 10:
		return strings.Fields("first second third fourth fifth sixth seventh eighth ninth tenth")[n-1]
	}
	return Ordinal(n)
}

// Date returns "5 January 2026".
func Date(t time.Time) string { return t.Format("2 January 2006") }

// DateTime returns "5 January 2026 at 09:00", with any seconds.
func DateTime(t time.Time) string {
	if t.Second() != 0 || t.Nanosecond() != 0 {
		return Date(t) + t.Format(" at 15:04:05.999999999")
	}
	return Date(t) + t.Format(" at 15:04")
}

// Bound is DateTime for the time that a search has reached, forward or not. It leaves
// out any fraction of a second, and claims no more than was searched.
func Bound(t time.Time, forward bool) string {
	if !forward {
		t = t.Add(time.Second - 1)
	}
	return DateTime(t.Add(-time.Duration(t.Nanosecond())))
}

// Elapsed returns "120 hours" or "1 hour and 30 minutes". It doesn't speak of
// days, which a reader would take for days on the calendar.
func Elapsed(d time.Duration) string { return List(amounts(d, time.Hour)) }

// EveryDuration returns "every hour" or "every 7 days". It speaks of days only
// where they are whole, or many.
func EveryDuration(d time.Duration) string {
	largest := time.Hour
	if d%day == 0 || d >= 3*day {
		largest = day
	}
	if i := slices.Index(units, d); i >= 0 {
		return "every " + unitNames[i]
	}
	return "every " + List(amounts(d, largest))
}

const day = 24 * time.Hour

var (
	units     = []time.Duration{day, time.Hour, time.Minute, time.Second, time.Millisecond, time.Microsecond, 1}
	unitNames = strings.Fields("day hour minute second millisecond microsecond nanosecond")
)

func amounts(d, largest time.Duration) (parts []string) {
	for i, unit := range units {
		if n := d / unit; n > 0 && unit <= largest {
			parts = append(parts, Quantity(int(n), unitNames[i]))
			d %= unit
		}
	}
	return parts
}

// InZone returns " (Europe/Berlin)", or nothing for no zone.
func InZone(loc *time.Location) string {
	switch {
	case loc == nil:
		return ""
	case loc.String() == "":
		return time.Unix(0, 0).In(loc).Format(" (-07:00)")
	}
	return " (" + loc.String() + ")"
}

// Clause joins phrases, less those that are empty. A phrase may start or end with
// a comma, which is dropped where none belongs.
func Clause(phrases ...string) string {
	text := strings.Join(strings.Fields(strings.Join(phrases, " ")), " ")
	return strings.Trim(commas.Replace(text), ", ")
}

var commas = strings.NewReplacer(",, ,", ",", ",,", ",", ", ,", ",", " ,", ",")

// Sentence gives a clause its capital.
func Sentence(clause string) string { return strings.ToUpper(clause[:1]) + clause[1:] }
