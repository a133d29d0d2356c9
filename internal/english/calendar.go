package english

import (
	"strings"
	"time"

	"github.com/intervalok/intervalok/internal/civil"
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

// OfMonths puts days into their months: "the 1st of January and July". With no
// months, it is "the 1st of the month".
func OfMonths(days, months string) string {
	switch {
	case months == "":
		return days + " of the month"
	case strings.Contains(months, "through"):
		return days + " of the month in " + months
	}
	return days + " of " + months
}

// DayNames names some days of the month, counted from 0, in parts for a List.
func DayNames(set uint32) []string {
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

// IfThatIs adds days as a further condition: ", if that is a Monday or Friday".
func IfThatIs(days string) string {
	if !strings.HasPrefix(days, "the ") {
		days = "a " + days
	}
	return ", if that is " + strings.ReplaceAll(days, " and ", " or ")
}

// Position returns "first" for 1, "last" for -1 and "second-to-last" for -2.
func Position(n int) string {
	switch {
	case n == -1:
		return "last"
	case n < 0:
		return Position(-n) + "-to-last"
	case n <= 5:
		return []string{"first", "second", "third", "fourth", "fifth"}[n-1]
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

// Duration returns "7 days" or "1 hour and 30 minutes". It speaks of days only
// where they are whole, or many.
func Duration(d time.Duration) string {
	const day = 24 * time.Hour
	var parts []string
	for i, unit := range []time.Duration{day, time.Hour, time.Minute, time.Second, time.Millisecond, time.Microsecond, 1} {
		if n := d / unit; n > 0 && (unit < day || d%day == 0 || n > 2) {
			parts = append(parts, Quantity(int(n), []string{"day", "hour", "minute", "second", "millisecond", "microsecond", "nanosecond"}[i]))
			d %= unit
		}
	}
	return List(parts)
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

// Sentence joins phrases, less those that are empty, and gives them a capital.
// A phrase may start or end with a comma, which is dropped where none belongs.
func Sentence(phrases ...string) string {
	text := strings.Join(strings.Fields(strings.Join(phrases, " ")), " ")
	text = strings.Trim(commas.Replace(text), ", ")
	return strings.ToUpper(text[:1]) + text[1:]
}

var commas = strings.NewReplacer(",, ,", ",", ",,", ",", ", ,", ",", " ,", ",")

// Clause makes a sentence fit inside another.
func Clause(sentence string) string { return strings.ToLower(sentence[:1]) + sentence[1:] }
