package schedulefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/intervalok/intervalok/internal/localtime/tzname"
)

func (r *file) readYAML() error {
	if json.Valid(r.data) {
		return r.readJSON()
	}
	for decoder := yaml.NewDecoder(bytes.NewReader(r.data)); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return r.template
		}
		if err != nil {
			return notYAML(err, r.lines)
		}
		for _, root := range document.Content {
			r.readDocument(root, nil)
		}
		if err := r.tree.err(); err != nil {
			return unreadable{document.Line, err}
		}
	}
}

var jsonMayHoldSchedules = regexp.MustCompile(`(?i)"(at|schedule)"`)

func (r *file) readJSON() error {
	if err := json.Unmarshal(r.data, new(json.RawMessage)); err != nil {
		return notJSON(err, r.data)
	}
	if jsonMayHoldSchedules.Match(r.data) {
		r.readDocument(jsonTree(r.data), r.data)
	}
	return r.template
}

// readDocument takes the document's own JSON too, if that is how it was written.
func (r *file) readDocument(root *yaml.Node, asJSON []byte) {
	if at, line := r.tree.get(root, "at"); at.Kind == yaml.SequenceNode && (r.named || r.looksLikeSpec(root, at)) {
		r.readSpec(root, line, asJSON)
		return
	}
	r.readWorkflow(root)
	r.readCronJob(root)
	for _, list := range r.tree.all(root, "items", "objects") { // of a List, as kubectl get prints, or of an OpenShift Template
		for _, item := range r.tree.items(list.value) {
			r.readCronJob(item)
		}
	}
}

// checkKeys reports each of some keys that a mapping repeats, or has in another letter case.
// It returns whether there was any.
func (r *file) checkKeys(system string, n *yaml.Node, keys ...string) (faulty bool) {
	for _, key := range keys {
		for i, p := range r.tree.all(n, key) {
			switch {
			case p.key.Value != key:
				r.refuse(p.key, fmt.Errorf("letter case matters to %s: write the key as %s", system, key))
			case i > 0:
				r.refuse(p.key, fmt.Errorf("the key %s is given twice, which %s refuses: give it once, and each schedule an entry of its own", key, system))
			default:
				continue
			}
			faulty = true
		}
	}
	return faulty
}

// refuse reports a key that keeps a schedule from running.
func (r *file) refuse(key *yaml.Node, err error) {
	r.found(Entry{Line: key.Line, Text: key.Value, IsSchedule: true, Err: err})
}

var placeholder = regexp.MustCompile(`\{\{|\$[{(A-Za-z_]`)

// isTemplate reports whether a value is left for Helm, envsubst or the like to fill
// in, and remembers that. Without quotes, {{ x }} is a mapping in a mapping.
func (r *file) isTemplate(values ...*yaml.Node) bool {
	if r.readAsIs {
		return false
	}
	for _, n := range values {
		if placeholder.MatchString(n.Value) || n.Kind == yaml.MappingNode && len(n.Content) > 0 && n.Content[0].Kind == yaml.MappingNode {
			r.template = unreadable{n.Line, errTemplate}
			return true
		}
	}
	return false
}

// exactZone loads a zone as other systems do: by its tz database name, to the letter.
func exactZone(key, name string) (*time.Location, error) {
	loc, err := tzname.Load(name)
	switch {
	case err != nil || loc == time.Local || name[0] == '+' || name[0] == '-':
		return nil, fmt.Errorf("%s %.80q: must be a tz database name, such as Europe/Berlin", key, name)
	case loc.String() != name:
		return nil, fmt.Errorf("%s %q: letter case matters here: write %s", key, name, loc)
	}
	return loc, nil
}
