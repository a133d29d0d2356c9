package cron

// Civil time is what a wall clock shows, with no zone. It is held as the Unix
// time of the same reading in UTC. Days and months are numbered on from
// 0001-01-01, starting at 0.
const (
	secondsPerDay = 86400
	lastYear      = 9999
	lastMonth     = 12*lastYear - 1
	lastDay       = 3652058      // 9999-12-31
	firstSecond   = -62135596800 // 0001-01-01 00:00:00
	lastSecond    = firstSecond + (lastDay+1)*secondsPerDay - 1

	// forever is past every time that matters, yet safe to add to. Searches
	// answer forever or -forever for "none".
	forever = 1 << 40
)

// splitDay returns the day of a civil time in range, and the second of that day.
func splitDay(civil int64) (day, second uint) {
	s := uint64(civil - firstSecond)
	return uint(s / secondsPerDay), uint(s % secondsPerDay)
}

func joinDay(day, second uint) int64 {
	return firstSecond + int64(day)*secondsPerDay + int64(second)
}

// weekdayOf counts from Sunday. Day 0 is a Monday.
func weekdayOf(day uint) uint { return uint(uint32(day+1) % 7) }

// The calendar repeats every 400 years.
const (
	cycleMonths = 400 * 12
	cycleDays   = 146097
)

// monthStarts holds the first day of each month of a cycle, and of the next cycle.
var monthStarts = func() (starts [cycleMonths + 1]uint32) {
	for m := range cycleMonths {
		length := [...]uint32{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}[m%12]
		if year := m/12 + 1; m%12 == 1 && year%4 == 0 && (year%100 != 0 || year%400 == 0) {
			length++
		}
		starts[m+1] = starts[m] + length
	}
	return starts
}()

// monthSpan returns the first day of a month, and its length.
func monthSpan(month uint32) (first, length uint) {
	m := month % cycleMonths
	return uint(month/cycleMonths*cycleDays + monthStarts[m]), uint(monthStarts[m+1] - monthStarts[m])
}

// monthNear returns the month that holds a day or, if the day is within two
// weeks of its edge, perhaps the month on that side of it. No month starts a
// week away from where months of average length would have it.
func monthNear(day uint, side int64) uint32 {
	return uint32(uint64(max(int64(day)+7*side, 0)) * cycleMonths / cycleDays)
}
