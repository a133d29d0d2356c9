// Package errtree looks at all of the errors that one wraps.
package errtree

// Walk visits every error in err's tree. errors.As would stop at the first of
// a type, which may say no where a deeper one says yes.
func Walk(err error, visit func(error)) {
	if err == nil {
		return
	}
	visit(err)
	switch err := err.(type) { //nolint:errorlint // This is the unwrapping.
	case interface{ Unwrap() error }:
		Walk(err.Unwrap(), visit)
	case interface{ Unwrap() []error }:
		for _, inner := range err.Unwrap() {
			Walk(inner, visit)
		}
	}
}
