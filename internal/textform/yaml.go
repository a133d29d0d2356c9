package textform

import (
	"encoding"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Given a mapping, a YAML decoder doesn't call UnmarshalText. It fills in the struct's
// exported fields, of which our types have none, and reports no error.

// A Shape is a mapping or a list that stands where text belongs. A mapping's parts are in
// the order of their keys, and a list inside it is joined with commas.
type Shape struct {
	Keys   []string // nil for a list
	Values []string
}

// Pairs returns the parts as key=value.
func (s Shape) Pairs() (pairs []string) {
	for i, key := range s.Keys {
		pairs = append(pairs, key+"="+s.Values[i])
	}
	return pairs
}

// UnmarshalYAML is the method of that name, in the form that every common decoder knows. For
// a mapping or a list, the error starts with what, and shows the text that meant makes of it.
func UnmarshalYAML(decode func(any) error, into encoding.TextUnmarshaler, what string, meant func(Shape) string) error {
	var text string
	if decode(&text) == nil {
		return into.UnmarshalText([]byte(text))
	}
	return fmt.Errorf("%s must be text, and not a YAML mapping or list: write it as in %q", what, meant(shapeOf(decode)))
}

func shapeOf(decode func(any) error) (s Shape) {
	if decode(&s.Values) == nil {
		return s
	}
	// A decoder fills in the entries that fit, and reports the others.
	mapping, lists := map[string]string{}, map[string][]string{}
	_, _ = decode(&mapping), decode(&lists)
	for key, list := range lists {
		if list != nil {
			mapping[key] = strings.Join(list, ",")
		}
	}
	s = Shape{Keys: slices.Sorted(maps.Keys(mapping))}
	for _, key := range s.Keys {
		s.Values = append(s.Values, mapping[key])
	}
	return s
}
