package spec

import (
	"database/sql/driver"
	"encoding/json"

	"github.com/intervalok/intervalok/internal/textform"
)

// Value stores s in a database as its JSON.
func (s Spec) Value() (driver.Value, error) { return textform.Value(json.Marshal(s)) }

// Scan reads the JSON from a database, as a string or bytes. NULL gives the zero
// Spec. On an error it leaves s as it was.
func (s *Spec) Scan(column any) error {
	return textform.Scan("spec", s, column, func(s *Spec, data []byte) error { return json.Unmarshal(data, s) })
}
