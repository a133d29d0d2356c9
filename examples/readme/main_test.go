//go:build unix

package main

import (
	"bufio"
	"log"
	"os"
	"strings"
	"syscall"
	"testing"
)

// This waits in real time, for up to six seconds.
func TestItRetriesAndStopsOnCtrlC(t *testing.T) {
	t.Chdir(t.TempDir())
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	log.SetOutput(w)
	stopped := make(chan struct{})
	go func() { main(); close(stopped) }()
	lines := bufio.NewScanner(r)
	for _, want := range []string{"(attempt 1, retry in ", "(attempt 2, retry in "} {
		if !lines.Scan() || !strings.Contains(lines.Text(), want) {
			t.Errorf("got %q", lines.Text())
		}
	}
	if err := syscall.Kill(os.Getpid(), syscall.SIGINT); err != nil {
		t.Fatal(err)
	}
	<-stopped
}
