package main

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/jitter"
	"github.com/intervalok/intervalok/retry"
	"github.com/intervalok/intervalok/retry/httpretry"
)

const clients = 1000

// outage has each client make a call every second, in fake time, to a server
// that answers 503 for the first seconds. It returns the requests that arrive in
// each second, and the number of calls that fail.
func outage(t *testing.T, down int, budgeted bool) (load []int, failed int) {
	const after = 10 // seconds of calls once the server is back
	synctest.Test(t, func(*testing.T) {
		start, arrivals := time.Now(), make([]atomic.Int32, down+300)
		server := stub(func(*http.Request) int {
			second := int(time.Since(start).Seconds())
			arrivals[second].Add(1)
			if second < down {
				return http.StatusServiceUnavailable
			}
			return http.StatusOK
		})
		var wg sync.WaitGroup
		var failures atomic.Int32
		for id := range clients {
			opts := []retry.Option{retry.WithPolicy(must(backoff.Policy{}.With(backoff.WithSource(jitter.Seeded(uint64(id))))))}
			if budgeted {
				opts = append(opts, retry.WithBudget(retry.NewBudget(10, 0.1)))
			}
			transport := &httpretry.Transport{Base: server, Options: opts}
			wg.Go(func() {
				time.Sleep(time.Duration(id) * time.Second / clients)
				for range down + after {
					wg.Go(func() {
						resp := must(transport.RoundTrip(&http.Request{})) //nolint:bodyclose // It is.
						resp.Body.Close()
						if resp.StatusCode != http.StatusOK {
							failures.Add(1)
						}
					})
					time.Sleep(time.Second)
				}
			})
		}
		wg.Wait()
		for i := range down + after {
			load = append(load, int(arrivals[i].Load()))
		}
		failed = int(failures.Load())
	})
	return load, failed
}

// With -v, this prints the table in docs/retry.md.
func TestOutage(t *testing.T) {
	table := "\n| Outage | Budget | Requests a second, mean | Peak | In the first second after | Calls that fail |\n|---|---|---|---|---|---|\n"
	for _, down := range []int{2, 60} {
		for _, budgeted := range []bool{false, true} {
			load, failed := outage(t, down, budgeted)
			mean := 0
			for _, n := range load[:down] {
				mean += n
			}
			mean /= down
			table += fmt.Sprintf("| %d s | %s | %d | %d | %d | %d%% |\n", down, map[bool]string{true: "yes", false: "no"}[budgeted],
				mean, slices.Max(load), load[down], 100*failed/(down*clients))
			if long := down == 60; long && budgeted && mean > 1.1*clients || long && !budgeted && mean < 7*clients || !long && !budgeted && failed > 0 {
				t.Errorf("%d s, budget %v: a mean of %d, and %d failed", down, budgeted, mean, failed)
			}
		}
	}
	t.Log(table)
}
