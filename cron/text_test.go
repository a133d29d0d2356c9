package cron_test

import (
	"encoding/json"
	"errors"
	"flag"
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/intervalok/intervalok/cron"
)

// roundTrip checks that a schedule's text reads back as the same schedule.
func roundTrip(t *testing.T, s *cron.Schedule) string {
	t.Helper()
	text, err := s.MarshalText()
	if err != nil {
		t.Fatal(err)
	}
	var back cron.Schedule
	if err := back.UnmarshalText(text); err != nil {
		t.Fatal(err)
	}
	if back.String() != string(text) {
		t.Fatalf("%q came back as %q", text, &back)
	}
	sameInstants(t, &back, s)
	return string(text)
}

func TestText(t *testing.T) {
	berlin := cron.WithLocation(slimZone("Europe/Berlin"))
	for want, s := range map[string]*cron.Schedule{
		"30 2 * * mon-fri":                 cron.MustParse(" 30\t2 * * mon-fri\n", cron.WithHashKey("unused"), cron.WithGap(cron.GapRunAtEnd)),
		"CRON_TZ=Europe/Berlin 30 2 * * *": cron.MustParse("30 2 * * *", berlin),
		"GAP=skip FOLD=second CRON_TZ=Europe/Berlin 30 2 * * *": cron.MustParse("30 2 * * *", berlin,
			cron.WithGap(cron.GapSkip), cron.WithFold(cron.FoldSecond)),
		"DIALECT=quartz 0 30 1 ? * 1":            cron.MustParse("0 30 1 ? * 1", cron.WithDialect(cron.Quartz)),
		"DIALECT=kubernetes CRON_TZ=UTC @hourly": cron.MustParse("TZ= @hourly", cron.WithDialect(cron.Kubernetes)),
		"HASH=2c26b46b68ffc68f H H * * *":        cron.MustParse("H H * * *", cron.WithHashKey("foo")),
		"ANCHOR=2026-01-01T00:00:00.5Z @every 7m": cron.MustParse("@every 7m",
			cron.WithAnchor(at("2026-01-01T01:00:00.5+01:00"))),
		"CRON_TZ=-03:30:15 @daily": cron.MustParse("@daily", cron.WithLocation(time.FixedZone("", -12615))),
		"CRON_TZ=+01:00 @daily":    cron.MustParse("@daily", cron.WithLocation(time.FixedZone("Europe/Berlin", 3600))),
		"CRON_TZ=+09:00 @daily":    cron.MustParse("@daily", cron.WithLocation(time.FixedZone("Asia/Tokyo", 9*3600))),
		"@never":                   {},
	} {
		if got := roundTrip(t, s); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestZoneThatCannotBeLoadedAgain(t *testing.T) {
	for _, name := range []string{"Office", "Europe/Berlin"} {
		loc := must(time.LoadLocationFromTZData(name, must(fs.ReadFile(goZones(), "America/New_York"))))
		if text, err := cron.MustParse("@daily", cron.WithLocation(loc)).MarshalText(); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("got %q, %v", text, err)
		}
	}
}

func TestJSONAndFlags(t *testing.T) {
	var config struct {
		When    cron.Schedule
		Dialect cron.Dialect
	}
	const text = `{"When":"CRON_TZ=Asia/Tokyo @daily","Dialect":"quartz"}`
	if err := json.Unmarshal([]byte(text), &config); err != nil || string(must(json.Marshal(config))) != text {
		t.Fatalf("got %+v, %v", config, err)
	}
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.TextVar(&config.When, "when", cron.Schedule{}, "")
	if err := flags.Parse([]string{"-when", "@weekly"}); err != nil || config.When.String() != "@weekly" {
		t.Fatalf("got %v, %v", &config.When, err)
	}
	if err := config.When.UnmarshalText(nil); err == nil || config.When.String() != "@weekly" {
		t.Errorf("empty text gave %v, %v", &config.When, err)
	}
}

func TestGoldenText(t *testing.T) {
	for _, line := range lines("text.golden.tsv")[1:] {
		col := strings.Split(line, "\t")
		var s cron.Schedule
		if err := s.UnmarshalText([]byte(col[0])); err != nil || s.String() != col[0] || show(s.Next(at(col[1]))) != col[2] {
			t.Errorf("%s: got %q, next %s, %v", line, &s, show(s.Next(at(col[1]))), err)
		}
	}
}

func TestGoldenHash(t *testing.T) {
	for _, line := range lines("hash.golden.tsv")[1:] {
		col := strings.Split(line, "\t")
		sameInstants(t, cron.MustParse("TZ=UTC "+col[1], cron.WithHashKey(col[0])), cron.MustParse("TZ=UTC "+col[2]))
	}
}

func fuzzDialect(f *testing.F, d cron.Dialect) {
	for _, expr := range []string{
		"*/5 9-17 1,15 JAN-MAR mon", "H(0-7)/2 H L-3W * +5#2", "TZ=Europe/Berlin 0 30 2 ? * 6L 2026-2030", "@every 1h", "TZ=",
		"TZ=UTC\n# note\nH/5 H(0-2) * * 1-7", "at(2027-03-01T09:00:00)", "0 0/0 /2 31W * SUN-SUN", "cron(0 12 LW * ? *)", "rate(5 minutes)", "DIALECT=quartz GAP=end FOLD=both ANCHOR=2026-01-01T00:00:00Z HASH=1 CRON_TZ=+01:00 0 0 0 * * ?",
	} {
		f.Add(expr)
	}
	f.Fuzz(func(t *testing.T, expr string) {
		s, err := cron.Parse(expr, cron.WithDialect(d), cron.WithHashKey("key"))
		if err != nil {
			if e, ok := errors.AsType[*cron.ParseError](err); !ok || e.Offset < 0 || e.Offset > len(expr) || e.Error() == "" {
				t.Fatalf("got %#v", err)
			}
			if d == cron.Kubernetes && len(expr) <= 4096 && robfigParse(expr) != nil {
				t.Fatalf("robfig accepts it, but: %v", err)
			}
			return
		}
		roundTrip(t, s)
		for _, w := range append(s.Warnings(), s.Notes()...) {
			if w.Offset > len(expr) {
				t.Fatalf("got %#v", w)
			}
		}
		ref := at("2026-06-01T00:00:00Z")
		if next := s.Next(ref); s.Describe() == "" || !next.IsZero() && (!s.Prev(next.Add(1)).Equal(next) || s.Count(ref, next) != 1) {
			t.Fatalf("Next, Prev and Count disagree about %v", next)
		}
	})
}

func FuzzStandard(f *testing.F)    { fuzzDialect(f, cron.Standard) }
func FuzzKubernetes(f *testing.F)  { fuzzDialect(f, cron.Kubernetes) }
func FuzzQuartz(f *testing.F)      { fuzzDialect(f, cron.Quartz) }
func FuzzEventBridge(f *testing.F) { fuzzDialect(f, cron.EventBridge) }
func FuzzSpring(f *testing.F)      { fuzzDialect(f, cron.Spring) }
func FuzzCrontab(f *testing.F)     { fuzzDialect(f, cron.Crontab) }
func FuzzJenkins(f *testing.F)     { fuzzDialect(f, cron.Jenkins) }
