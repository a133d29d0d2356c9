package cron

import (
	"slices"

	"github.com/intervalok/intervalok/internal/localtime/tzname"
	"github.com/intervalok/intervalok/internal/textform"
)

// UnmarshalYAML is for YAML decoders. It reads the text, and for a mapping or a list
// returns an error that shows the text to write.
func (s *Schedule) UnmarshalYAML(decode func(any) error) error {
	return textform.UnmarshalYAML(decode, s, "cron: a schedule", func(shape textform.Shape) string {
		expr := slices.IndexFunc(shape.Values, func(text string) bool { _, err := Parse(text); return err == nil })
		zone := slices.IndexFunc(shape.Values, func(text string) bool { _, err := tzname.Load(text); return err == nil })
		switch {
		case expr >= 0 && zone >= 0:
			return "CRON_TZ=" + shape.Values[zone] + " " + shape.Values[expr]
		case expr >= 0:
			return shape.Values[expr]
		}
		return "CRON_TZ=Europe/Berlin 30 2 * * *"
	})
}
