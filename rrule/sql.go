package rrule

import (
	"database/sql/driver"

	"github.com/intervalok/intervalok/internal/textform"
)

// Value stores r in a database as its text.
func (r Rule) Value() (driver.Value, error) { return textform.Value(r.MarshalText()) }

// Scan reads the text from a database, as a string or bytes. NULL gives the zero
// Rule. On an error it leaves r as it was.
func (r *Rule) Scan(column any) error {
	return textform.Scan("rrule", r, column, (*Rule).UnmarshalText)
}
