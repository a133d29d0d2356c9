package integration

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	cenkalti4 "github.com/cenkalti/backoff/v4"
	cenkalti7 "github.com/cenkalti/backoff/v7"
	grpcretry "github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/retry"
	"github.com/hashicorp/go-retryablehttp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"
	"k8s.io/client-go/util/workqueue"

	"github.com/intervalok/intervalok/backoff"
)

var errBoom = errors.New("boom")

// expectCurve checks that a host retries three failures after 1, 2 and 4 seconds.
func expectCurve(t *testing.T, host func(t *testing.T, policy backoff.Policy, op func() error) error) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		var calls []float64
		err := host(t, must(backoff.ParsePolicy("none base=1s")), func() error {
			calls = append(calls, time.Since(start).Seconds())
			if len(calls) <= 3 {
				return errBoom
			}
			return nil
		})
		if err != nil || !slices.Equal(calls, []float64{0, 1, 3, 7}) {
			t.Errorf("called at %v; %v", calls, err)
		}
	})
}

func TestCenkalti4(t *testing.T) {
	expectCurve(t, func(_ *testing.T, policy backoff.Policy, op func() error) error {
		err := cenkalti4.Retry(op, cenkalti4.WithMaxRetries(policy.New(), 9))
		return err
	})
}

func TestCenkalti7(t *testing.T) {
	expectCurve(t, func(t *testing.T, policy backoff.Policy, op func() error) error {
		ctx, fetch := t.Context(), func() (int, error) { return 0, op() }
		_, err := cenkalti7.Retry(ctx, fetch, cenkalti7.WithBackOff(policy.New()))
		return err
	})
}

// The manual gives this text for cenkalti's default curve.
func TestCenkaltisDefaultCurve(t *testing.T) {
	ours := must(backoff.ParsePolicy("percent base=500ms cap=1m multiplier=1.5 randomizer=50"))
	theirs := cenkalti7.NewExponentialBackOff()
	theirs.RandomizationFactor = 0
	for attempt := 1; attempt <= 20; attempt++ {
		interval := theirs.NextBackOff()
		if lo, hi := ours.Range(attempt); (lo-interval/2).Abs() > time.Microsecond || (hi-min(interval*3/2, time.Minute)).Abs() > time.Microsecond {
			t.Errorf("attempt %d: %v to %v, around their %v", attempt, lo, hi, interval)
		}
	}
	theirs.RandomizationFactor = cenkalti7.DefaultRandomizationFactor
	above := 0
	for range 10000 {
		if theirs.NextBackOff() > theirs.MaxInterval {
			above++
		}
	}
	if above < 4500 || above > 5500 {
		t.Errorf("the README says that half of their delays pass MaxInterval, but %d in 10,000 did", above)
	}
}

func TestWorkqueue(t *testing.T) {
	expectCurve(t, func(t *testing.T, policy backoff.Policy, op func() error) error {
		queue := workqueue.NewTypedRateLimitingQueue[string](backoff.NewKeyed[string](policy))
		defer queue.ShutDown()
		queue.Add("default/web")
		for {
			key, _ := queue.Get()
			err := op()
			queue.Done(key)
			if err != nil {
				queue.AddRateLimited(key)
				continue
			}
			before := queue.NumRequeues(key)
			queue.Forget(key)
			if before != 3 || queue.NumRequeues(key) != 0 {
				t.Errorf("%d requeues, and %d after Forget", before, queue.NumRequeues(key))
			}
			return nil
		}
	})
}

func TestRetryableHTTP(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		n := requests.Add(1)
		if n == 3 {
			w.Header().Set("Retry-After", "120")
		}
		if n <= 3 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	defer server.Close()
	policy := must(backoff.ParsePolicy("none base=1s"))

	client, delays := retryablehttp.NewClient(), policy.Func()
	client.Backoff = func(_, _ time.Duration, retries int, resp *http.Response) time.Duration {
		d := delays(context.Background(), uint(retries+1))
		return max(d, retryablehttp.DefaultBackoff(d, d, 0, resp)) // keeps Retry-After
	}

	var asked []time.Duration
	recipe := client.Backoff
	client.Logger = nil
	client.Backoff = func(lo, hi time.Duration, retries int, resp *http.Response) time.Duration {
		asked = append(asked, recipe(lo, hi, retries, resp))
		return 0 // note the delay, but don't sit through it
	}
	resp, err := client.Get(server.URL)
	check(t, err)
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK || !slices.Equal(asked, []time.Duration{time.Second, 2 * time.Second, 2 * time.Minute}) {
		t.Errorf("%s after %v", resp.Status, asked)
	}
}

// flakyHealth is unavailable for three calls.
type flakyHealth struct {
	*health.Server
	calls atomic.Int32
}

func (h *flakyHealth) Check(ctx context.Context, req *grpc_health_v1.HealthCheckRequest) (*grpc_health_v1.HealthCheckResponse, error) {
	if h.calls.Add(1) <= 3 {
		return nil, status.Error(codes.Unavailable, "starting")
	}
	return h.Server.Check(ctx, req)
}

func TestGRPCInterceptor(t *testing.T) {
	listener, server := must(net.Listen("tcp", "127.0.0.1:0")), grpc.NewServer()
	grpc_health_v1.RegisterHealthServer(server, &flakyHealth{Server: health.NewServer()})
	go func() { _ = server.Serve(listener) }() // until Stop
	defer server.Stop()

	var asked []time.Duration
	curve := must(backoff.ParsePolicy("none base=1us")).Func()
	var delays backoff.Func = func(ctx context.Context, attempt uint) time.Duration { //nolint:staticcheck // The type is the point.
		asked = append(asked, curve(ctx, attempt))
		return asked[len(asked)-1]
	}
	retrying := grpc.WithUnaryInterceptor(
		grpcretry.UnaryClientInterceptor(grpcretry.WithMax(5), grpcretry.WithBackoff(delays)))

	conn := must(grpc.NewClient("passthrough:///"+listener.Addr().String(), retrying, grpc.WithTransportCredentials(insecure.NewCredentials())))
	defer conn.Close()
	_, err := grpc_health_v1.NewHealthClient(conn).Check(t.Context(), new(grpc_health_v1.HealthCheckRequest))
	if err != nil || !slices.Equal(asked, []time.Duration{1000, 2000, 4000}) {
		t.Errorf("%v after %v", err, asked)
	}
}
