package schedule

import (
	"context"
	"crypto/sha256"
	"fmt"
	"hash/maphash"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/intervalok/intervalok/internal/statefile"
)

// A Dir is a [Store] that keeps each state in a file, as "intervalok run --state" does. A crash
// leaves the old state or the new one, and never a mixture. It is safe for concurrent use.
//
// Any name is safe. One of up to 100 small letters, digits, "-", "_" and "." has its own name as
// its file's, such as backup.json. Any other has a file that is named after its start and its hash.
type Dir struct {
	path string

	// A name always has the same turn. So its calls don't overlap, and however many jobs
	// are due, only so many files are open and threads blocked.
	turns  [32]sync.Mutex
	unlock func() error // nil once it is closed; written with every turn held
}

// OpenDir returns a Store that keeps each state in a file, and creates the folder if need be.
// The folder is locked until Close, or the end of the process. Until then a second OpenDir, in
// any process, gets an error that says so.
func OpenDir(path string) (*Dir, error) {
	err := os.MkdirAll(path, 0o777)
	d := new(Dir)
	if err == nil {
		d.path, err = filepath.Abs(path) // the process may change its folder
	}
	if err == nil {
		d.unlock, err = statefile.LockFolder(d.path)
	}
	if err != nil {
		return nil, fmt.Errorf("schedule: %w", err)
	}
	return d, nil
}

// Close waits for the calls that are under way, and gives up the lock. Later calls return an error.
func (d *Dir) Close() error {
	for i := range d.turns {
		d.turns[i].Lock()
		defer d.turns[i].Unlock()
	}
	unlock := d.unlock
	if unlock == nil {
		return nil
	}
	d.unlock = nil
	return unlock()
}

// Load returns the zero State if the file is missing or empty. A damaged file is an error that names it.
func (d *Dir) Load(_ context.Context, name string) (s State, err error) {
	err = d.withFile(name, func(f *statefile.File[State]) (err error) {
		s, err = f.Load()
		return err
	})
	return s, err
}

// Save replaces the file in one step, and returns when that is on disk.
func (d *Dir) Save(_ context.Context, name string, s State) error {
	return d.withFile(name, func(f *statefile.File[State]) error { return f.Save(s) })
}

// Delete removes the file, if there is one.
func (d *Dir) Delete(_ context.Context, name string) error {
	return d.withFile(name, (*statefile.File[State]).Delete)
}

var turnSeed = maphash.MakeSeed()

func (d *Dir) withFile(name string, use func(*statefile.File[State]) error) error {
	turn := &d.turns[maphash.String(turnSeed, name)%uint64(len(d.turns))]
	turn.Lock()
	defer turn.Unlock()
	if d.unlock == nil {
		return fmt.Errorf("schedule: state folder %s: %w", d.path, fs.ErrClosed)
	}
	f, err := statefile.At[State](filepath.Join(d.path, fileName(name)))
	if err == nil {
		err = f.Vacant()
	}
	if err != nil {
		return err
	}
	return use(f)
}

// fileName is a stored format. It gives each name a file of its own on every system, also
// on one that ignores case or keeps some names for devices. Only a hashed name has a "+".
func fileName(name string) string {
	const longestPlain, longestStart = 100, 40
	start := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || r == '-' || r == '.' {
			return r
		}
		return '_'
	}, strings.ToLower(name))
	if stem, _, _ := strings.Cut(name, "."); start == name && len(name) <= longestPlain && stem != "" && !isDevice(stem) {
		return name + ".json"
	}
	hash := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%.*s+%x.json", longestStart, strings.ReplaceAll(start, ".", "_"), hash[:16])
}

// isDevice reports whether Windows takes a file of that name for a device, whatever its extension.
func isDevice(stem string) bool {
	numbered := len(stem) == 4 && stem[3] >= '0' && stem[3] <= '9'
	return slices.Contains([]string{"con", "prn", "aux", "nul"}, stem) || numbered && (stem[:3] == "com" || stem[:3] == "lpt")
}
