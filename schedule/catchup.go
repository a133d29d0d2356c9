package schedule

import (
	"fmt"
	"strings"
)

// A CatchUp says what becomes of slots that passed while the job couldn't run.
type CatchUp int

// The catch-up modes.
const (
	CatchUpLatest CatchUp = iota // the latest runs, once
	CatchUpNone                  // none runs
	CatchUpAll                   // each runs, in order, with all of its retries
)

// String returns "latest", "none" or "all".
func (c CatchUp) String() string {
	if !c.valid() {
		return fmt.Sprintf("CatchUp(%d)", int(c))
	}
	return catchUpNames[c]
}

var catchUpNames = []string{"latest", "none", "all"}

// MarshalText returns the mode's name.
func (c CatchUp) MarshalText() ([]byte, error) {
	if !c.valid() {
		return nil, unknownCatchUp(c.String())
	}
	return []byte(c.String()), nil
}

// UnmarshalText reads a mode's name, in any letter case.
func (c *CatchUp) UnmarshalText(text []byte) error {
	typed := strings.ToLower(strings.TrimSpace(string(text)))
	for i, name := range catchUpNames {
		if typed == name {
			*c = CatchUp(i)
			return nil
		}
	}
	return unknownCatchUp(string(text))
}

func unknownCatchUp(text string) error {
	return fmt.Errorf("schedule: CatchUp %.40q: must be latest, none or all", text)
}

func (c CatchUp) valid() bool { return c >= CatchUpLatest && c <= CatchUpAll }
