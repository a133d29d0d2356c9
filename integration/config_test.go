package integration

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"go.yaml.in/yaml/v3"
	"k8s.io/utils/clock"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/retry"
	"github.com/intervalok/intervalok/rrule"
	"github.com/intervalok/intervalok/schedule"
)

var _ retry.Clock = clock.RealClock{} // Kubernetes' clock fits as it is

func TestClockworkWithRetry(t *testing.T) {
	ctx, calls := t.Context(), 0
	work := func(context.Context) (bool, error) { calls++; return calls == 2, nil }

	fake := clockwork.NewFakeClock()
	result := retry.WaitAsync(ctx, work, retry.WithClock(fake), retry.WithFunc(backoff.Constant(time.Hour)))
	err := fake.BlockUntilContext(ctx, 1) // until the loop waits
	fake.Advance(time.Hour)

	if err := errors.Join(err, <-result); err != nil || calls != 2 {
		t.Errorf("%d calls, %v", calls, err)
	}
}

func TestClockworkWithSchedule(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	fake, result := clockwork.NewFakeClockAt(time.Date(2026, 3, 28, 12, 0, 0, 0, berlin)), make(chan error)
	var ran time.Time
	go func() {
		job := func(_ context.Context, slot time.Time) error { ran = slot; cancel(); return nil }
		result <- schedule.Plan{Series: cron.MustParse("30 2 * * *")}.Run(ctx, job, schedule.WithClock(fake))
	}()
	check(t, fake.BlockUntilContext(ctx, 1))
	fake.Advance(15 * time.Hour)
	if err := <-result; !errors.Is(err, context.Canceled) || ran.Format(time.RFC3339) != "2026-03-29T03:00:00+02:00" {
		t.Errorf("ran for %v; %v", ran, err)
	}
}

func TestYAML(t *testing.T) {
	data := []byte(`when: CRON_TZ=Europe/Berlin 30 2 * * *
backoff: equal base=1s cap=10m multiplier=2
calls: {max_attempts: 3, initial_delay: 50ms, policy: all}
`)
	var config struct {
		When    cron.Schedule  `yaml:"when"`
		Backoff backoff.Policy `yaml:"backoff"`
		Calls   retry.Config   `yaml:"calls"`
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true) // or else a misspelt key is passed over
	err := decoder.Decode(&config)
	plan := schedule.Plan{Series: &config.When, Retry: config.Backoff}

	check(t, err)
	step := must(plan.Step(schedule.State{}, time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)))
	if _, hi := plan.Retry.Range(2); step.Wait != 90*time.Minute || hi != 2*time.Second ||
		config.Calls.MaxAttempts != 3 || config.Calls.InitialDelay != 50*time.Millisecond || config.Calls.Policy != retry.PolicyAll {
		t.Errorf("got %+v", config)
	}
	written := must(yaml.Marshal(config))
	if before, _, _ := strings.Cut(string(data), "calls"); !strings.HasPrefix(string(written), before) {
		t.Errorf("wrote:\n%s", written)
	}
	check(t, yaml.Unmarshal(written, &config))
	if err := yaml.Unmarshal([]byte("when: 61 * * * *"), &config); err == nil || !strings.Contains(err.Error(), "0 to 59") {
		t.Errorf("got %v", err)
	}
}

func TestYAMLIsNeverMisread(t *testing.T) {
	for text, want := range map[string]string{
		"backoff: {base: 10s, cap: 1h}":                    `"base=10s cap=1h"`,
		"backoff: {strategy: equal, steps: [1m, 5m]}":      `"steps=1m,5m strategy=equal"`,
		"backoff: [1m, 5m]":                                `"1m,5m"`,
		"backoff: {delay: {first: 1s}}":                    `"full base=500ms cap=1m"`,
		"backoff: 5":                                       "must be a duration",
		`when: {cron: "0 9 * * *"}`:                        `"0 9 * * *"`,
		`when: {cron: "0 9 * * *", tz: Europe/Paris}`:      `"CRON_TZ=Europe/Paris 0 9 * * *"`,
		`when: ["0 9 * * *"]`:                              `"0 9 * * *"`,
		"when: {}":                                         "cron: a schedule must be text",
		"rule: {freq: weekly, byday: [MO, TU]}":            `"BYDAY=MO,TU;FREQ=WEEKLY"`,
		"rule: ['DTSTART:20270101T090000Z', 'FREQ=DAILY']": `"DTSTART:20270101T090000Z FREQ=DAILY"`,
		"backoff: {}\nwhen:\nrule: FREQ=DAILY":             "<nil>",
	} {
		var config struct {
			When    *cron.Schedule
			Rule    rrule.Rule
			Backoff backoff.Policy
		}
		if err := yaml.Unmarshal([]byte(text), &config); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
