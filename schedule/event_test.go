package schedule_test

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/retry"
	"github.com/intervalok/intervalok/schedule"
)

func TestEventInALog(t *testing.T) {
	for want, e := range map[string]schedule.Event{
		`{"kind":"missed","slot":"2026-01-01T00:00:00Z","missed":3}`: {Kind: schedule.Missed, Slot: t0, Missed: 3},
		`{"kind":"retrying","slot":"2026-01-01T00:00:00Z","attempt":2,"retry_at":"2026-01-01T01:00:00Z","error":"boom"}`: {
			Kind: schedule.Retrying, Slot: t0, Attempt: 2, RetryAt: t0.Add(hour), Err: errBoom,
		},
	} {
		var line strings.Builder
		slog.New(slog.NewJSONHandler(&line, nil)).Info("", "event", e)
		if !strings.Contains(line.String(), `"event":`+want) {
			t.Error(line.String())
		}
	}
}

func TestEnumsHaveNames(t *testing.T) {
	got := fmt.Sprint(schedule.GaveUp, schedule.EventKind(0), schedule.CatchUpNone, schedule.CatchUp(7), retry.PolicyAll, retry.Policy(7),
		cron.GapRunAtEnd, cron.Gap(0), cron.FoldBoth, cron.Fold(7))
	if got != "gave up EventKind(0) none CatchUp(7) all Policy(7) end default both Fold(7)" {
		t.Error(got)
	}
}

func TestAPlanSaysWhatToStoreInstead(t *testing.T) {
	plan := schedule.Plan{Series: hourly}
	for _, v := range []json.Marshaler{plan, &plan} {
		if _, err := json.Marshal(v); !strings.Contains(fmt.Sprint(err), "store a spec.Spec") {
			t.Errorf("%T: got %v", v, err)
		}
	}
}
