package child

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

// Check returns a [*StartError] for a command that can't run, so that nobody finds
// out at its first slot.
func Check(name string) error {
	path, err := exec.LookPath(name)
	if err == nil && runtime.GOOS != "windows" {
		err = checkScript(path)
	}
	if err != nil {
		return &StartError{err}
	}
	return nil
}

// A StartError says why a command can't be started.
type StartError struct{ err error }

func (e *StartError) Error() string { return e.err.Error() }

// Code returns the exit code that a shell would give.
func (e *StartError) Code() int {
	if errors.Is(e.err, exec.ErrNotFound) || errors.Is(e.err, fs.ErrNotExist) {
		return CodeNotFound
	}
	return CodeCannotRun
}

// Temporary reports whether the machine was only short of something, or the file busy.
func (e *StartError) Temporary() bool {
	return errors.Is(e.err, syscall.EAGAIN) || errors.Is(e.err, syscall.ENOMEM) || errors.Is(e.err, syscall.ETXTBSY)
}

// checkScript looks at the #! line of a text file. The system's own errors for
// a bad one blame the script, and not its interpreter.
func checkScript(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return nil // a program may be executable and not readable
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, 512))
	if err != nil || bytes.IndexByte(head, 0) >= 0 {
		return nil
	}
	line, _, _ := strings.Cut(string(head), "\n")
	line, isScript := strings.CutPrefix(line, "#!")
	words := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' })
	if !isScript || len(words) == 0 {
		return fmt.Errorf("%s can't be run: it must start with a line such as #!/bin/sh", path)
	}
	switch err := checkInterpreter(words); {
	case err == nil:
		return nil
	case strings.HasSuffix(line, "\r"):
		return fmt.Errorf("%s has Windows line ends, which spoil its #! line: %w", path, err)
	case !filepath.IsAbs(words[0]):
		return fmt.Errorf("the #! line of %s must give a full path, such as /bin/sh: %w", path, err)
	default:
		return fmt.Errorf("the #! line of %s: %w", path, err)
	}
}

// checkInterpreter looks for the program on a #! line. The system takes the first
// word as a path, and only env searches PATH.
func checkInterpreter(words []string) error {
	program := words[0]
	if !filepath.IsAbs(program) {
		program = "./" + program
	}
	_, err := exec.LookPath(program)
	if err == nil && filepath.Base(program) == "env" && len(words) == 2 && !strings.ContainsAny(words[1], "-=") {
		_, err = exec.LookPath(words[1])
	}
	if errors.Is(err, exec.ErrDot) {
		return nil
	}
	return err
}
