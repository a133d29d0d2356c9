package schedulefile

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// A format is what a file is read as.
type format int

const (
	unknownFormat format = iota
	userCrontab
	systemCrontab // it has a user between the time and the command
	yamlFormat
	jsonFormat
)

// A guess is what a file's path says of it.
type guess struct {
	format
	// unsure is set if other files have such names too, so that the content has to bear it out.
	unsure bool
	// unread is set for a file in cron.d that Debian's cron passes over for its name.
	unread   bool
	workflow bool // it is where GitHub looks for one
	busyBox  bool // it is where BusyBox's cron looks for one
}

var (
	document = regexp.MustCompile(`^(readme|license)\b|\.(md|markdown|rst|adoc)$`)
	// toBeRenamed matches the name of a file that is installed under another.
	toBeRenamed = regexp.MustCompile(`\.(j2|jinja2?|erb|epp|tm?pl|template|in|dist|example|sample)$`)
	cronDName   = regexp.MustCompile(`^[a-z0-9_-]+$`)
	endsInTab   = regexp.MustCompile(`[-_]crontab$`)
)

func guessFrom(path string) guess {
	full, _ := filepath.Abs(path)
	name, folder := strings.ToLower(filepath.Base(path)), filepath.Dir(full)
	switch ext, parent := filepath.Ext(name), filepath.Base(folder); {
	case ext == ".yaml" || ext == ".yml":
		return guess{format: yamlFormat, workflow: parent == "workflows" && filepath.Base(filepath.Dir(folder)) == ".github"}
	case ext == ".json":
		return guess{format: jsonFormat}
	case document.MatchString(name):
		return guess{}
	case parent == "cron.d":
		plain := cronDName.MatchString(name)
		return guess{format: systemCrontab, unsure: !plain, unread: !plain && !toBeRenamed.MatchString(name)}
	case name == "crontab" && parent == "etc":
		return guess{format: systemCrontab}
	case name == "cron.d" || strings.HasSuffix(name, ".cron.d"): // debhelper installs these in cron.d
		return guess{format: systemCrontab, unsure: true}
	case parent == "crontabs" && filepath.Base(filepath.Dir(folder)) == "etc":
		return guess{format: userCrontab, unsure: true, busyBox: true}
	case name == "crontab" || ext == ".cron" || ext == ".crontab":
		return guess{format: userCrontab}
	case parent == "crontabs" || endsInTab.MatchString(name):
		return guess{format: userCrontab, unsure: true}
	}
	return guess{}
}

// isOwnWorkflow reports whether a file in .github/workflows is at the top of a repository, and not in
// a template for one. Without a .git to say so, the top is where the user's search starts, or above.
func isOwnWorkflow(path, searched string) bool {
	top, _ := filepath.Abs(filepath.Join(path, "..", "..", ".."))
	searched, _ = filepath.Abs(searched)
	below, err := filepath.Rel(top, searched)
	_, noGit := os.Lstat(filepath.Join(top, ".git"))
	return noGit == nil || err == nil && filepath.IsLocal(below)
}
