package schedulefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A tree reads YAML's nodes, through aliases and merge keys. A few lines of those can
// stand for billions of values, or for a loop, so the whole file has one budget.
type tree struct{ spent int }

const (
	maxWork  = 4 * MaxSize // a value costs one, and one more for each byte of its text
	maxDepth = 50
)

var errTooManyAliases = errors.New("its aliases stand for too many values")

func (t *tree) err() error {
	if t.spent > maxWork {
		return errTooManyAliases
	}
	return nil
}

// open follows an alias. It returns an empty node for nil, and once the budget is spent.
func (t *tree) open(n *yaml.Node) *yaml.Node {
	if n != nil && n.Alias != nil {
		n = n.Alias
	}
	if n == nil || t.err() != nil {
		return &yaml.Node{}
	}
	t.spent += 1 + len(n.Value) + len(n.Content)
	return n
}

// items returns the members of a list, or none for any other node.
func (t *tree) items(n *yaml.Node) []*yaml.Node {
	n = t.open(n)
	if n.Kind == yaml.SequenceNode {
		return n.Content
	}
	return nil
}

type pair struct{ key, value *yaml.Node }

// pairs returns those of a mapping, and then the merged ones that it doesn't override.
func (t *tree) pairs(n *yaml.Node, depth int) (own []pair) {
	if depth > maxDepth {
		t.spent = maxWork + 1
	}
	n = t.open(n)
	if n.Kind != yaml.MappingNode {
		return nil
	}
	var merged []pair
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, value := t.open(n.Content[i]), n.Content[i+1]
		if key.Tag != "!!merge" {
			own = append(own, pair{key, value})
			continue
		}
		for _, source := range append([]*yaml.Node{value}, t.items(value)...) {
			merged = append(merged, t.pairs(source, depth+1)...)
		}
	}
	if merged == nil {
		return own
	}
	t.spent += len(merged)
	seen := map[string]bool{}
	for _, p := range own {
		seen[p.key.Value] = true
	}
	for _, p := range merged {
		if !seen[p.key.Value] {
			own, seen[p.key.Value] = append(own, p), true
		}
	}
	return own
}

// get returns a mapping's value for a key, which is an empty node if there is none,
// and the key's line.
func (t *tree) get(n *yaml.Node, key string) (value *yaml.Node, line int) {
	for _, p := range t.pairs(n, 0) {
		if strings.EqualFold(p.key.Value, key) {
			return t.open(p.value), p.key.Line
		}
	}
	return &yaml.Node{}, 0
}

// all returns a mapping's pairs for some keys, in any letter case. YAML's parser lets a key repeat.
func (t *tree) all(n *yaml.Node, keys ...string) []pair {
	return slices.DeleteFunc(t.pairs(n, 0), func(p pair) bool {
		return !slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(p.key.Value, key) })
	})
}

// lineOf follows a path such as except[1].days as far as it goes, and returns the
// line there, or 0.
func lineOf(n *yaml.Node, path string) (line int) {
	var t tree
	for _, step := range strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune(".[]", r) }) {
		next, at := t.get(n, step)
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(t.items(n)) {
			next = t.items(n)[i]
			at = next.Line
		}
		if at == 0 {
			break
		}
		n, line = next, at
	}
	return line
}

// writeJSON writes a spec's node. Every value of a spec but nth is text, however it
// looks to YAML, so 2027-01-01 and +05:30 need no quotes.
func (t *tree) writeJSON(out *bytes.Buffer, n *yaml.Node, key string, depth int) {
	if depth > maxDepth {
		t.spent = maxWork + 1
	}
	quote := func(text string) {
		quoted, _ := json.Marshal(text) // a string always can be
		out.Write(quoted)
	}
	comma := func(i int) {
		if i > 0 {
			out.WriteByte(',')
		}
	}
	n = t.open(n)
	switch {
	case n.Kind == yaml.SequenceNode:
		out.WriteByte('[')
		for i, item := range n.Content {
			comma(i)
			t.writeJSON(out, item, "", depth+1)
		}
		out.WriteByte(']')
	case n.Kind == yaml.MappingNode:
		out.WriteByte('{')
		for i, p := range t.pairs(n, 0) {
			comma(i)
			quote(p.key.Value)
			out.WriteByte(':')
			t.writeJSON(out, p.value, p.key.Value, depth+1)
		}
		out.WriteByte('}')
	case isNull(n):
		out.WriteString("null")
	default:
		if number, err := strconv.Atoi(n.Value); err == nil && strings.EqualFold(key, "nth") {
			out.WriteString(strconv.Itoa(number))
		} else {
			quote(n.Value)
		}
	}
}

func isNull(n *yaml.Node) bool { return n.Kind == 0 || n.Tag == "!!null" }

var yamlError = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)

// notYAML takes the line out of the parser's message.
func notYAML(err error, lines []string) unreadable {
	line, problem := 1, err.Error()
	if m := yamlError.FindStringSubmatch(problem); m != nil {
		line, _ = strconv.Atoi(m[1])
		line, problem = max(line, 1), m[2]
	}
	if line <= len(lines) && strings.Contains(problem, "cannot start any token") && strings.HasPrefix(strings.TrimLeft(lines[line-1], " "), "\t") {
		problem += "; indent with spaces, and not with tabs"
	} else if strings.Contains(problem, "any token") || strings.Contains(problem, "alphabetic or numeric") {
		problem += "; a schedule that starts with * or @ needs quotes"
	}
	return unreadable{line, fmt.Errorf("the file is not valid YAML: %s", problem)}
}

// notJSON finds the line of a syntax error.
func notJSON(err error, data []byte) unreadable {
	line := 1
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line += bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n"))
	}
	return unreadable{line, fmt.Errorf("%w: the file must be plain JSON, in UTF-8", err)}
}

// jsonTree returns valid JSON as YAML's nodes, which know their lines. YAML's own
// parser refuses some JSON, such as a surrogate pair.
func jsonTree(data []byte) *yaml.Node {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	open := []*yaml.Node{{}}
	for line, counted := 1, int64(0); ; {
		token, err := decoder.Token()
		if err != nil {
			return open[0].Content[0]
		}
		line += bytes.Count(data[counted:decoder.InputOffset()], []byte("\n"))
		counted = decoder.InputOffset()
		parent, n := open[len(open)-1], &yaml.Node{Kind: yaml.ScalarNode, Line: line}
		switch token {
		case json.Delim('}'), json.Delim(']'):
			open = open[:len(open)-1]
			continue
		case json.Delim('{'):
			n.Kind, open = yaml.MappingNode, append(open, n)
		case json.Delim('['):
			n.Kind, open = yaml.SequenceNode, append(open, n)
		case nil:
			n.Tag = "!!null"
		default:
			n.Value = fmt.Sprint(token)
		}
		parent.Content = append(parent.Content, n)
	}
}
