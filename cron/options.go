package cron

import (
	"cmp"
	"fmt"
	"sync"
	"time"
)

// A Gap says what becomes of a time that the clocks skip. The zero value
// leaves it to the dialect.
type Gap uint8

// The gap rules.
const (
	GapSkip     Gap = iota + 1 // it doesn't run
	GapRunAtEnd                // all such times in a gap run once, as the gap ends
)

// A Fold says what becomes of a time that the clocks show twice. The zero
// value leaves it to the dialect.
type Fold uint8

// The fold rules.
const (
	FoldFirst  Fold = iota + 1 // it runs on the first pass
	FoldSecond                 // it runs on the second pass
	FoldBoth                   // it runs on both
)

// String returns the rule's name in a schedule's text: "skip" or "end". The
// zero value is "default".
func (g Gap) String() string { return ruleName("Gap", gapNames, int(g)) }

// String returns the rule's name in a schedule's text: "first", "second" or
// "both". The zero value is "default".
func (f Fold) String() string { return ruleName("Fold", foldNames, int(f)) }

func ruleName(kind string, names []string, n int) string {
	if n >= len(names) {
		return fmt.Sprintf("%s(%d)", kind, n)
	}
	return cmp.Or(names[n], "default")
}

type options struct {
	source
	loc     *time.Location
	dialect Dialect
	gap     Gap
	fold    Fold
	strict  bool
	stored  bool // the text may have been stored, and so must keep the meaning that it had
}

// A source holds what an expression's values may come from, besides its text.
type source struct {
	anchor *time.Time // nil for the default
	key    *sharedKey // nil for none
}

// A sharedKey is hashed once for all the expressions that are read with its option.
type sharedKey struct {
	text   string
	hashes sync.Map // from a *syntax to its hash of the text
}

func (k *sharedKey) hash(x *syntax, hash func(string) uint64) uint64 {
	const short = 256 // bytes, which are quicker to hash than to look up
	if len(k.text) <= short {
		return hash(k.text)
	}
	known, ok := k.hashes.Load(x)
	if !ok {
		known, _ = k.hashes.LoadOrStore(x, hash(k.text))
	}
	return known.(uint64)
}

// An Option changes how an expression is read. A prefix in the expression
// takes precedence over it.
type Option func(options) options // by value, which keeps the options off the heap

// WithDialect sets the dialect. The default is [Standard].
func WithDialect(d Dialect) Option {
	return func(o options) options { o.dialect = d; return o }
}

// WithLocation sets the zone in which the fields are read.
func WithLocation(loc *time.Location) Option {
	return func(o options) options { o.loc = loc; return o }
}

// WithHashKey sets the key, such as a job's name, from which H takes its
// values. They never change between releases. An empty key is no key.
func WithHashKey(key string) Option {
	var shared *sharedKey
	if key != "" {
		shared = &sharedKey{text: key}
	}
	return func(o options) options { o.key = shared; return o }
}

// WithAnchor sets an instant that @every and rate() count from, forward and
// back. The default, also for the zero time, is the Unix epoch, so replicas
// agree and restarts shift nothing.
func WithAnchor(t time.Time) Option {
	return func(o options) options { o.anchor = &t; return o }
}

// WithGap overrides the dialect's rule for times that the clocks skip.
func WithGap(g Gap) Option {
	return func(o options) options { o.gap = g; return o }
}

// WithFold overrides the dialect's rule for times that the clocks show twice.
func WithFold(f Fold) Option {
	return func(o options) options { o.fold = f; return o }
}

// Strict makes an error of every [Warning].
func Strict() Option {
	return func(o options) options { o.strict = true; return o }
}

func (o *options) check() error {
	switch {
	case !o.dialect.valid():
		return unknownDialect(o.dialect.String())
	case o.gap > GapRunAtEnd:
		return fmt.Errorf("cron: gap rule %d: must be GapSkip or GapRunAtEnd", o.gap)
	case o.fold > FoldBoth:
		return fmt.Errorf("cron: fold rule %d: must be FoldFirst, FoldSecond or FoldBoth", o.fold)
	}
	return nil
}
