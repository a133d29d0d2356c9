// Package facet lets the parts of this module ask more of each other's series
// than the two methods of the interface, without adding to the public API.
//
// A facet is one of the interfaces here. An unexported series simply has its
// methods. An exported one can't, as they would be exported too, so its package
// registers a view: the same series, as an unexported type. A user's own type
// has no facet, even if it embeds one of ours, so every question has a
// fallback on the two methods.
package facet

import "time"

// Series is intervalok.Series, whose package imports this one.
type Series = interface {
	UntilNext(ref time.Time) time.Duration
	SincePrev(ref time.Time) time.Duration
}

var views []func(Series) Series

// Register gives the series of type T their view. Call it from an init func.
func Register[T Series](view func(T) Series) {
	views = append(views, func(s Series) Series {
		if t, ok := s.(T); ok {
			return view(t)
		}
		return nil
	})
}

// As returns the facet F of s, if it has one.
func As[F Series](s Series) (F, bool) {
	for _, view := range views {
		if v := view(s); v != nil {
			s = v
			break
		}
	}
	f, ok := s.(F)
	return f, ok
}
