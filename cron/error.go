package cron

import "fmt"

// A ParseError is a fault in an expression. It reads like
//
//	cron: minute "61" in "61 * * * *": must be 0 to 59
type ParseError struct {
	Expr string
	// Field is "second", "minute", "hour", "day-of-month", "month",
	// "day-of-week", "year" or "zone", or empty if the fault is in none of them.
	Field string
	// Offset is where the failing part starts in Expr, in bytes.
	Offset int

	part, reason string
}

// fault returns an error about a part of an expression. Parse fills in Expr.
func fault(field string, part word, reason string) *ParseError {
	return &ParseError{Field: field, Offset: part.at, part: part.text, reason: reason}
}

// Reason returns what is wrong and what would be right, without the expression
// or the field: "must be 0 to 59". It is for a form that shows it beside the
// input. The wording may change between releases.
func (e *ParseError) Reason() string { return e.reason }

// Error names the failing part and says what would be right.
func (e *ParseError) Error() string {
	switch {
	case len(e.Expr) > maxExpr || e.Expr == "":
		return "cron: " + e.reason
	case e.Field != "":
		return fmt.Sprintf("cron: %s %q in %q: %s", e.Field, e.part, e.Expr, e.reason)
	case e.part != "" && e.part != e.Expr:
		return fmt.Sprintf("cron: %q in %q: %s", e.part, e.Expr, e.reason)
	}
	return fmt.Sprintf("cron: %q: %s", e.Expr, e.reason)
}
