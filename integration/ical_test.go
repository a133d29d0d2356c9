package integration

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	ics "github.com/arran4/golang-ical"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/rrule"
	"github.com/intervalok/intervalok/schedule"
)

func ruleOf(event *ics.VEvent) (_ *rrule.Rule, err error) {
	var text strings.Builder
	for _, p := range event.Properties {
		if slices.Contains([]string{"DTSTART", "RRULE", "RDATE", "EXDATE"}, p.IANAToken) {
			err = errors.Join(err, p.SerializeTo(&text, &ics.SerializationConfiguration{MaxLength: 75, NewLine: "\r\n"}))
		}
	}
	rule, parseErr := rrule.Parse(text.String())
	return rule, errors.Join(err, parseErr)
}

func TestAnEventFromACalendarFile(t *testing.T) {
	file := must(os.Open("testdata/review.ics"))
	defer file.Close()
	rule := must(ruleOf(must(ics.ParseCalendar(file)).Events()[0]))
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(time.Date(2026, 3, 1, 0, 0, 0, 0, berlin)))
		var runs []string
		err := schedule.Plan{Series: rule}.Run(t.Context(), func(context.Context, time.Time) error {
			runs = append(runs, time.Now().In(berlin).Format("Jan 2 15:04 MST"))
			return nil
		})
		if got := strings.Join(runs, ", "); !errors.Is(err, intervalok.ErrNoNext) || got != "Mar 2 09:00 CET, Mar 30 09:00 CEST, Apr 1 14:00 CEST, Apr 13 09:00 CEST" {
			t.Errorf("ran at %s; %v", got, err)
		}
	})
}
