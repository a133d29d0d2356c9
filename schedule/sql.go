package schedule

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"

	"github.com/intervalok/intervalok/internal/textform"
)

// Value stores s in a database as its JSON.
func (s State) Value() (driver.Value, error) { return textform.Value(json.Marshal(s)) }

// Scan reads the JSON from a database, as a string or bytes. NULL gives the zero
// State. On an error it leaves s as it was.
func (s *State) Scan(column any) error {
	return textform.Scan("schedule", s, column, func(s *State, data []byte) error {
		if err := json.Unmarshal(data, s); err != nil {
			return fmt.Errorf("schedule: state: %w", err)
		}
		return nil
	})
}
