package window

import (
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/internal/facet"
	"github.com/intervalok/intervalok/internal/search"
	"github.com/intervalok/intervalok/internal/span"
	"github.com/intervalok/intervalok/internal/zone"
)

// FromTo returns the windows from each occurrence of opens to the first of
// closes strictly after it. One with no closing after it stays open.
func FromTo(opens, closes intervalok.Series) Set { return setOf(fromTo{opens, closes}) }

type fromTo struct{ opens, closes intervalok.Series }

func (w fromTo) stretch(t time.Time, dir facet.Direction) (bool, time.Duration) {
	inside := w.contains(t)
	switch {
	case dir == facet.Forward && inside:
		return true, w.closes.UntilNext(t)
	case dir == facet.Forward:
		return false, w.opens.UntilNext(t)
	}
	opened, hasOpened := intervalok.Latest(w.opens, t)
	switch {
	case !hasOpened:
		return false, intervalok.Never
	case !inside:
		return false, backTo(w.closes, opened, t)
	}
	if closed, hasClosed := intervalok.Latest(w.closes, t); hasClosed {
		return true, backTo(w.opens, closed.Add(-1), t)
	}
	return true, backTo(w.opens, opened.Add(1-span.Far), t)
}

// contains reports whether the last opening is no older than the last closing.
func (w fromTo) contains(t time.Time) bool {
	for t = t.Add(1); ; t = t.Add(1 - span.Far) {
		if opened, closed := w.opens.SincePrev(t), w.closes.SincePrev(t); opened != span.Far || closed != span.Far {
			return opened != intervalok.Never && opened <= closed
		}
	}
}

// backTo returns the length from t back through the first occurrence of s after
// a time. There is one at or before t, unless s has changed in the meantime.
func backTo(s intervalok.Series, after, t time.Time) time.Duration {
	first, _ := intervalok.Next(s, after)
	return backThrough(first, t)
}

func backThrough(first, t time.Time) time.Duration { return max(span.Between(first.Add(-1), t), 1) }

// Lasting returns the windows that start at each occurrence of opens and last
// for d, in elapsed time. It is empty unless d is positive.
func Lasting(opens intervalok.Series, d time.Duration) Set {
	if d <= 0 {
		return Set{}
	}
	return setOf(lasting{opens, d})
}

type lasting struct {
	opens  intervalok.Series
	length time.Duration
}

func (w lasting) stretch(t time.Time, dir facet.Direction) (bool, time.Duration) {
	opened, hasOpened := intervalok.Latest(w.opens, t)
	closes := opened.Add(w.length)
	switch inside := hasOpened && t.Before(closes); {
	case dir == facet.Forward && inside:
		return true, span.Between(t, closes)
	case dir == facet.Forward:
		return false, w.opens.UntilNext(t)
	case inside:
		return true, backTo(w.opens, t.Add(-w.length), t)
	case hasOpened:
		return false, backThrough(closes, t)
	}
	return false, intervalok.Never
}

// Days returns the whole days in loc on which s has an occurrence, in the years
// 1 to 9999. A series with no zone of its own is read in loc. A nil loc means the
// zone of the reference.
func Days(s intervalok.Series, loc *time.Location) Set { return setOf(days{s, loc}) }

type days struct {
	series intervalok.Series
	loc    *time.Location
}

func (w days) stretch(t time.Time, dir facet.Direction) (bool, time.Duration) {
	if length, out := outOfRange(t, dir); out {
		return false, length
	}
	loc := zone.For(w.loc, t)
	start, end := zone.Day(loc, t.Unix())
	// Look from just outside the day, through it and beyond.
	from := time.Unix(start-1, 1e9-1)
	if dir == facet.Backward {
		from = time.Unix(end, 0)
	}
	d := facet.Nearest(w.series, from.In(loc), dir, intervalok.Never)
	if d == intervalok.Never {
		return false, d
	}
	nearest := dir.Move(from, d).Unix()
	if nearest >= start && nearest < end {
		return true, lengthIn(t, dir, start, end)
	}
	start, end = zone.Day(loc, nearest)
	return false, lengthIn(t, dir, end, start)
}

// lengthIn returns the length from t up to the Unix time end or, looking back,
// through the Unix time start.
func lengthIn(t time.Time, dir facet.Direction, start, end int64) time.Duration {
	const longest = 8e9 // seconds, which a Duration holds
	if dir == facet.Backward {
		return time.Duration(min(t.Unix()-start, longest))*time.Second + time.Duration(t.Nanosecond()) + 1
	}
	return time.Duration(min(end-t.Unix(), longest))*time.Second - time.Duration(t.Nanosecond())
}

// outOfRange reports whether t is outside the years that have local days, and
// for how long that stays so.
func outOfRange(t time.Time, dir facet.Direction) (time.Duration, bool) {
	switch early, late := t.Unix() < search.FirstInstant, t.Unix() > search.LastInstant; {
	case !early && !late:
		return 0, false
	case early == (dir == facet.Forward):
		return lengthIn(t, dir, search.LastInstant+1, search.FirstInstant), true
	}
	return intervalok.Never, true
}
