// Reconnect keeps a connection up for as long as its server lives. A connection that has
// lasted starts the delays and the attempts again, and five failures in a row end the loop.
package main

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/retry"
)

// healthy is how long a connection must last to count. A real program would take a minute or so.
const healthy = 50 * time.Millisecond

var errClosed = errors.New("the server closed the connection")

func main() {
	policy, err := backoff.ParsePolicy("equal base=10ms cap=5s")
	if err == nil {
		err = keepConnected(context.Background(), policy)
	}
	slog.Error("giving up", "err", err)
}

func keepConnected(ctx context.Context, policy backoff.Policy) error {
	return retry.Do(ctx, func(ctx context.Context) error {
		conn, err := dial(ctx)
		if err != nil {
			return err // however long the dial hung, that was no progress
		}
		connected := time.Now()
		err = cmp.Or(conn.serve(), errClosed) // nil would end the loop
		if time.Since(connected) >= healthy {
			return retry.Progress(err)
		}
		return err
	}, retry.WithPolicy(policy), retry.WithMaxAttempts(5), retry.WithNotify(logFailure))
}

func logFailure(err error, attempt int, delay time.Duration) {
	slog.Warn("disconnected", "attempt", attempt, "err", err, "delay", delay)
}

// dial stands in for a server that takes six connections, and then dies.
func dial(ctx context.Context) (*connection, error) {
	if retry.Attempt(ctx) > 6 {
		return nil, errors.New("connection refused")
	}
	return &connection{clean: retry.Attempt(ctx)%2 == 1}, nil
}

type connection struct{ clean bool }

// serve stands in for a connection that the server closes, or that drops, after a while.
func (c *connection) serve() error {
	time.Sleep(healthy)
	if c.clean {
		return nil
	}
	return errors.New("connection reset")
}
