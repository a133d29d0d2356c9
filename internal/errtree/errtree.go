// Package errtree looks at all of the errors that one wraps.
package errtree

// Walk visits every error in err's tree. errors.As would stop at the first of
// a type, which may say no where a deeper one says yes.
func Walk(err error, visit func(error)) {
	Descend(err, func(err error) bool {
		visit(err)
		return true
	})
}

// Descend is Walk, but looks inside an error only if visit returns true for it.
func Descend(err error, visit func(error) bool) {
	if err == nil || !visit(err) {
		return
	}
	switch err := err.(type) { //nolint:errorlint // This is the unwrapping.
	case interface{ Unwrap() error }:
		Descend(err.Unwrap(), visit)
	case interface{ Unwrap() []error }:
		for _, inner := range err.Unwrap() {
			Descend(inner, visit)
		}
	}
}
