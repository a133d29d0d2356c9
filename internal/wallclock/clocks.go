package wallclock

import (
	"time"

	"github.com/intervalok/intervalok/internal/seek"
)

// Through these, a series shows the command what gaps and folds do to it.

// An Expression is the searcher of a cron schedule or a rule.
type Expression interface {
	seek.Searcher
	// Clocks returns the sets of civil times that its occurrences come from.
	Clocks(reference *time.Location) []Clock
}

// A Clock is a set of civil times in a zone.
type Clock struct {
	*Search
	Fixed bool // its times are set times of day, and not the beats of a steady rhythm
}

// A Pipeline is the searcher of a spec.
type Pipeline interface {
	seek.Searcher
	// Stages returns the expressions, and what is then done to their union.
	Stages() ([]Expression, []Stage)
}

// A Stage moves or drops occurrences.
type Stage struct {
	Apply func(seek.Searcher) seek.Searcher
	Delay time.Duration // if it moves them all, by about how much
}
