//go:build !linux

package child

import (
	"io/fs"
	"os"
)

// These systems can't show a command the start of a pipe without taking it.
type (
	offerer  struct{}
	offering struct{}
)

func newOfferer(*os.File, fs.FileInfo) *offerer { return nil }

func (*offerer) begin(*os.File) (*offering, error) { return nil, nil }

func (*offering) run(*spool) (at int64, more bool, _ error) { return 0, true, nil }

func (*offering) end() {}

func enlarge(*os.File) {}
