package cron_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/intervalok/intervalok/cron"
)

func TestDescribe(t *testing.T) {
	for _, tt := range [][2]string{
		{"TZ=Europe/Berlin 30 2 * * 1-5", "At 02:30 on Monday through Friday (Europe/Berlin)"},
		{"* * * * *", "Every minute"},
		{"* * * * * *", "Every second"},
		{"*/5 * * * *", "Every 5 minutes"},
		{"*/7 * * * *", "Every 7 minutes from minute 0 through 56 of every hour"},
		{"@hourly", "Every hour"},
		{"15 * * * *", "At 15 minutes past every hour"},
		{"5,35 * * * *", "At minutes 5 and 35 of every hour"},
		{"0 */2 * * *", "Every 2 hours"},
		{"0 */5 * * *", "Every 5 hours from 00:00 through 20:00"},
		{"30 9-17 * * *", "Every hour from 09:30 through 17:30"},
		{"0 22-5 * * *", "Every hour from 22:00 through 05:00"},
		{"0 9,17 * * *", "At 09:00 and 17:00 every day"},
		{"*/15 9-17 * * MON-FRI", "Every 15 minutes from 09:00 through 17:45 on Monday through Friday"},
		{"*/10 22-1 * * *", "Every 10 minutes from 22:00 through 01:50"},
		{"*/10 */6 * * *", "Every 10 minutes in the hours starting at 00:00, 06:00, 12:00 and 18:00"},
		{"15 30 2 * * *", "At 02:30:15 every day"},
		{"30 * * * * *", "At second 30 of every minute"},
		{"*/10 5 * * * *", "Every 10 seconds of minute 5 of every hour"},
		{"0 0 * * 6,0", "At 00:00 on Saturday and Sunday"},
		{"0 0 * * FRI-MON", "At 00:00 on Friday through Monday"},
		{"@yearly", "At 00:00 on the 1st of January"},
		{"0 0 * NOV-FEB *", "At 00:00 every day in November through February"},
		{"0 0 1,11,22-24 * *", "At 00:00 on the 1st, 11th and 22nd through 24th of the month"},
		{"0 0 */2 * *", "At 00:00 on every 2nd day from the 1st through the 31st of the month"},
		{"0 0 13 * 5", "At 00:00 on the 13th of the month or on Friday"},
		{"0 0 13 3 5", "At 00:00 on the 13th of the month or on Friday, in March"},
		{"0 0 13 * +5", "At 00:00 on the 13th of the month, if that is a Friday"},
		{"0 0 */15 * 5", "At 00:00 on the 1st, 16th and 31st of the month, if that is a Friday"},
		{"DIALECT=kubernetes 0 0 */15 * 5", "At 00:00 on the 1st, 16th and 31st of the month or on Friday"},
		{"0 0 1-31 * 5", "At 00:00 every day"},
		{"0 0 L-3,L * *", "At 00:00 on the last day and the 3rd day before the last of the month"},
		{"0 0 15W,LW * *", "At 00:00 on the weekday nearest the 15th and the last weekday of the month"},
		{"0 0 * * MON#1,5L", "At 00:00 on the first Monday and the last Friday of the month"},
		{"DIALECT=quartz 0 0 12 ? * 2 2026-2028", "At 12:00 on Monday in 2026 through 2028"},
		{"DIALECT=eventbridge rate(1 hour)", "Every hour"},
		{"DIALECT=eventbridge rate(7 days)", "Every 7 days"},
		{"@every 36h", "Every 36 hours"},
		{"DIALECT=eventbridge at(2027-03-01T09:00:00)", "At 09:00 on the 1st of March 2027"},
		{"0 0 * * 0,1,3,5", "At 00:00 on Monday, Wednesday, Friday and Sunday"},
		{"3-59/5 * * * *", "Every 5 minutes, starting at 3 minutes past the hour"},
		{"3-59/5 * * * 1", "Every 5 minutes, starting at 3 minutes past the hour, on Monday"},
		{"* 0 1 * * ?", "Every second from 01:00:00 through 01:00:59"},
		{"15,45 9-17 * * *", "Every 30 minutes from 09:15 through 17:45"},
		{"5-15 * * * *", "At minutes 5 through 15 of every hour"},
		{"0 0-11,18 * * *", "Every hour from 00:00 through 11:00 and at 18:00"},
		{"* 0-4,22-23 * * 1-5", "Every minute from 00:00 through 04:59 and from 22:00 through 23:59 on Monday through Friday"},
		{"0 22-5 * 6 *", "Every hour from 00:00 through 05:00 and from 22:00 through 23:00 in June"},
		{"0 0 0 1 11-2 * 2027", "At 00:00 on the 1st of January, February, November and December in 2027"},
		{"0 0 1 1-3 *", "At 00:00 on the 1st of the month in January through March"},
		{"DIALECT=spring 0 0 9 1-7 * MON", "At 09:00 on the first Monday of the month"},
		{"DIALECT=jenkins 0 6 8-14,22-28 * 6", "At 06:00 on the second Saturday and the fourth Saturday of the month"},
		{"@every 90m", "Every 1 hour and 30 minutes"},
		{"ANCHOR=2026-01-01T00:10:00Z @every 500ms", "Every 500 milliseconds, counted from 2026-01-01 00:10:00 UTC"},
	} {
		if got := cron.MustParse(tt[0]).Describe(); got != tt[1] {
			t.Errorf("%s:\n got %q\nwant %q", tt[0], got, tt[1])
		}
	}
}

