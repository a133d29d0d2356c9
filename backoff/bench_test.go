package backoff_test

import (
	"testing"

	"github.com/intervalok/intervalok/backoff"
)

func BenchmarkDelay(b *testing.B) {
	var p backoff.Policy
	for i := 0; b.Loop(); i++ {
		p.Delay(1+i%10, 0)
	}
}

func BenchmarkNext(b *testing.B) {
	var bi backoff.BackoffInterval
	for b.Loop() {
		bi.Next()
	}
}
