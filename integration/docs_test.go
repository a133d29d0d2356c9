package integration

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestDocs requires each Go snippet in the manual to stand in a Go file, which
// CI compiles, and each link to lead somewhere.
func TestDocs(t *testing.T) {
	root := os.DirFS("..")
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	var code strings.Builder
	pages := map[string]string{}
	check(t, fs.WalkDir(root, ".", func(name string, _ fs.DirEntry, err error) error {
		switch path.Ext(name) {
		case ".go":
			code.WriteString(squeeze(string(must(fs.ReadFile(root, name)))))
		case ".md":
			pages[name] = string(must(fs.ReadFile(root, name)))
		}
		return err
	}))
	snippet, link := regexp.MustCompile("(?s)```go\n(.*?)```"), regexp.MustCompile(`\]\(([^):#]*)(#[^)]*)?\)`)
	snippets := 0
	for name, page := range pages {
		for _, m := range snippet.FindAllStringSubmatch(page, -1) {
			snippets++
			if !strings.Contains(code.String(), squeeze(m[1])) {
				t.Errorf("%s has a snippet that is in no Go file:\n%s", name, m[1])
			}
		}
		for _, m := range link.FindAllStringSubmatch(snippet.ReplaceAllString(page, ""), -1) {
			target := name
			if m[1] != "" {
				target = path.Join(path.Dir(name), m[1])
			}
			if _, err := fs.Stat(root, target); err != nil {
				t.Errorf("%s: %v", name, err)
			}
			if m[2] != "" && !slices.Contains(anchors(pages[target]), m[2]) {
				t.Errorf("%s links to %s%s, which has no such heading", name, target, m[2])
			}
		}
	}
	if snippets == 0 {
		t.Error("found no snippets")
	}
}

func anchors(page string) (all []string) {
	toAnchor := strings.NewReplacer(" ", "-", ",", "", ".", "", "/", "", "'", "")
	for _, m := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		all = append(all, "#"+toAnchor.Replace(strings.ToLower(m[1])))
	}
	return all
}
