package main

import (
	"math"
	"testing"
)

func TestMatchesAWSAtAHundredClients(t *testing.T) {
	aws := map[string]outcome{
		"no backoff": {2421, 2028}, "none": {1862, 63677}, "equal": {812, 6645}, "full": {796, 4904}, "decorrelated": {1000, 4573},
	}
	for _, s := range strategies {
		got, err := simulate(s, 100, runs)
		if err != nil {
			t.Fatal(err)
		}
		want, known := aws[s.name]
		if known && (math.Abs(got.calls/want.calls-1) > 0.03 || math.Abs(got.milliseconds/want.milliseconds-1) > 0.08) {
			t.Errorf("%s: got %.0f, want %.0f", s.name, got, want)
		}
		if !known && got.calls > aws["none"].calls/2 {
			t.Errorf("%s: jitter should at least halve the calls, but got %.0f", s.name, got)
		}
	}
}
