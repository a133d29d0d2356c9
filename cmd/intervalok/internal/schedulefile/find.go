// Package schedulefile finds the schedules in files: crontabs, Kubernetes manifests,
// GitHub Actions workflows and specs. It reads each as the system that will run it
// does, and reports what that system would refuse.
//
// A file may come from a stranger. Its size is limited, and so is the work that YAML's
// aliases can multiply.
package schedulefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/spec"
)

// MaxSize is the size of the largest file that is read, in bytes.
const MaxSize = 4 << 20

// An Entry is a schedule in a file, or another line that calls for a remark.
type Entry struct {
	Path string
	Line int    // from 1
	Text string // the expression, as it was written

	// At most one of these is set.
	Cron *cron.Schedule
	Spec *spec.Schedule
	Err  error
	// IsSchedule is false for a variable, and for a fault in the file as a whole.
	IsSchedule bool

	Warnings, Notes []string // on what surrounds the expression

	lines []string
	place func(path string) int
}

// LineOf returns the line that a message about the entry belongs on. That of a spec
// starts with the path of a value, such as except[1].days.
func (e Entry) LineOf(message string) int {
	if e.place == nil {
		return e.Line
	}
	path, _, _ := strings.Cut(strings.TrimPrefix(message, "spec: "), " ")
	if line := e.place(strings.TrimSuffix(path, ":")); line > 0 {
		return line
	}
	return e.Line
}

var ignore = regexp.MustCompile(`(?i)#.*\bintervalok:\s*ignore\b`)

// Accepts reports whether a comment accepts a warning or a note about the entry.
func (e Entry) Accepts(message string) bool {
	return Accepted(e.lines, e.Line) || Accepted(e.lines, e.LineOf(message))
}

// Accepted reports whether the comment intervalok:ignore stands on a line, counted
// from 1, or alone on the one above.
func Accepted(lines []string, line int) bool {
	if line < 1 || line > len(lines) {
		return false
	}
	return ignore.MatchString(lines[line-1]) || line > 1 && isComment(lines[line-2]) && ignore.MatchString(lines[line-2])
}

func isComment(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#") }

// A Finder reads files and folders.
type Finder struct {
	Zone  *time.Location // for a crontab or a CronJob that names none
	Found func(Entry)

	Files      int // how many were read
	PassedOver int // how many in a folder were too large, or didn't parse
}

// Search reads a file, or those in a folder that may hold schedules.
func (f *Finder) Search(path string) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		f.read(path, true)
		return
	}
	// The separator lets the folder itself be a symbolic link.
	root := filepath.Clean(path) + string(filepath.Separator)
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			f.Found(Entry{Path: path, Line: 1, Err: err})
		case entry.IsDir() && path != root && slices.Contains([]string{".git", "vendor", "node_modules"}, entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && formatOf(path) != unknownFormat:
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				f.read(path, false)
			}
		}
		return nil
	})
}

type format int

const (
	unknownFormat format = iota
	crontabFormat
	yamlFormat
	jsonFormat
)

func formatOf(path string) format {
	name := strings.ToLower(filepath.Base(path))
	switch filepath.Ext(name) {
	case ".yaml", ".yml":
		return yamlFormat
	case ".json":
		return jsonFormat
	case ".cron", ".crontab":
		return crontabFormat
	}
	if full, _ := filepath.Abs(path); name == "crontab" || filepath.Base(filepath.Dir(full)) == "cron.d" {
		return crontabFormat
	}
	return unknownFormat
}

// An unreadable says why a file isn't in its format. Folders are full of such files,
// so it is an error only for one that the user has named.
type unreadable struct {
	line int
	error
}

func (f *Finder) read(path string, named bool) {
	err := f.readFile(path, named)
	fault, isUnreadable := errors.AsType[unreadable](err)
	if isUnreadable && !named {
		f.PassedOver++
		return
	}
	f.Files++
	if err != nil {
		f.Found(Entry{Path: path, Line: max(fault.line, 1), Err: err})
	}
}

var errTooLarge = fmt.Errorf("the file is too large: the limit is %d MiB", MaxSize>>20)

func (f *Finder) readFile(path string, named bool) error {
	in, err := os.Open(path)
	if err != nil {
		return err
	}
	defer in.Close()
	data, err := io.ReadAll(io.LimitReader(in, MaxSize+1))
	switch {
	case err != nil:
		return err
	case len(data) > MaxSize:
		return unreadable{1, errTooLarge}
	case bytes.HasPrefix(data, []byte("\xff\xfe")), bytes.HasPrefix(data, []byte("\xfe\xff")):
		if formatOf(path) != yamlFormat { // whose parser reads it
			return errors.New("the file is in UTF-16: save it as UTF-8")
		}
	default:
		data = []byte(PlainText(data))
	}
	r := &file{Finder: f, path: path, data: data, lines: strings.Split(string(data), "\n")}
	switch formatOf(path) {
	case yamlFormat:
		return r.readYAML()
	case jsonFormat:
		return r.readJSON()
	case crontabFormat:
		if isProgram := bytes.HasPrefix(data, []byte("#!")) || bytes.IndexByte(data, 0) >= 0; isProgram && !named && !r.looksLikeCrontab() {
			return unreadable{1, errors.New("the file is a program")}
		}
	default:
		if !r.looksLikeCrontab() {
			_ = r.readYAML() // nothing says that it should be YAML
			return nil
		}
	}
	r.readCrontab()
	return nil
}

var plainLines = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "")

// PlainText returns text without byte-order marks, and with Unix line ends.
func PlainText(data []byte) string { return plainLines.Replace(string(data)) }

// A file is one that is being read.
type file struct {
	*Finder
	path  string
	data  []byte
	lines []string

	tree     tree
	template error // set if a value was left for a template to fill in
}

func (r *file) found(e Entry) {
	e.Path, e.lines = r.path, r.lines
	r.Found(e)
}
