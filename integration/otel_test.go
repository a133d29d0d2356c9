package integration

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.opentelemetry.io/otel/attribute"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/retry"
	"github.com/intervalok/intervalok/retry/httpretry"
)

func traceFailure(ctx context.Context, f retry.Failure) {
	attrs := []attribute.KeyValue{attribute.Int("retry.attempt", f.Attempt), attribute.String("retry.error", fmt.Sprint(f.Err))}
	if f.Cause == nil {
		attrs = append(attrs, attribute.Float64("retry.delay_seconds", f.Delay.Seconds()))
	} else {
		attrs = append(attrs, attribute.String("retry.stopped", f.Cause.Error()))
	}
	trace.SpanFromContext(ctx).AddEvent("attempt failed", trace.WithAttributes(attrs...))
}

func TestEachRequestsSpanGetsItsOwnFailures(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		w.Header().Set("Retry-After", req.FormValue("after"))
		w.WriteHeader(must(strconv.Atoi(req.FormValue("status"))))
	}))
	defer server.Close()

	transport := &httpretry.Transport{Options: []retry.Option{retry.WithObserver(traceFailure)}}

	transport.Options = append(transport.Options, retry.WithMaxAttempts(2), retry.WithFunc(backoff.Constant(time.Millisecond)))
	tracer := sdk.NewTracerProvider(sdk.WithSpanProcessor(tracetest.NewSpanRecorder())).Tracer("test")
	for query, want := range map[string]string{
		"status=200":            "",
		"status=404":            "1 HTTP 404 Not Found the error is permanent",
		"status=503":            "1 HTTP 503 Service Unavailable 0.001 2 HTTP 503 Service Unavailable no attempts left",
		"status=503&after=9999": "1 HTTP 503 Service Unavailable the server asked for too long a wait",
	} {
		ctx, span := tracer.Start(t.Context(), query)
		resp, err := transport.RoundTrip(must(http.NewRequestWithContext(ctx, http.MethodGet, server.URL+"?"+query, nil)))
		check(t, err)
		resp.Body.Close()
		span.End()
		var got []string
		for _, event := range span.(sdk.ReadOnlySpan).Events() {
			for _, attr := range event.Attributes {
				got = append(got, fmt.Sprint(attr.Value.AsInterface()))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q", query, got)
		}
	}
}
