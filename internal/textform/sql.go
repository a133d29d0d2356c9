// Package textform keeps a value that has a form as text, or as JSON, in a database
// column or in YAML. It needs no package for either.
package textform

import (
	"database/sql/driver"
	"fmt"
)

// Value is a driver.Valuer's result, given that of a marshal method. It is a
// string, which fits a text, JSON or JSONB column, where bytes would not.
func Value(data []byte, err error) (driver.Value, error) {
	if err != nil {
		return nil, err
	}
	return string(data), nil
}

// Scan is the method of a sql.Scanner. NULL gives the zero value, and an error
// leaves the target as it was. pkg starts the error for a column of the wrong type.
func Scan[T any](pkg string, into *T, column any, unmarshal func(*T, []byte) error) (err error) {
	var scanned T
	switch column := column.(type) {
	case nil:
	case string:
		err = unmarshal(&scanned, []byte(column))
	case []byte:
		err = unmarshal(&scanned, column)
	default:
		err = fmt.Errorf("%s: a column of type %T can't be scanned: must be text or bytes", pkg, column)
	}
	if err == nil {
		*into = scanned
	}
	return err
}
