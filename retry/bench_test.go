package retry_test

import (
	"context"
	"testing"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/retry"
)

func BenchmarkFirstSuccess(b *testing.B) {
	for name, opts := range map[string][]retry.Option{"plain": nil, "options": {retry.WithPolicy(backoff.Policy{}), retry.WithMaxAttempts(3)}} {
		b.Run(name, func(b *testing.B) {
			ctx := context.Background()
			for b.Loop() {
				_ = retry.Do(ctx, func(context.Context) error { return nil }, opts...)
			}
		})
	}
}
