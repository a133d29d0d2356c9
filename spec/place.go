package spec

import (
	"fmt"
	"strconv"
)

// A place is where a value stands in a spec, such as except[1].dates[0].
type place string

func (p place) key(name string) place {
	if p == "" {
		return place(name)
	}
	return p + "." + place(name)
}

func (p place) index(i int) place { return p + "[" + place(strconv.Itoa(i)) + "]" }

func (p place) fault(err error) error {
	if p == "" {
		return fmt.Errorf("spec: %w", err)
	}
	return fmt.Errorf("spec: %.80s: %w", p, err)
}

// badValue is fault for an error that doesn't name the value itself.
func (p place) badValue(value string, err error) error {
	return fmt.Errorf("spec: %s %.80q: %w", p, value, err)
}
