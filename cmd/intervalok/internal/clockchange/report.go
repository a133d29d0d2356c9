package clockchange

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/intervalok/intervalok/internal/english"
	"github.com/intervalok/intervalok/internal/localtime/civil"
	"github.com/intervalok/intervalok/internal/localtime/zone"
	"github.com/intervalok/intervalok/internal/roll"
	"github.com/intervalok/intervalok/internal/seek"
)

// A Day is the runs of one day on which a gap or fold has the same effect.
type Day []Change

// Year returns the days of the 12 months from a time on.
func Year(s seek.Series, from time.Time) (all []Day) {
	byDayAndEffect := func(a, b Change) int {
		return cmp.Or(cmp.Compare(civil.Midnight(a.Wall), civil.Midnight(b.Wall)), cmp.Compare(a.Effect, b.Effect))
	}
	changes := Of(s, from.Add(-1), from.AddDate(1, 0, 0).Add(-1))
	for slices.SortStableFunc(changes, byDayAndEffect); len(changes) > 0; {
		n := slices.IndexFunc(changes, func(c Change) bool { return byDayAndEffect(c, changes[0]) != 0 })
		if n < 0 {
			n = len(changes)
		}
		all, changes = append(all, changes[:n]), changes[n:]
	}
	return all
}

func (c Day) fixed() bool {
	return slices.ContainsFunc(c, func(run Change) bool { return run.Fixed })
}

// Effect returns what happens to the runs.
func (c Day) Effect() Effect { return c[0].Effect }

// Harmful reports whether a set time of day runs other than once. A steady
// rhythm is meant to follow elapsed time.
func (c Day) Harmful() bool { return c.fixed() && c[0].Effect != Moved }

func timeOfDay(run Change) string {
	if run.Wall%60 != 0 {
		return civil.Time(run.Wall).Format(time.TimeOnly)
	}
	return civil.Time(run.Wall).Format("15:04")
}

func (c Day) times() []string {
	times := make([]string, len(c))
	for i, run := range c {
		times[i] = timeOfDay(run)
	}
	return times
}

// String lists the runs, and names the clock change.
func (c Day) String() string {
	const longestList = 12
	day := civil.Time(c[0].Wall)
	text := fmt.Sprintf("%s through %s (%d runs)", timeOfDay(c[0]), timeOfDay(c[len(c)-1]), len(c))
	if len(c) <= longestList {
		text = english.List(c.times())
	}
	text = day.Format("2006-01-02 ") + text
	switch first, last := c[0].At, c[len(c)-1].At; {
	case c[0].Fold:
		return text + ", as the clocks go back on " + day.Format("2 January")
	case c[0].Effect == Moved && first.Equal(last):
		text += first.Format(" to 15:04 MST")
	case c[0].Effect == Moved:
		text += first.Format(" to 15:04") + last.Format(" through 15:04 MST")
	}
	return text + ", as the clocks go forward on " + day.Format("2 January")
}

// MarshalJSON writes the form that the command documents.
func (c Day) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Effect Effect   `json:"effect"`
		Date   string   `json:"date"`
		Times  []string `json:"times"`
		Fixed  bool     `json:"fixed"`
	}{c[0].Effect, civil.Time(c[0].Wall).Format(time.DateOnly), c.times(), c.fixed()})
}

// Note says what a gap or fold in loc has to do with the occurrence t,
// whose neighbour in the table is last.
func Note(s seek.Series, loc *time.Location, last, t time.Time) string {
	if !followsWallClock(s, loc) {
		return ""
	}
	if r := zone.Read(loc, civil.Of(t.In(loc))); r.Passes == 2 {
		if t.Unix() == r.First {
			return "fold: first of two passes"
		}
		return "fold: second of two passes"
	}
	from, to := last, t
	if t.Before(last) {
		from, to = t.Add(-1), last.Add(-1)
	}
	for _, change := range Of(s, from, to) {
		if !change.Fold {
			return "gap: the clocks skip " + civil.Time(change.Wall).Format("2006-01-02 15:04")
		}
	}
	return ""
}

func followsWallClock(s seek.Series, loc *time.Location) bool {
	expressions, stages := takeApart(s)
	return slices.ContainsFunc(expressions, func(e expression) bool {
		for range e.Clocks(loc) {
			return true
		}
		return false
	}) ||
		slices.ContainsFunc(stages, func(stage seek.Stage) bool {
			_, rolls := stage.Apply(seek.Times{}).(*roll.Roll)
			return rolls
		})
}
