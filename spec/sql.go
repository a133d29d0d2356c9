package spec

import (
	"database/sql/driver"
	"encoding/json"

	"github.com/intervalok/intervalok/internal/sqltext"
)

// Value stores s in a database as its JSON.
func (s Spec) Value() (driver.Value, error) { return sqltext.Value(json.Marshal(s)) }

// Scan reads the JSON from a database, as a string or bytes. NULL gives the zero
// Spec. On an error it leaves s as it was.
func (s *Spec) Scan(column any) error {
	return sqltext.Scan("spec", s, column, func(s *Spec, data []byte) error { return json.Unmarshal(data, s) })
}
