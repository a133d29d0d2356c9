package schedulefile

import (
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A Pattern matches files and folders as a line of .gitignore does.
type Pattern struct {
	glob       string
	folderOnly bool
}

// Braces are plain text to git, and stand in the names of many templates' folders.
var plainBraces = strings.NewReplacer(`\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)

// ParsePattern reads a pattern. One with no slash, except at its end, matches at any depth.
func ParsePattern(text string) (Pattern, error) {
	text, folderOnly := strings.CutSuffix(plainBraces.Replace(filepath.ToSlash(strings.TrimSpace(text))), "/")
	if !doublestar.ValidatePattern(text) || text == "" || text[0] == '!' {
		return Pattern{}, errors.New("must be a name or a path, in which *, ?, [a-z] and ** are wildcards")
	}
	if !strings.Contains(text, "/") {
		text = "**/" + text
	}
	text = strings.TrimPrefix(path.Clean(text), "/")
	if strings.HasSuffix(text, "/**") {
		text += "/*" // to git, that is what lies in a folder, and not the folder itself
	}
	return Pattern{text, folderOnly}, nil
}

// matches reports whether the pattern matches a path, or a folder that it lies in.
func (p Pattern) matches(name string, isDir bool) bool {
	for ; name != "."; name, isDir = path.Dir(name), true {
		if (isDir || !p.folderOnly) && doublestar.MatchUnvalidated(p.glob, name) {
			return true
		}
	}
	return false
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
		if relative != "." && filepath.IsLocal(relative) && slices.ContainsFunc(f.Exclude, func(p Pattern) bool { return p.matches(filepath.ToSlash(relative), isDir) }) {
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
