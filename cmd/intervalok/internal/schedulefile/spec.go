package schedulefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/internal/ruletext"
	"github.com/intervalok/intervalok/spec"
)

// expressionLike matches the text of a schedule, even one with a slip in it.
var expressionLike = regexp.MustCompile(`(?i)^\s*(@(every|midnight|\w+ly\b)|(cron|rate|at)\(|[\dH*][\dH*,/()-]*\s.*[*?]|\*\s)|\b(CRON_TZ|TZ|DIALECT)=`)

// looksLikeSpec tells a spec from another file that has an at list, such as one of Austria's towns.
func (r *file) looksLikeSpec(root, at *yaml.Node) bool {
	return slices.ContainsFunc(r.tree.items(at), func(item *yaml.Node) bool {
		text := r.tree.open(item).Value
		_, err := cron.Parse(text)
		return err == nil || ruletext.Is(text) || expressionLike.MatchString(text)
	}) || slices.ContainsFunc([]string{"except", "during", "roll", "dialect", "hash_key"}, func(key string) bool {
		_, line := r.tree.get(root, key)
		return line > 0
	})
}

func (r *file) readSpec(root *yaml.Node, line int, asJSON []byte) {
	if asJSON == nil {
		var out bytes.Buffer
		r.tree.writeJSON(&out, root, "", 0)
		asJSON = out.Bytes()
	}
	if r.tree.err() != nil {
		return
	}
	e := Entry{Line: line, Text: r.path, IsSchedule: true, place: func(path string) int { return lineOf(root, path) }}
	var s spec.Spec
	e.Err = json.Unmarshal(asJSON, &s)
	if e.Err == nil {
		e.Spec, e.Err = s.Build()
	}
	r.found(e)
}

const maxJSONSpec = 32 << 20

// ReadSpec reads a file that is one spec, in JSON or YAML.
func ReadSpec(name string, in io.Reader) (s spec.Spec, err error) {
	data, err := io.ReadAll(io.LimitReader(in, maxJSONSpec+1))
	if err != nil {
		return s, err
	}
	if len(data) > maxJSONSpec {
		return s, errors.New("the limit is 32 MiB")
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if err = json.Unmarshal(data, new(json.RawMessage)); err != nil {
		if kind := guessFrom(name).format; kind == jsonFormat || kind != yamlFormat && bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
			err = notJSON(err, data)
		} else {
			data, err = yamlToJSON(data)
		}
	}
	if fault, ok := errors.AsType[unreadable](err); ok {
		return s, fmt.Errorf("line %d: %w", fault.line, fault.error)
	}
	if err == nil {
		err = json.Unmarshal(data, &s)
	}
	return s, err
}

func yamlToJSON(data []byte) ([]byte, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("%w for YAML", errTooLarge)
	}
	var roots []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); len(roots) < 2; {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, notYAML(err, strings.Split(PlainText(data), "\n"))
		}
		if len(document.Content) > 0 && !isNull(document.Content[0]) {
			roots = append(roots, document.Content[0])
		}
	}
	switch {
	case len(roots) == 0:
		return nil, errors.New(`the file is empty: a spec needs an "at" list`)
	case len(roots) > 1:
		return nil, unreadable{roots[1].Line, errors.New("a second document starts here, but the file must hold one spec")}
	}
	var t tree
	var out bytes.Buffer
	t.writeJSON(&out, roots[0], "", 0)
	return out.Bytes(), t.err()
}
