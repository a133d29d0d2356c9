package rrule

import (
	"strings"

	"github.com/intervalok/intervalok/internal/textform"
)

// UnmarshalYAML is for YAML decoders. It reads the text, and for a mapping or a list
// returns an error that shows the text to write.
func (r *Rule) UnmarshalYAML(decode func(any) error) error {
	return textform.UnmarshalYAML(decode, r, "rrule: a rule", func(s textform.Shape) string {
		for _, text := range []string{strings.ToUpper(strings.Join(s.Pairs(), ";")), strings.Join(s.Values, " ")} {
			if _, err := Parse(text); err == nil {
				return text
			}
		}
		return "FREQ=WEEKLY;BYDAY=MO;BYHOUR=9"
	})
}
