package httpretry_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/intervalok/intervalok/retry"
	"github.com/intervalok/intervalok/retry/httpretry"
)

func ExampleTransport_decide() {
	server := httptest.NewServer(reply(http.StatusConflict, ""))
	defer server.Close()

	client := &http.Client{Transport: &httpretry.Transport{
		Options: []retry.Option{retry.WithMaxAttempts(2)},
		Decide: func(a httpretry.Attempt) httpretry.Verdict {
			fmt.Println("attempt", a.Number, "would be retried:", a.Default.Retry)
			return httpretry.Verdict{Retry: a.Default.Retry || a.Err == nil && a.Response.StatusCode == http.StatusConflict}
		},
	}}
	resp, err := client.Get(server.URL)
	if err != nil {
		panic(err)
	}
	defer resp.Body.Close()
	fmt.Println(resp.Status)
	// Output:
	// attempt 1 would be retried: false
	// attempt 2 would be retried: false
	// 409 Conflict
}
