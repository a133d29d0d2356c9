package cron

import (
	"database/sql/driver"

	"github.com/intervalok/intervalok/internal/textform"
)

// Value stores s in a database as its text.
func (s Schedule) Value() (driver.Value, error) { return textform.Value(s.MarshalText()) }

// Scan reads the text from a database, as a string or bytes. NULL gives the zero
// Schedule. On an error it leaves s as it was.
func (s *Schedule) Scan(column any) error {
	return textform.Scan("cron", s, column, (*Schedule).UnmarshalText)
}
