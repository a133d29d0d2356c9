package schedule

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"

	"github.com/intervalok/intervalok/internal/sqltext"
)

// Value stores s in a database as its JSON.
func (s State) Value() (driver.Value, error) { return sqltext.Value(json.Marshal(s)) }

// Scan reads the JSON from a database, as a string or bytes. NULL gives the zero
// State. On an error it leaves s as it was.
func (s *State) Scan(column any) error {
	return sqltext.Scan("schedule", s, column, func(s *State, data []byte) error {
		if err := json.Unmarshal(data, s); err != nil {
			return fmt.Errorf("schedule: state: %w", err)
		}
		return nil
	})
}
