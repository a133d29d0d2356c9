package schedulefile

import (
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A Pattern matches files and folders as a line of .gitignore does.
type Pattern struct {
	parts      []string // ** stands for any number of folders
	folderOnly bool
}

// ParsePattern reads a pattern. One with no slash, except at its end, matches at any depth.
func ParsePattern(text string) (Pattern, error) {
	text, folderOnly := strings.CutSuffix(filepath.ToSlash(strings.TrimSpace(text)), "/")
	if _, err := path.Match(text, ""); err != nil || text == "" || text[0] == '!' {
		return Pattern{}, errors.New("must be a name or a path, in which *, ?, [a-z] and ** are wildcards")
	}
	if !strings.Contains(text, "/") {
		text = "**/" + text
	}
	text = strings.ReplaceAll(strings.TrimPrefix(path.Clean(text), "/"), "[!", "[^")
	return Pattern{strings.Split(text, "/"), folderOnly}, nil
}

// matches reports whether the pattern matches a path, or a folder that it lies in.
func (p Pattern) matches(names []string, isDir bool) bool {
	// reached[i] says that the parts so far can match the first i names.
	reached := make([]bool, len(names)+1)
	reached[0] = true
	for _, part := range p.parts {
		if part == "**" {
			for i := range names {
				reached[i+1] = reached[i+1] || reached[i]
			}
			continue
		}
		for i := len(names); i > 0; i-- {
			matched, _ := path.Match(part, names[i-1]) // ParsePattern has checked it
			reached[i] = reached[i-1] && matched
		}
		reached[0] = false
	}
	return slices.Contains(reached[1:len(names)], true) || reached[len(names)] && (isDir || !p.folderOnly)
}

// excludes tries the patterns on a path from the working directory, and from the folder
// that is being searched.
func (f *Finder) excludes(name, inRoot string, isDir bool) bool {
	if len(f.Exclude) == 0 {
		return false
	}
	here, _ := os.Getwd()
	full, _ := filepath.Abs(name)
	fromHere, _ := filepath.Rel(here, full)
	for _, relative := range []string{inRoot, fromHere} {
		names := strings.Split(filepath.ToSlash(relative), "/")
		if relative != "." && filepath.IsLocal(relative) && slices.ContainsFunc(f.Exclude, func(p Pattern) bool { return p.matches(names, isDir) }) {
			return true
		}
	}
	return false
}

// ignoredByGit returns the paths in a folder that git ignores. It is empty if there is no git
// or no repository, and if the folder itself is ignored, since the user has asked for that.
func ignoredByGit(folder string) map[string]bool {
	// A repository's own settings could name a program as its fsmonitor.
	list := exec.Command("git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	list.Dir = folder
	out, _ := list.Output()
	ignored := map[string]bool{}
	for name := range strings.SplitSeq(string(out), "\x00") {
		if name == "./" {
			return nil
		}
		if name != "" {
			ignored[filepath.Clean(name)] = true
		}
	}
	return ignored
}
