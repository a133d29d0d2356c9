// Package civil does arithmetic on what a wall clock shows. It knows no zone
// and no text.
//
// A civil time is an int64: the Unix time of the same reading in UTC. Days and
// months are numbered on from 0001-01-01, starting at 0, and a time of day is
// the seconds since midnight.
package civil

import "time"

// The range of civil times, which is the years 1 to 9999.
const (
	SecondsPerDay = 86400
	LastYear      = 9999
	LastMonth     = 12*LastYear - 1
	LastDay       = 3652058      // 9999-12-31
	First         = -62135596800 // 0001-01-01 00:00:00
	Last          = First + (LastDay+1)*SecondsPerDay - 1

	// Forever is past every time that matters, yet safe to add to. Searches
	// answer Forever or -Forever for "none".
	Forever = 1 << 40
)

// Of returns what t's clock shows, to the second.
func Of(t time.Time) int64 {
	_, offset := t.Zone()
	return t.Unix() + int64(offset)
}

// Time returns a civil time as the time in UTC that reads the same.
func Time(civil int64) time.Time { return time.Unix(civil, 0).UTC() }

// Midnight returns the start of a civil time's day. It works out of range too.
func Midnight(civil int64) int64 {
	return civil - (civil%SecondsPerDay+SecondsPerDay)%SecondsPerDay
}

// SplitDay returns the day of a civil time in range, and its time of day.
func SplitDay(civil int64) (day, second uint) {
	s := uint64(civil - First)
	return uint(s / SecondsPerDay), uint(s % SecondsPerDay)
}

// JoinDay undoes SplitDay.
func JoinDay(day, second uint) int64 {
	return First + int64(day)*SecondsPerDay + int64(second)
}

// Clock returns a time of day.
func Clock(h, m, s uint) uint { return h*3600 + m*60 + s }

// SplitClock undoes Clock.
func SplitClock(second uint) (h, m, s uint) {
	h, minutes := uint(uint32(second)/3600), uint(uint32(second)/60)
	return h, minutes - 60*h, second - 60*minutes
}

// Weekday counts from Sunday. Day 0 is a Monday.
func Weekday(day uint) uint { return uint(uint32(day+1) % 7) }

// The calendar repeats every 400 years, weekdays and all.
const (
	CycleMonths = 400 * 12
	CycleDays   = 146097

	AverageMonth = CycleDays * SecondsPerDay / CycleMonths // in seconds
)

// A Month is what the searches need to know of one.
type Month struct {
	First   uint32 // its first day
	Length  uint8
	Weekday uint8 // of its first day
	OfYear  uint8 // 0 for January
}

// months holds the first cycle, and enough of the second that a search which
// starts in the first never has to wrap round.
var months = func() (months [CycleMonths + longestWait + 12]Month) {
	var first uint32
	for m := range months {
		length := [...]uint8{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}[m%12]
		if year := m/12 + 1; m%12 == 1 && year%4 == 0 && (year%100 != 0 || year%400 == 0) {
			length++
		}
		months[m] = Month{first, length, uint8(Weekday(uint(first))), uint8(m % 12)}
		first += uint32(length)
	}
	return months
}()

// MonthAt returns the month with that number.
func MonthAt(month uint32) Month {
	m := months[month%CycleMonths]
	m.First += month / CycleMonths * CycleDays
	return m
}

// MonthOf returns the number of the month that holds a day.
func MonthOf(day uint) uint32 {
	return uint32(day/CycleDays*CycleMonths + monthInTable(day%CycleDays))
}

// monthInTable is MonthOf for a day that the table holds.
func monthInTable(day uint) uint {
	// No month starts a week away from where months of average length would have
	// it. So a guess for a week later is right, or one too high. The top bit of
	// the difference says which, with no branch to mispredict.
	guess := uint(uint64(day+7) * CycleMonths / CycleDays)
	return guess - uint((uint32(day)-months[guess].First)>>31)
}
