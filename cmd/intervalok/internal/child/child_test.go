//go:build unix

package child

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"time"
)

// There can be one supervisor in a process, and a signal would end it for good. So
// signals and terminals are left to the command's tests, which have a process each.
var supervisor = sync.OnceValue(func() *Supervisor {
	s, _ := Supervise(Command{KillAfter: 50 * time.Millisecond, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr})
	return s
})

func TestHowAnAttemptEnds(t *testing.T) {
	for _, tt := range []struct {
		script string
		limit  time.Duration
		want   Exit
	}{
		{"exit $CODE", 0, Exit{Code: 7, How: "exit status 7"}},
		{"kill -9 $$", time.Minute, Exit{Code: 137, How: "signal: killed"}},
		{"trap '' TERM; sleep 30 & wait", 100 * time.Millisecond, Exit{Code: CodeTimedOut, How: "timed out", TimedOut: true}},
	} {
		s := supervisor()
		s.Argv = []string{"sh", "-c", tt.script}
		if got, err := s.Run([]string{"CODE=7"}, tt.limit); got != tt.want || err != nil {
			t.Errorf("%s: %+v, %v", tt.script, got, err)
		}
	}
}

func TestACommandNeverTakesPartOfItsInputForTheWhole(t *testing.T) {
	s, done, failure := supervisor(), filepath.Join(t.TempDir(), "done"), errors.New("no space left")
	defer func(in *input) { s.input = in }(s.input)
	s.input = &input{spool: &spool{source: io.MultiReader(strings.NewReader("half"), iotest.ErrReader(failure))}}
	s.Argv = []string{"sh", "-c", `cat >/dev/null && touch "$0"`, done}
	if _, err := s.Run(nil, 0); !errors.Is(err, failure) {
		t.Error(err)
	}
	if _, err := os.Stat(done); err == nil {
		t.Error("the command saw the end of its input")
	}
}

func TestOverlappingReplaysEachGetEverything(t *testing.T) {
	want := strings.Repeat("0123456789", 50_000)
	s := &spool{source: iotest.HalfReader(strings.NewReader(want))}
	var readers sync.WaitGroup
	for range 4 {
		file, end, err := s.replay(nil)
		if err != nil {
			t.Fatal(err)
		}
		readers.Go(func() {
			defer end()
			if got, err := io.ReadAll(file); string(got) != want || err != nil {
				t.Errorf("%d bytes, %v", len(got), err)
			}
		})
	}
	readers.Wait()
}

func TestAnInterpreterIsAPath(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("job", []byte("#!sh\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	if fault, ok := errors.AsType[*StartError](Check("./job")); !ok || fault.Code() != CodeNotFound {
		t.Errorf("with no ./sh: %v", fault)
	}
	if err := errors.Join(os.Symlink("/bin/sh", "sh"), Check("./job")); err != nil {
		t.Errorf("with ./sh: %v", err)
	}
}
