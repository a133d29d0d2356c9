package backoff

import (
	"strings"

	"github.com/intervalok/intervalok/internal/textform"
)

// UnmarshalYAML is for YAML decoders. It reads the text, and for a mapping or a list
// returns an error that shows the text to write. An empty mapping changes nothing.
func (p *Policy) UnmarshalYAML(decode func(any) error) error {
	var mapping map[string]struct{}
	if decode(&mapping) == nil && mapping != nil && len(mapping) == 0 {
		return nil
	}
	return textform.UnmarshalYAML(decode, p, "backoff: a policy", func(s textform.Shape) string {
		text := strings.Join(s.Pairs(), " ")
		if s.Keys == nil {
			text = strings.Join(s.Values, ",")
		}
		if _, err := ParsePolicy(text); err != nil {
			return "full base=500ms cap=1m"
		}
		return text
	})
}
