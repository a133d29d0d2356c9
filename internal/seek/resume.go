package seek

// A window has to look back before it can say which side an instant is on, and that look may
// be long. Take a window that opens at a rule with no occurrence in the last seven years, all of
// them excluded one by one. To learn that takes more than a budget, so a query gives up. A count
// must not, and it asks again for each stretch of its range. So the search is made once: each
// question goes only as far as the last one began, and then on from where that one ended.

// Resuming returns s as a Searcher that repeats no long search within one budget.
func Resuming(s Searcher) Searcher {
	switch s.(type) {
	case Direct, Times:
		return s
	}
	return &resuming{Searcher: s}
}

type resuming struct {
	identity
	Searcher
}

func (s *resuming) Seek(b *Budget, q Query) Answer {
	const long = 1000 // steps, which are worth an allocation to remember
	key, before := memoKey{&s.identity, q.Dir, q.Zone}, b.used
	var known memo
	var ok bool
	if b.searched != nil { // even a nil map takes its time over such a key
		known, ok = b.searched[key]
	}
	var a Answer
	if ok && q.Dir.Before(q.From, known.until) {
		a = s.resume(b, q, known)
	} else {
		a, ok = s.Searcher.Seek(b, q), false
	}
	if joined := ok && !q.Dir.Before(a.At, known.from); joined || b.used-before > long {
		if b.searched == nil {
			b.searched = map[memoKey]memo{}
		}
		from := q.From
		if joined {
			from = q.Dir.Nearer(from, known.from)
		}
		b.searched[key] = memo{from, a.At, a.Found}
	}
	return a
}

// resume searches up to what is known, and then beyond it.
func (s *resuming) resume(b *Budget, q Query, known memo) Answer {
	if q.Dir.Before(q.From, known.from) {
		if a := s.Searcher.Seek(b, q.Through((-q.Dir).Step(known.from))); q.Dir.Before(a.At, known.from) {
			return a
		}
	}
	if a := (Answer{known.until, known.yes}); q.Settled(a) {
		return a
	}
	return s.Searcher.Seek(b, q.Start(known.until))
}

// mostRenewals limits how often one question is asked again. It ends a count whose window
// would have to look back through billions of occurrences, or without end.
const mostRenewals = 250

// RenewUntil calls answer, and reports whether that succeeded. If the budget renews itself, it
// calls again after a failure, for the searches behind the answer to resume.
func (b *Budget) RenewUntil(answer func() bool) bool {
	for n := 0; !answer(); n++ {
		b.renews = b.renews && n < mostRenewals
		if !b.renews {
			return false
		}
		b.MayContinue()
	}
	return true
}

// StretchOf is s.Stretch for code that counts. It reports false if the set couldn't tell.
func StretchOf(b *Budget, set Set, q Query) (s Stretch, ok bool) {
	ok = b.RenewUntil(func() bool {
		s = set.Stretch(b, q)
		return s.Until != q.From
	})
	return s, ok
}
