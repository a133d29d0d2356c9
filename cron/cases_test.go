package cron_test

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/cron"
)

var allDialects = []cron.Dialect{cron.Standard, cron.Kubernetes, cron.Quartz, cron.EventBridge, cron.Spring, cron.Jenkins}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func at(text string) time.Time { return must(time.Parse(time.RFC3339Nano, text)) }

func systemZone(name string) *time.Location { return must(time.LoadLocation(name)) }

// goZones is Go's own copy of the tz database. Its files are slim: their
// tables stop at the last change of rule, where most systems' run to 2037.
var goZones = sync.OnceValue(func() *zip.ReadCloser {
	root := strings.TrimSpace(string(must(exec.Command("go", "env", "GOROOT").Output())))
	return must(zip.OpenReader(filepath.Join(root, "lib", "time", "zoneinfo.zip")))
})

func slimZone(name string) *time.Location {
	return must(time.LoadLocationFromTZData(name, must(fs.ReadFile(goZones(), name))))
}

func withBothZoneSources(t *testing.T, test func(t *testing.T, load func(string) *time.Location)) {
	t.Run("system", func(t *testing.T) { t.Parallel(); test(t, systemZone) })
	t.Run("slim", func(t *testing.T) { t.Parallel(); test(t, slimZone) })
}

func lines(name string) []string {
	return strings.Split(strings.TrimSpace(string(must(os.ReadFile(filepath.Join("testdata", name))))), "\n")
}

func show(t time.Time) string {
	if t.IsZero() {
		return "none"
	}
	return t.Format(time.RFC3339Nano)
}

func TestCases(t *testing.T) {
	withBothZoneSources(t, func(t *testing.T, load func(string) *time.Location) {
		for _, line := range append(lines("occurrences.tsv")[1:], lines("traps.tsv")[1:]...) {
			col := strings.Split(line, "\t")
			var d cron.Dialect
			if err := d.UnmarshalText([]byte(col[0])); err != nil {
				t.Fatal(err)
			}
			loc := load(col[2])
			s, err := cron.Parse(col[1], cron.WithDialect(d), cron.WithLocation(loc))
			if err != nil {
				t.Errorf("%s: %v", line, err)
				continue
			}
			ref := at(col[3]).In(loc)
			next, _ := intervalok.Next(s, ref)
			prev, _ := intervalok.Prev(s, ref)
			if show(s.Next(ref)) != col[4] || show(next) != col[4] || show(s.Prev(ref)) != col[5] || show(prev) != col[5] {
				t.Errorf("%s\n\tgot next %s (series %s), prev %s (series %s)", line, show(s.Next(ref)), show(next), show(s.Prev(ref)), show(prev))
			}
		}
	})
}

// sameInstants compares two schedules around a year's transitions.
func sameInstants(t *testing.T, got, want *cron.Schedule) {
	t.Helper()
	loc := systemZone("America/New_York")
	for _, start := range []string{"2026-01-01T00:00:00Z", "2026-03-08T06:00:00Z", "2026-03-29T00:00:00Z", "2026-10-24T23:30:00Z", "2026-11-01T04:30:00Z"} {
		ref := at(start).In(loc)
		if g, w := got.Prev(ref), want.Prev(ref); !g.Equal(w) {
			t.Fatalf("before %v, %q gives %v but %q gives %v", ref, got, g, want, w)
		}
		for range 8 {
			g, w := got.Next(ref), want.Next(ref)
			if !g.Equal(w) {
				t.Fatalf("after %v, %q gives %v but %q gives %v", ref, got, g, want, w)
			}
			ref = w
		}
	}
}

func TestTyped(t *testing.T) {
	for _, line := range lines("typed.jsonl") {
		var row struct {
			Expr     string
			SameAs   string  `json:"same_as"`
			Mentions *string `json:"error_mentions"`
		}
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatal(err)
		}
		s, err := cron.Parse(row.Expr)
		if row.Mentions == nil {
			if err != nil {
				t.Fatalf("%s: %v", line, err)
			}
			sameInstants(t, s, cron.MustParse(row.SameAs))
			continue
		}
		if _, ok := errors.AsType[*cron.ParseError](err); !ok {
			t.Errorf("%s: got %v, want a ParseError", line, err)
			continue
		}
		explanation := strings.ReplaceAll(err.Error(), strconv.Quote(row.Expr), "")
		if !strings.Contains(strings.ToLower(explanation), strings.ToLower(*row.Mentions)) {
			t.Errorf("%s: got %q", line, err)
		}
		t.Log(err)
	}
}
