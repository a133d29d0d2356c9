package main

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
)

// checkCommand fails for a command that can't run, so that nobody finds out at
// its first slot.
func checkCommand(name string) error {
	path, err := exec.LookPath(name)
	if err == nil && runtime.GOOS != "windows" {
		err = checkScript(path)
	}
	if err != nil {
		return startFailure(err)
	}
	return nil
}

func startFailure(err error) *exitError {
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return &exitError{exitNotFound, err}
	}
	return &exitError{exitCannotRun, err}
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
	interpreter := words[0]
	if filepath.Base(interpreter) == "env" && len(words) == 2 && !strings.ContainsAny(words[1], "-=") {
		interpreter = words[1]
	}
	switch _, err = exec.LookPath(interpreter); {
	case err == nil || errors.Is(err, exec.ErrDot):
		return nil
	case strings.HasSuffix(interpreter, "\r"):
		return fmt.Errorf("%s has Windows line ends, which spoil its #! line: %w", path, err)
	}
	return fmt.Errorf("the #! line of %s: %w", path, err)
}
