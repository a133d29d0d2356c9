package retry

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/intervalok/intervalok/internal/span/spantext"
)

// textDuration is a duration that JSON holds as text.
type textDuration time.Duration

func (d textDuration) MarshalText() ([]byte, error) {
	return []byte(spantext.Exact(time.Duration(d))), nil
}

// UnmarshalJSON refuses a bare number other than 0: it could be in any unit.
func (d *textDuration) UnmarshalJSON(data []byte) error {
	text := string(data)
	if err := json.Unmarshal(data, &text); err == nil && text == "null" {
		return nil
	}
	parsed, err := spantext.Parse(text)
	*d = textDuration(parsed)
	return err
}

// MarshalJSON writes the fields that are set, but for PolicyFunc, with keys in
// snake case and durations as text.
func (c Config) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		MaxAttempts    int          `json:"max_attempts,omitzero"`
		InitialDelay   textDuration `json:"initial_delay,omitzero"`
		MaxDelay       textDuration `json:"max_delay,omitzero"`
		Multiplier     float64      `json:"multiplier,omitzero"`
		Jitter         float64      `json:"jitter,omitzero"`
		MaxElapsedTime textDuration `json:"max_elapsed_time,omitzero"`
		Policy         Policy       `json:"policy,omitzero"`
	}{
		c.MaxAttempts, textDuration(c.InitialDelay), textDuration(c.MaxDelay),
		c.Multiplier, c.Jitter, textDuration(c.MaxElapsedTime), c.Policy,
	})
}

var dropSeparators = strings.NewReplacer("_", "", "-", "")

// UnmarshalJSON sets the fields that the object names. Keys may be written as
// max_attempts, maxAttempts or MaxAttempts. An unknown key or a bad value is
// an error, and leaves c as it was.
func (c *Config) UnmarshalJSON(data []byte) error {
	var object map[string]json.RawMessage
	if err := json.Unmarshal(data, &object); err != nil {
		return fmt.Errorf("retry: config: %w", err)
	}
	loaded := *c
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if err := loaded.set(dropSeparators.Replace(strings.ToLower(key)), object[key]); err != nil {
			return fmt.Errorf("retry: config %q: %s: %w", key, object[key], err)
		}
	}
	s := loaded.apply(settings{})
	if err := s.check(); err != nil {
		return err
	}
	*c = loaded
	return nil
}

func (c *Config) set(key string, value json.RawMessage) error {
	switch key {
	case "maxattempts":
		return json.Unmarshal(value, &c.MaxAttempts)
	case "initialdelay":
		return json.Unmarshal(value, (*textDuration)(&c.InitialDelay))
	case "maxdelay":
		return json.Unmarshal(value, (*textDuration)(&c.MaxDelay))
	case "multiplier":
		return json.Unmarshal(value, &c.Multiplier)
	case "jitter":
		return json.Unmarshal(value, &c.Jitter)
	case "maxelapsedtime":
		return json.Unmarshal(value, (*textDuration)(&c.MaxElapsedTime))
	case "policy":
		return json.Unmarshal(value, &c.Policy)
	}
	return errors.New("unknown key: must be max_attempts, initial_delay, max_delay, multiplier, jitter, max_elapsed_time or policy")
}
