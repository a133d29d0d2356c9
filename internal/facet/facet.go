// Package facet lets the parts of this module ask more of each other's series
// than the two methods of the interface, without adding to the public API.
//
// A facet is an interface with such further questions. An unexported series
// simply has its methods. An exported one can't, as they would be exported too,
// so its package registers a view: the same series, as an unexported type. A
// user's own type has no facet, even if it embeds one of ours, so whoever asks
// must be able to do with the two methods.
package facet

import "time"

// Series is intervalok.Series, whose package imports this one.
type Series = interface {
	UntilNext(ref time.Time) time.Duration
	SincePrev(ref time.Time) time.Duration
}

// A Registry finds the facet F of a series.
type Registry[F Series] struct {
	views []func(Series) (F, bool)
}

// Register adds the view for the series of type T, which reports whether this
// one has the facet. Call it from an init func.
func Register[T, F Series](r *Registry[F], view func(T) (F, bool)) {
	r.views = append(r.views, func(s Series) (f F, ok bool) {
		if t, ok := s.(T); ok {
			return view(t)
		}
		return f, false
	})
}

// Of returns the facet of s, if it has one.
func (r *Registry[F]) Of(s Series) (F, bool) {
	for _, view := range r.views {
		if f, ok := view(s); ok {
			return f, true
		}
	}
	f, ok := s.(F)
	return f, ok
}
