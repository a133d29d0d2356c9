package main

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A running service is on loopback, in real time.
type running struct {
	*testing.T
	url  string
	stop func()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, folder string) running {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- serve(ctx, folder, listener) }()
	return running{t, "http://" + listener.Addr().String(), func() { cancel(); check(t, <-done) }}
}

func (s running) do(method, path string, want int, edit func(*http.Request)) string {
	s.Helper()
	req, err := http.NewRequest(method, s.url+path, nil)
	check(s.T, err)
	if edit != nil {
		edit(req)
	}
	resp, err := http.DefaultClient.Do(req)
	check(s.T, err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil || resp.StatusCode != want {
		s.Fatalf("%s: %s, %s, %v", path, resp.Status, body, err)
	}
	return string(body)
}

func (s running) await(text string) {
	s.Helper()
	for deadline := time.Now().Add(time.Minute); !strings.Contains(s.do("GET", "/", 200, nil), text); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("the page never says %q", text)
		}
	}
}

// A backupWatch is a log that is closed when the backup starts.
type backupWatch chan struct{}

func (w backupWatch) Write(line []byte) (int, error) {
	if strings.Contains(string(line), "backing up") {
		close(w)
	}
	return len(line), nil
}

func TestTheService(t *testing.T) {
	backingUp := make(backupWatch)
	log.SetOutput(backingUp)
	defer log.SetOutput(os.Stderr)
	folder := t.TempDir()
	s := start(t, folder)
	s.do("POST", "/run?job=report", 200, nil)
	s.await("index out of range")
	s.do("POST", "/pause?job=sync", 200, nil)
	s.do("POST", "/run?job=sync", 409, nil)
	s.do("POST", "/run?job=nobody", 404, nil)
	s.do("POST", "/run?job=backup", 403, func(req *http.Request) { req.Header.Set("Sec-Fetch-Site", "cross-site") })
	s.do("GET", "/", 403, func(req *http.Request) { req.Host = "example.com:80" })
	s.do("POST", "/run?job=backup", 200, nil)
	s.await("backup\n<td>running")
	<-backingUp
	s.stop()

	s = start(t, folder)
	defer s.stop()
	s.await("sync\n<td>paused")
	if state, err := os.ReadFile(filepath.Join(folder, "backup.json")); err != nil || !strings.Contains(string(state), "succeeded") {
		t.Errorf("the backup wasn't left to finish: %s, %v", state, err)
	}
}
