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

// loadState returns the zero State if there is no file. It is strict, since
// whatever it accepts will be overwritten, and the path may be a mistake.
func loadState(path string) (s schedule.State, err error) {
	if path == "" {
		return s, nil
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	if err != nil {
		return s, fmt.Errorf("state file: %w", err)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err = decoder.Decode(&s); err == nil && (s.Slot.IsZero() || !json.Valid(data)) {
		err = errors.New("not one JSON object with a slot")
	}
	if err != nil {
		return s, fmt.Errorf("state file %s is damaged (%w): repair it, or remove it to start afresh", path, err)
	}
	return s, nil
}

// saveState replaces the file in one step, so a crash leaves the old state or the new.
func saveState(path string, s schedule.State) error {
	if path == "" {
		return nil
	}
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return fmt.Errorf("state file %s: %w", path, err)
	}
	_, err = temp.Write(append(data, '\n'))
	if err = errors.Join(err, temp.Sync(), temp.Close()); err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		return fmt.Errorf("state file %s: %w", path, errors.Join(err, os.Remove(temp.Name())))
	}
	return nil
}
