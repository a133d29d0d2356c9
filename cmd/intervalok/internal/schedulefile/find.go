// Package schedulefile finds the schedules in files: crontabs, Kubernetes manifests,
// GitHub Actions workflows and specs. It reads each as the system that will run it
// does, and reports what that system would refuse.
//
// A file may come from a stranger. Its size is limited, and so is the work that YAML's
// aliases can multiply.
package schedulefile

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// MaxSize is the size of the largest file that is read, in bytes.
const MaxSize = 4 << 20

// A Finder reads files and folders.
type Finder struct {
	Zone    *time.Location // for a crontab or a CronJob that names none
	Exclude []Pattern
	Found   func(Entry)
	// Unchecked is told of each file that is passed over and looks as if it holds a schedule.
	Unchecked func(path string, why error)

	Files      int // how many were read
	PassedOver int // how many in a folder couldn't be checked
}

// Search reads a file, or those in a folder that may hold schedules.
func (f *Finder) Search(path string) {
	info, err := os.Stat(path)
	isDir := err == nil && info.IsDir()
	switch {
	case f.excludes(path, filepath.Base(path), isDir):
	case isDir:
		f.walk(filepath.Clean(path) + string(filepath.Separator)) // which lets the folder be a symbolic link
	default:
		r := file{Finder: f, guess: guessFrom(path), path: path, named: true}
		r.load(path)
	}
}

func (f *Finder) walk(root string) {
	ignored := ignoredByGit(root)
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		inRoot, _ := filepath.Rel(root, path)
		isDir := entry != nil && entry.IsDir()
		if ignored[filepath.Dir(inRoot)] {
			ignored[inRoot] = true
		}
		switch {
		case err != nil && !ignored[inRoot]:
			f.Found(Entry{Path: path, Line: 1, Err: err})
		case err != nil || path == root:
		case isDir && (slices.Contains([]string{".git", "vendor", "node_modules"}, entry.Name()) || f.excludes(path, inRoot, true)):
			return fs.SkipDir
		case !isDir:
			if g := guessFrom(path); g.format != unknownFormat && !f.excludes(path, inRoot, false) && isRegular(path) {
				r := file{Finder: f, guess: g, path: path, ignored: ignored[inRoot]}
				r.load(root)
			}
		}
		return nil
	})
}

// isRegular follows a symbolic link.
func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// load reads the file from the disk, and reports what is in it. searched is the path that the user gave.
func (r *file) load(searched string) {
	r.readAsIs = r.workflow && isOwnWorkflow(r.path, searched)
	in, err := os.Open(r.path)
	if err == nil {
		defer in.Close()
		r.raw, err = io.ReadAll(io.LimitReader(in, MaxSize+1))
	}
	if err == nil {
		err = r.read()
	}
	r.finish(err)
}
