package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/intervalok/intervalok/schedule"
)

var errInUse = errors.New("it is locked, and in use by another intervalok process: stop that one, or give each its own file")

// A stateFile is a plan's state on disk, which this process alone may write.
// The lock is on a file beside it, as each save puts a new file in its place.
type stateFile struct {
	name string // as the user gave it
	path string // with symbolic links followed
	lock *os.File
}

func openStateFile(name string) (*stateFile, error) {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("state file %s: must be a regular file", name)
	}
	f := &stateFile{name: name}
	var err error
	if f.path, err = followLinks(name); err == nil {
		f.lock, err = os.OpenFile(f.beside(".lock"), os.O_RDWR|os.O_CREATE, 0o666)
	}
	if err == nil {
		if err = lock(f.lock); err != nil {
			f.close()
		}
	}
	if err != nil {
		return nil, &exitError{1, fmt.Errorf("state file %s: %w", name, err)}
	}
	return f, nil
}

func (f *stateFile) close() { f.lock.Close() }

// followLinks is filepath.EvalSymlinks for a path whose file may not exist yet.
func followLinks(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return resolved, err
	}
	target, err := os.Readlink(path)
	if err != nil {
		return path, nil
	}
	if dir, _ := filepath.Split(path); !filepath.IsAbs(target) {
		target = dir + target // Join would cancel a ".." against a directory that is a link
	}
	return followLinks(target)
}

func (f *stateFile) beside(suffix string) string {
	dir, base := filepath.Split(f.path)
	return dir + "." + base + suffix
}

// load returns the zero State if there is no file. It is strict, since whatever
// it accepts will be overwritten, and the path may be a mistake.
func (f *stateFile) load() (s schedule.State, err error) {
	data, err := os.ReadFile(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	if err != nil {
		return s, fmt.Errorf("state file: %w", err)
	}
	// A backoff.State decodes itself, and lets unknown keys pass.
	var keys struct {
		schedule.State
		Retry struct {
			Attempt  json.RawMessage `json:"attempt"`
			Interval json.RawMessage `json:"interval"`
			FailedAt json.RawMessage `json:"failed_at"`
		} `json:"retry"`
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err = json.Unmarshal(data, &s); err == nil {
		err = decoder.Decode(&keys)
	}
	if err == nil && s.Slot.IsZero() {
		err = errors.New("it has no slot")
	}
	if err != nil {
		return s, fmt.Errorf("state file %s is damaged (%w): repair it, or remove it to start afresh", f.name, err)
	}
	return s, nil
}

// save replaces the file in one step, so a crash leaves the old state or the
// new. The temporary file has one name, so crashes leave at most one behind.
func (f *stateFile) save(s schedule.State) error {
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	_ = os.Remove(f.beside(".tmp")) // if it stays, the next line says why
	temp, err := os.OpenFile(f.beside(".tmp"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return fmt.Errorf("state file %s: %w", f.name, err)
	}
	_, err = temp.Write(append(data, '\n'))
	if old, statErr := os.Stat(f.path); statErr == nil {
		_ = temp.Chmod(old.Mode().Perm()) // some file systems have no modes
	}
	if err = errors.Join(err, temp.Sync(), temp.Close()); err == nil {
		err = os.Rename(temp.Name(), f.path)
	}
	if err != nil {
		return fmt.Errorf("state file %s: %w", f.name, errors.Join(err, os.Remove(temp.Name())))
	}
	return nil
}
