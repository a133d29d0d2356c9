package seek

import "time"

// A filter asks a union again at every edge, and most members would answer as
// they did before. So once a query has grown long, it remembers what each member
// of each union said. A thousand members then cost little more than the few
// whose answers have been overtaken.
//
// Those memos are allocated, so a short query does without them. It has what fits in the
// Budget itself: the memos of two small unions of sets, one answer of one set for Recall, and
// the last edge that a window has found.

// A memo is a member's last answer, which holds for any start from from up to until.
type memo struct {
	from, until Instant
	yes         bool // an Answer's Found, or a Stretch's Inside
}

func (m *memo) covers(q *Query) bool {
	return !q.Dir.Before(q.From, m.from) && q.Dir.Before(q.From, m.until)
}

// An identity tells those who keep memos apart by its address, which is why it has a size.
type identity struct{ _ byte }

type memoKey struct {
	owner *identity
	dir   Direction
	zone  *time.Location
}

// memosOf returns the memos of a union's members, or nil while the query is short.
func (b *Budget) memosOf(union *identity, members int, q *Query) []memo {
	const (
		shortQuery   = 300 // steps, for which memos aren't worth allocating
		memosPerStep = 12
	)
	if b.used < shortQuery {
		return nil
	}
	b.Spend(members / memosPerStep)
	key := memoKey{union, q.Dir, q.Zone}
	memos := b.memos[key]
	if memos == nil {
		if b.memos == nil {
			b.memos = map[memoKey][]memo{}
		}
		memos = make([]memo, members)
		b.memos[key] = memos
		b.Spend(members)
	}
	return memos
}

// smallMemos are those of a union of a few sets, such as weekends and holidays.
type smallMemos struct {
	key   memoKey
	memos [4]memo
}

// memosOfSets is memosOf, but has some for a small union from the start.
func (b *Budget) memosOfSets(union *identity, members int, q *Query) []memo {
	if members > len(b.small[0].memos) {
		return b.memosOf(union, members, q)
	}
	key := memoKey{union, q.Dir, q.Zone}
	for i := range b.small {
		s := &b.small[i]
		if i == b.smallUsed {
			*s, b.smallUsed = smallMemos{key: key}, i+1
		}
		if s.key == key {
			b.Spend(1)
			return s.memos[:members]
		}
	}
	return b.memosOf(union, members, q)
}

// A foundEdge is an occurrence at which a stretch has ended.
type foundEdge struct {
	series *Searcher
	at     Instant
	zone   *time.Location
}

// NoteEdge remembers that a series occurs at an instant, where a window is likely to be asked next.
// The series is known by its place in the window.
func (b *Budget) NoteEdge(series *Searcher, at Instant, q *Query) {
	b.edge = foundEdge{series, at, q.Zone}
}

// AtEdge reports whether NoteEdge was last told that the series occurs at q's start.
func (b *Budget) AtEdge(series *Searcher, q *Query) bool {
	return b.edge == foundEdge{series, q.From, q.Zone}
}

// A recollection is the last answer that Recall got.
type recollection struct {
	set  Set
	dir  Direction
	zone *time.Location
	memo
}

// Recall is s.Stretch, for a set whose answer often still holds when it is asked again,
// as holidays do from one office day to the next. s must be comparable.
func (b *Budget) Recall(s Set, q Query) Stretch {
	if r := &b.recalled; r.set == s && r.dir == q.Dir && r.zone == q.Zone && r.covers(&q) {
		b.Spend(1)
		return Stretch{r.until, r.yes}
	}
	answer := s.Stretch(b, q)
	b.recalled = recollection{s, q.Dir, q.Zone, memo{q.From, answer.Until, answer.Inside}}
	return answer
}
