// Reconnect keeps a connection up. Its delays grow while the connection keeps
// dropping, and start again once it has been healthy for a while.
package main

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/intervalok/intervalok/backoff"
)

func main() {
	ctx := context.Background()
	bi := backoff.NewEqualJitterBackoffInterval(50*time.Millisecond,
		backoff.WithCap(5*time.Second), backoff.WithResetAfter(500*time.Millisecond))

	for _, lifetime := range []time.Duration{0, 0, 0, time.Second, 0} {
		err := serve(lifetime)
		slog.Warn("disconnected", "err", err, "after", lifetime)
		if err := bi.Sleep(ctx); err != nil {
			return
		}
		slog.Info("reconnecting", "backoff", bi.State())
	}
}

// serve stands in for a connection that drops after a while.
func serve(lifetime time.Duration) error {
	time.Sleep(lifetime)
	return errors.New("connection reset")
}
