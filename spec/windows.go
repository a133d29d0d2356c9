package spec

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/internal/english"
	"github.com/intervalok/intervalok/internal/expression"
	"github.com/intervalok/intervalok/internal/localtime/timetext"
	"github.com/intervalok/intervalok/internal/span/spantext"
	"github.com/intervalok/intervalok/window"
)

// windows are those of one list in a spec.
type windows struct {
	given bool // the list has any, if only an empty list of dates
	set   window.Set
	each  []*parsedWindow // but for empty lists of dates
}

// A parsedWindow has dates, or days, or else it opens, and closes or has a length.
type parsedWindow struct {
	at   place
	name string

	dates         []time.Time // their starts
	days          expression.Schedule
	opens, closes *edge
	length        time.Duration
}

// An edge is where windows open or close: at an expression's occurrences, or once.
type edge struct {
	expression expression.Schedule
	start, end time.Time // a date has both
}

func (e *edge) series() intervalok.Series {
	if e.expression != nil {
		return e.expression
	}
	return intervalok.At(e.start)
}

// windows makes one set of all the dates, so that many lists cost no more than one.
func (b *builder) windows(at place, list []Window) windows {
	all := windows{given: len(list) > 0}
	var sets []window.Set
	var dates []time.Time
	for i := 0; i < len(list) && !b.full(); i++ {
		w := b.window(at, i, &list[i])
		switch {
		case w == nil:
			continue
		case w.dates != nil:
			dates = append(dates, w.dates...)
		case w.days != nil:
			sets = append(sets, window.Days(w.days, w.days.Location()))
		case w.closes != nil:
			sets = append(sets, window.FromTo(w.opens.series(), w.closes.series()))
		default:
			sets = append(sets, window.Lasting(w.opens.series(), w.length))
		}
		all.each = append(all.each, w)
	}
	if dates != nil {
		sets = append(sets, window.Days(intervalok.At(dates...), b.loc))
	}
	all.set = window.Union(sets...)
	return all
}

// The keys of a window, as bits.
const (
	hasFrom = 1 << iota
	hasTo
	hasFor
	hasDays
	hasDates
)

// window returns nil for a window that has a fault, or no dates.
func (b *builder) window(list place, i int, w *Window) *parsedWindow {
	form := 0
	for bit, given := range [...]bool{w.From != "", w.To != "", w.For != "", w.Days != "", len(w.Dates) > 0} {
		if given {
			form |= 1 << bit
		}
	}
	if form == 0 && w.Dates != nil {
		return nil // a year may have no holidays
	}
	at := list.index(i)
	p := &parsedWindow{at: at, name: w.Name}
	var ok bool
	switch form {
	case hasFrom | hasTo:
		ok = b.fromTo(p, w)
	case hasFrom | hasFor:
		ok = b.lasting(p, w)
	case hasDays:
		p.days = b.parse(at.key("days"), w.Days)
		ok = p.days != nil
	case hasDates:
		p.dates = b.dates(at, w.Dates)
		ok = p.dates != nil
	default:
		b.fail(at.fault(formError(form)))
	}
	if !ok {
		return nil
	}
	return p
}

func formError(form int) error {
	const forms = `a window must have "from" and "to", or "from" and "for", or "days", or "dates"`
	var keys []string
	for bit, key := range []string{"from", "to", "for", "days", "dates"} {
		if form&(1<<bit) != 0 {
			keys = append(keys, key)
		}
	}
	if keys == nil {
		return errors.New("is empty: " + forms)
	}
	return fmt.Errorf("has %s: %s", english.List(keys), forms)
}

var startsAsADate = regexp.MustCompile(`^\d{4}-\d`)

// edge returns nil if the text has a fault.
func (b *builder) edge(at place, text string) *edge {
	if startsAsADate.MatchString(strings.TrimSpace(text)) {
		start, end, err := timetext.Parse(text, b.loc)
		if err != nil {
			b.fail(at.badValue(text, err))
			return nil
		}
		return &edge{start: start, end: end}
	}
	if e := b.parse(at, text); e != nil {
		return &edge{expression: e}
	}
	return nil
}

func (b *builder) fromTo(p *parsedWindow, w *Window) bool {
	to := p.at.key("to")
	p.opens, p.closes = b.edge(p.at.key("from"), w.From), b.edge(to, w.To)
	switch {
	case p.closes == nil:
	case !p.closes.end.Equal(p.closes.start):
		b.fail(to.badValue(w.To, errors.New(`a date could mean its start or its end: give a time, or use "dates"`)))
	case p.opens == nil:
	case p.closes.expression == nil && !p.closes.start.After(p.opens.start):
		b.fail(to.badValue(w.To, errors.New(`must come after "from", or the window would never close`)))
	default:
		return true
	}
	return false
}

func (b *builder) lasting(p *parsedWindow, w *Window) bool {
	p.opens = b.edge(p.at.key("from"), w.From)
	var err error
	p.length, err = spantext.Parse(w.For)
	if err == nil && p.length <= 0 {
		err = errors.New("must be positive")
	}
	if err != nil {
		b.fail(p.at.key("for").badValue(w.For, err))
	}
	return p.opens != nil && err == nil
}

// dates returns the starts of the days, in order.
func (b *builder) dates(at place, list []string) (days []time.Time) {
	for i := 0; i < len(list) && !b.full(); i++ {
		start, end, err := timetext.Parse(list[i], b.loc)
		switch {
		case err != nil || strings.ContainsAny(list[i], ":Zz+"):
			b.fail(at.key("dates").index(i).badValue(list[i], errors.New("must be a real date with the year first, such as 2026-12-25")))
		case end.After(start): // a zone may skip a whole day
			days = append(days, start)
		}
	}
	slices.SortFunc(days, time.Time.Compare)
	return slices.CompactFunc(days, time.Time.Equal)
}

// OpenHours returns the time that the spec allows: During, or else all time,
// without Except, from Start to End. It makes a stored spec a working calendar,
// for [window.Set.Add] and [window.Set.Elapsed].
//
// It doesn't need At, and ignores At, Offset, Roll and Nth. The error is an [ErrorList].
func (s Spec) OpenHours() (window.Set, error) {
	s.At = nil
	b, err := s.read((*builder).readExcept, (*builder).readDuring, (*builder).readBounds)
	if err != nil {
		return window.Set{}, err
	}
	dawn, noEnd := intervalok.At(time.Unix(-1<<60, 0)), intervalok.At()
	open, closed := b.during.set, []window.Set{b.except.set}
	if !b.during.given {
		open = window.FromTo(dawn, noEnd)
	}
	if !b.start.IsZero() {
		closed = append(closed, window.FromTo(dawn, intervalok.At(b.start)))
	}
	if !b.end.IsZero() {
		closed = append(closed, window.FromTo(intervalok.At(b.end), noEnd))
	}
	return open.Without(window.Union(closed...)), nil
}
