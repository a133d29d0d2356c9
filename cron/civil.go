package cron

// Civil time is what a wall clock shows, with no zone. It is held as the Unix
// time of the same reading in UTC. Days are numbered from 0001-01-01, and
// months and days of the month from 0.
const (
	secondsPerDay = 86400
	lastYear      = 9999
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
func weekdayOf(day uint) uint { return (day + 1) % 7 }

// monthOf returns the year and month that hold a day.
func monthOf(day uint) (year, month uint) {
	// Years that start in March have the leap day last. In quarter days, a
	// century is then 146097 long and a year 1461, and five months are 153 days.
	quarters := 4*(day+306) + 3
	century := quarters / 146097
	quarters = quarters%146097 | 3
	month = (5*(quarters%1461/4)+2)/153 + 2
	return 100*century + quarters/1461 + month/12, month % 12
}

// daysBefore holds the days before each month, in a common and a leap year.
var daysBefore = [2][13]uint16{
	{0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365},
	{0, 31, 60, 91, 121, 152, 182, 213, 244, 274, 305, 335, 366},
}

// monthSpan returns the first day of a month, and its length.
func monthSpan(year, month uint) (first, length uint) {
	start := daysInYears(year - 1)
	before := &daysBefore[(daysInYears(year)-start-365)&1]
	return start + uint(before[month]), uint(before[month+1] - before[month])
}

func daysInYears(n uint) uint { return 365*n + n/4 - n/100 + n/400 }
