package backoff

import (
	"database/sql/driver"

	"github.com/intervalok/intervalok/internal/textform"
)

// Value stores p in a database as its text.
func (p Policy) Value() (driver.Value, error) { return textform.Value(p.MarshalText()) }

// Scan reads the text from a database, as a string or bytes. NULL gives the zero
// Policy. On an error it leaves p as it was.
func (p *Policy) Scan(column any) error {
	return textform.Scan("backoff", p, column, (*Policy).UnmarshalText)
}

// Value stores s in a database as its JSON.
func (s State) Value() (driver.Value, error) { return textform.Value(s.MarshalJSON()) }

// Scan reads the JSON from a database, as a string or bytes. NULL gives the zero
// State. On an error it leaves s as it was.
func (s *State) Scan(column any) error {
	return textform.Scan("backoff", s, column, (*State).UnmarshalJSON)
}