func TestSchedulesThatDifferAreDescribedDifferently(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 9))
	sixty := "0|0|*|30|*/15|*/30|*/7|3-59/5|5/30|0-30|0-30/5|0,30|0,1|58-1|1-59|0,20,40|10-50/10|0-58/2|1/2|5,10,20"
	choices := []string{
		sixty, sixty, "*|*|0|9|*/2|1/2|*/5|*/6|9-17|9,17|9,10|22-2|22-4,12|0-22|1-23|0,1,23|0-11,18|1,3,5,7,11|9-17/2",
		"*|*|*|?|1|1-7|1-8|8-14|*/2|2/2|1,15|30|31|29-2|L|L-1|L-2|LW|L-1W|1W|31W|31W,L|1,L|1-31",
		"*|*|*|1|2|1-3|1,3|11-2|12,1|*/3|2/3", "*|*|*|?|0|1|1-5|6,0|5-1|*/2|1#1|1#2|1L|1,5L|1#1,5|1#1,5#1|0-6|+1|+1,5", "|||||2027|2027-2029|2027,2029|2026/2",
	}
	// A schedule is some times on some days, so a day's times and the days say all about it.
	fingerprint := func(s *cron.Schedule) (sum [2]int64) {
		start := at("2026-01-01T00:00:00Z")
		day := s.Next(start.Add(-1)).Truncate(24 * time.Hour)
		for t := s.Next(day.Add(-1)); t.Sub(day) < 24*time.Hour && !t.IsZero(); t = s.Next(t) {
			sum[0] = 31*sum[0] + t.Unix()
		}
		for ; !day.IsZero() && day.Year() < 2038; day = s.Next(day.Add(24*time.Hour - 1)).Truncate(24 * time.Hour) {
			sum[1] = 31*sum[1] + day.Unix()
		}
		return sum
	}
	described, compared := map[string]*cron.Schedule{}, map[string]bool{}
	for i := range 20_000 {
		fields := []string{"0", "0", "9", "*", "*", "*", ""}
		for at := 3 * (i % 2); at < 3+4*(i%2); at++ { // by turns, the times and the days
			options := strings.Split(choices[at], "|")
			fields[at] = options[rng.IntN(len(options))]
		}
		s, err := cron.Parse(strings.Join(fields, " "), cron.WithDialect([]cron.Dialect{cron.Standard, cron.Quartz, cron.Spring}[rng.IntN(3)]))
		if err != nil {
			continue
		}
		other, ok := described[s.Describe()]
		described[s.Describe()] = s
		if ok && other.String() != s.String() && !compared[s.String()] {
			compared[s.String()] = true
			if fingerprint(s) != fingerprint(other) {
				t.Fatalf("%v and %v are both %q", s, other, s.Describe())
			}
		}
	}
	if len(described) < 5000 || len(compared) < 1000 {
		t.Errorf("only %d descriptions, and %d pairs", len(described), len(compared))
	}
}
