package integration

import (
	"database/sql"
	"database/sql/driver"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/rrule"
	"github.com/intervalok/intervalok/schedule"
	"github.com/intervalok/intervalok/spec"
)

type stored interface {
	sql.Scanner
	driver.Valuer
}

// roundTrip stores a value in a column of each type, and reads it back. Then it reads
// a bad value and a NULL over it.
func roundTrip[T any, P interface {
	*T
	stored
}](t *testing.T, db *sql.DB, value P, columnTypes ...string) {
	t.Helper()
	for _, columnType := range columnTypes {
		table := "kept_" + columnType // pgx remembers a statement's types by its text
		must(db.Exec("CREATE TEMPORARY TABLE " + table + " (v " + columnType + ")"))
		must(db.Exec("INSERT INTO "+table+" VALUES ($1)", value))
		back := P(new(T))
		same := func(want P) bool { return fmt.Sprint(back.Value()) == fmt.Sprint(want.Value()) }
		if err := db.QueryRow("SELECT v FROM " + table).Scan(back); err != nil || !same(value) {
			t.Errorf("%T in %s: %v, %v", value, columnType, back, err)
		}
		if err := db.QueryRow("SELECT '{nonsense'").Scan(back); err == nil || !same(value) {
			t.Errorf("%T from nonsense: %v, %v", value, back, err)
		}
		if err := db.QueryRow("SELECT NULL").Scan(back); err != nil || !same(new(T)) {
			t.Errorf("%T from NULL: %v, %v", value, back, err)
		}
		must(db.Exec("DROP TABLE " + table))
	}
}

func TestStoredInADatabase(t *testing.T) {
	for _, tt := range []struct {
		driver, source string
		text, json     []string
	}{
		{"sqlite", filepath.Join(t.TempDir(), "test.db"), []string{"TEXT", "BLOB"}, []string{"TEXT"}},
		{"pgx", os.Getenv("INTERVALOK_TEST_POSTGRES"), []string{"text", "varchar"}, []string{"text", "json", "jsonb"}},
	} {
		t.Run(tt.driver, func(t *testing.T) {
			if tt.source == "" {
				t.Skip("run under .ci/with-postgres")
			}
			db := must(sql.Open(tt.driver, tt.source))
			defer db.Close()
			db.SetMaxOpenConns(1) // a temporary table belongs to its connection
			at := time.Date(2027, 1, 1, 9, 0, 0, 123456789, berlin)
			policy, retry := must(backoff.ParsePolicy("1h,1d,3d")), backoff.State{Attempt: 2, Interval: time.Hour, FailedAt: at}
			roundTrip(t, db, cron.MustParse("TZ=Europe/Berlin H 2 * * *", cron.WithHashKey("job")), tt.text...)
			roundTrip(t, db, rrule.MustParse("DTSTART;TZID=Europe/Berlin:20270131T090000\nRRULE:FREQ=MONTHLY;SKIP=BACKWARD"), tt.text...)
			roundTrip(t, db, &policy, tt.text...)
			roundTrip(t, db, &retry, tt.json...)
			roundTrip(t, db, &schedule.State{Slot: at, Retry: retry, Succeeded: at, GaveUp: 1}, tt.json...)
			roundTrip(t, db, &spec.Spec{Description: `a "b" \ é`, At: []string{"0 9 1 * *"}, Except: []spec.Window{{Dates: []string{}}}, Roll: "forward", Nth: 3}, tt.json...)
		})
	}
}
