// Monitor says, from each job's schedule and last success, how overdue it is
// and how many runs it has missed.
package main

import (
	"fmt"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/cron"
)

func main() {
	now := time.Date(2026, 11, 2, 9, 10, 0, 0, time.UTC)
	report("backup", "CRON_TZ=Europe/Berlin 30 2 * * *", now.Add(-7*time.Hour), now)
	report("invoices", "CRON_TZ=America/New_York 0 9 * * MON-FRI", now.AddDate(0, 0, -6), now)
	report("heartbeat", "* * * * *", now.AddDate(-1, 0, 0), now)
}

func report(name, expr string, lastSuccess, now time.Time) {
	s := cron.MustParse(expr)
	missed := intervalok.Count(s, lastSuccess, now)
	if missed == 0 {
		fmt.Printf("%-10s on time, next in %v\n", name, s.UntilNext(now))
		return
	}
	fmt.Printf("%-10s overdue by %v, %d missed\n", name, now.Sub(s.Next(lastSuccess)), missed)
}
