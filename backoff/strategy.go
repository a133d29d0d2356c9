package backoff

import (
	"fmt"
	"slices"
	"strings"
)

// A Strategy says how a delay is drawn from the interval, which is
// min(cap, base * multiplier^(attempt-1)). Every draw is uniform.
type Strategy int

// The strategies, with their names in text.
const (
	FullJitter         Strategy = iota // "full": (0, interval]
	EqualJitter                        // "equal": [interval/2, interval]
	DecorrelatedJitter                 // "decorrelated": min(cap, [base, 3 * the previous delay]); no interval
	PercentJitter                      // "percent": interval ± randomizer %, cut off at the cap
	NoJitter                           // "none": the interval itself
)

var strategyNames = []string{"full", "equal", "decorrelated", "percent", "none"}

func (s Strategy) valid() bool { return s >= 0 && int(s) < len(strategyNames) }

func unknownStrategy(name string) *settingError {
	return &settingError{keyStrategy, fmt.Sprintf("%q", name), "must be one of " + strings.Join(strategyNames, ", ")}
}

// String returns the strategy's name.
func (s Strategy) String() string {
	if !s.valid() {
		return fmt.Sprintf("Strategy(%d)", int(s))
	}
	return strategyNames[s]
}

// MarshalText returns the strategy's name.
func (s Strategy) MarshalText() ([]byte, error) {
	if !s.valid() {
		return nil, unknownStrategy(s.String())
	}
	return []byte(s.String()), nil
}

// UnmarshalText reads a strategy's name, in any letter case.
func (s *Strategy) UnmarshalText(text []byte) error {
	i := slices.Index(strategyNames, strings.ToLower(strings.TrimSpace(string(text))))
	if i < 0 {
		return unknownStrategy(string(text))
	}
	*s = Strategy(i)
	return nil
}
