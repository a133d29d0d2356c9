package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/intervalok/intervalok/spec"
)

const maxSpecFile = 32 << 20

// loadSpec reads a file, or standard input for "-".
func loadSpec(path string) (built *spec.Schedule, s spec.Spec, err error) {
	in := os.Stdin
	if path != "-" {
		if in, err = os.Open(path); err != nil {
			return nil, s, fmt.Errorf("--spec: %w", err)
		}
		defer in.Close()
	}
	data, err := io.ReadAll(io.LimitReader(in, maxSpecFile+1))
	if len(data) > maxSpecFile {
		err = errors.New("the limit is 32 MiB")
	}
	if data = bytes.TrimPrefix(data, []byte("\ufeff")); err == nil {
		err = json.Unmarshal(data, &s)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("line %d: %w: a spec file must be plain JSON, in UTF-8", 1+bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n")), err)
	}
	if err == nil {
		built, err = s.Build()
	}
	if err != nil {
		return nil, s, fmt.Errorf("%s: %w", in.Name(), err)
	}
	return built, s, nil
}
