package clockchange_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/intervalok/intervalok/cmd/intervalok/internal/clockchange"
	"github.com/intervalok/intervalok/spec"
)

// In Berlin, 02:00 to 03:00 is skipped on 29 March 2026 and comes twice on 25 October.
func TestAYearInBerlin(t *testing.T) {
	const march, october = ", as the clocks go forward on 29 March;", ", as the clocks go back on 25 October;"
	for fields, want := range map[string]string{
		`"at":["15,45 2 * * *"]`:                                    "moved 2026-03-29 02:15 and 02:45 to 03:00 CEST" + march,
		`"at":["GAP=skip FOLD=both 30 2 * * *"]`:                    "skipped! 2026-03-29 02:30" + march + "doubled! 2026-10-25 02:30" + october,
		`"at":["FOLD=second 30 * * 10 *"]`:                          "skipped 2026-10-25 02:30" + october,
		`"at":["FREQ=HOURLY;BYMINUTE=0,30"]`:                        "moved 2026-03-29 02:00 and 02:30 to 03:00 through 03:30 CEST" + march + "skipped 2026-10-25 02:00 and 02:30" + october,
		`"at":["FREQ=HOURLY;BYMONTH=10 EXDATE:20261025"]`:           "",
		`"at":["FREQ=DAILY;BYHOUR=2 EXRULE:FREQ=HOURLY;BYMONTH=3"]`: "",
		`"at":["30 2 24 3 *"],"offset":"5d"`:                        "moved 2026-03-29 02:30 to 03:30 CEST" + march,
		`"at":["FOLD=both 30 2 25 10 *"],"offset":"1d"`:             "", // both passes land on one time
		`"at":["30 2 27 3 *"],"roll":"forward","nth":3`:             "moved 2026-03-29 02:30 to 03:30 CEST" + march,
		`"at":["@every 1h"]`:                                        "",
	} {
		var s spec.Schedule
		if err := json.Unmarshal([]byte(`{"zone":"Europe/Berlin",`+fields+"}"), &s); err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		for _, day := range clockchange.Year(&s, time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)) {
			fmt.Fprintf(&got, "%s%s %v;", day.Effect(), map[bool]string{true: "!"}[day.Harmful()], day)
		}
		if got.String() != want {
			t.Errorf("%s:\n got %s\nwant %s", fields, &got, want)
		}
	}
}
