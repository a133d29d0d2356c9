package statefile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/schedule"
)

// The lock holds only against other processes, so the command's tests cover it.

func open(t *testing.T, content string) *File {
	t.Helper()
	path := filepath.Join(t.TempDir(), "job.json")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	f, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(f.Close)
	return f
}

func TestEveryFieldComesBack(t *testing.T) {
	at := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	want := schedule.State{
		Slot: at, Running: true, Retry: backoff.State{Attempt: 2, Interval: time.Second, FailedAt: at}, IdleSince: at, Next: at,
		Succeeded: at, GaveUp: 1, Pending: true, Crashes: 1, Searching: true,
	}
	f := open(t, "")
	if err := f.Save(want); err != nil {
		t.Fatal(err)
	}
	if got, err := f.Load(); got != want || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestOnlyAnEmptyFileIsANewState(t *testing.T) {
	for content, isNew := range map[string]bool{"": true, "\r\n": true, "{}": false, "\x00\x00": false, `{"name":"x"}`: false} {
		if s, err := open(t, content).Load(); (err == nil) != isNew || isNew && s != (schedule.State{}) {
			t.Errorf("%q: %+v, %v", content, s, err)
		}
	}
}

func TestAFolderIsRefused(t *testing.T) {
	if _, err := Open(t.TempDir()); !errors.Is(err, ErrNotRegular) {
		t.Error(err)
	}
}

func TestAMountedFileGetsAdvice(t *testing.T) {
	if err := open(t, "").fault(&os.LinkError{Op: "rename", Err: syscall.EBUSY}); !strings.Contains(err.Error(), "mount its directory") {
		t.Error(err)
	}
}
