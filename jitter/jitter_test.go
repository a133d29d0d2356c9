package jitter_test

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/intervalok/intervalok/jitter"
)

// The distributions are tested in package backoff, through the strategies.
func TestEnds(t *testing.T) {
	src := jitter.Seeded(1)
	tests := []struct {
		name   string
		draw   func() time.Duration
		lo, hi time.Duration
	}{
		{"Full", func() time.Duration { return jitter.Full(4, src) }, 1, 4},
		{"Full, negative", func() time.Duration { return jitter.Full(-4, src) }, 0, 0},
		{"Equal", func() time.Duration { return jitter.Equal(8, src) }, 4, 8},
		{"Equal, 1 ns", func() time.Duration { return jitter.Equal(1, src) }, 1, 1},
		{"Equal, negative", func() time.Duration { return jitter.Equal(-8, src) }, 0, 0},
		{"Percent", func() time.Duration { return jitter.Percent(10, 30, 12, src) }, 7, 12},
		{"Percent, over 100", func() time.Duration { return jitter.Percent(3, 500, 99, src) }, 0, 6},
		{"Percent, low limit", func() time.Duration { return jitter.Percent(10, 10, 2, src) }, 2, 2},
		{"Percent, largest", func() time.Duration { return jitter.Percent(math.MaxInt64, 0, math.MaxInt64, src) }, math.MaxInt64, math.MaxInt64},
		{"Decorrelated", func() time.Duration { return jitter.Decorrelated(2, 3, 99, src) }, 2, 9},
		{"Decorrelated, first", func() time.Duration { return jitter.Decorrelated(2, 0, 5, src) }, 2, 5},
	}
	for _, tt := range tests {
		lo, hi := tt.draw(), time.Duration(0)
		for range 500 {
			d := tt.draw()
			lo, hi = min(lo, d), max(hi, d)
		}
		if lo != tt.lo || hi != tt.hi {
			t.Errorf("%s: drew %v to %v, want %v to %v", tt.name, lo, hi, tt.lo, tt.hi)
		}
	}
}

func TestSeededRepeats(t *testing.T) {
	if a, b, c := jitter.Seeded(7).Uint64(), jitter.Seeded(7).Uint64(), jitter.Seeded(8).Uint64(); a != b || a == c {
		t.Errorf("got %d, %d and %d", a, b, c)
	}
}

func TestSplayGolden(t *testing.T) {
	data, err := os.ReadFile("testdata/splay.golden.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		col := strings.Split(strings.TrimSpace(line), "\t")
		limit, err := time.ParseDuration(col[0])
		if got := jitter.Splay(col[1], limit); err != nil || fmt.Sprint(int64(got)) != col[2] {
			t.Errorf("%q: got %d, %v", line, got, err)
		}
	}
}

func TestSplaySpreadsSimilarKeys(t *testing.T) {
	var tenths [10]int
	for i := range 5000 {
		tenths[jitter.Splay(fmt.Sprint("host-", i), 10*time.Minute)/time.Minute]++
	}
	for _, n := range tenths {
		if n < 420 || n > 580 {
			t.Fatalf("got %v", tenths)
		}
	}
	if got := jitter.Splay("host", 0); got != 0 {
		t.Errorf("with no room, got %v", got)
	}
}

func ExampleSplay() {
	fmt.Println(jitter.Splay("web-1", 10*time.Minute).Round(time.Second))
	// Output: 1m44s
}
