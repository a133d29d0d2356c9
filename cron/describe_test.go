package cron_test

import (
	"testing"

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
		{"0 0 13 * +5", "At 00:00 on the 13th of the month, if that is Friday"},
		{"0 0 */15 * 5", "At 00:00 on the 1st, 16th and 31st of the month, if that is Friday"},
		{"DIALECT=kubernetes 0 0 */15 * 5", "At 00:00 on the 1st, 16th and 31st of the month or on Friday"},
		{"0 0 1-31 * 5", "At 00:00 every day"},
		{"0 0 L-3,L * *", "At 00:00 on the last day and 3 days before the last day of the month"},
		{"0 0 15W,LW * *", "At 00:00 on the weekday nearest the 15th and the last weekday of the month"},
		{"0 0 * * MON#1,5L", "At 00:00 on the first Monday and the last Friday of the month"},
		{"DIALECT=quartz 0 0 12 ? * 2 2026-2028", "At 12:00 on Monday in 2026 through 2028"},
		{"DIALECT=eventbridge rate(1 hour)", "Every hour"},
		{"@every 90m", "Every 1 hour and 30 minutes"},
		{"ANCHOR=2026-01-01T00:10:00Z @every 500ms", "Every 500 milliseconds, counted from 2026-01-01 00:10:00 UTC"},
	} {
		if got := cron.MustParse(tt[0]).Describe(); got != tt[1] {
			t.Errorf("%s:\n got %q\nwant %q", tt[0], got, tt[1])
		}
	}
}
