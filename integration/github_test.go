package integration

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/google/go-github/v93/github"

	"github.com/intervalok/intervalok/retry/httpretry"
)

func TestTransportUnderGoGitHub(t *testing.T) {
	var gets, posts atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method == http.MethodPost:
			posts.Add(1)
			w.WriteHeader(http.StatusBadGateway)
			fmt.Fprint(w, `{"message": "Server Error"}`)
		case gets.Add(1) == 1:
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusForbidden)
			fmt.Fprint(w, `{"message": "You have exceeded a secondary rate limit"}`)
		default:
			fmt.Fprint(w, `{"name": "intervalok"}`)
		}
	}))
	defer server.Close()
	url := server.URL + "/"

	client := &http.Client{Transport: &httpretry.Transport{}}
	api, err := github.NewClient(github.WithHTTPClient(client), github.WithURLs(&url, &url))

	check(t, err)
	if repo, _, err := api.Repositories.Get(t.Context(), "owner", "intervalok"); err != nil || repo.GetName() != "intervalok" || gets.Load() != 2 {
		t.Errorf("after %d requests: %v, %v", gets.Load(), repo, err)
	}
	// The library makes its own error of the response, which reaches it whole.
	_, _, err = api.Repositories.CreateFork(t.Context(), "owner", "intervalok", github.CreateForkRequest{})
	if e, ok := errors.AsType[*github.ErrorResponse](err); !ok || e.Message != "Server Error" || posts.Load() != 1 {
		t.Errorf("after %d requests: %v", posts.Load(), err)
	}
}
