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
	"github.com/intervalok/intervalok/internal/span"
	"github.com/intervalok/intervalok/internal/timetext"
	"github.com/intervalok/intervalok/window"
)

// windows are those of one list in a spec. Each has a phrase that says when it is.
type windows struct {
	set     window.Set
	phrases []string
}

func (b *builder) windows(at place, list []Window) (all windows, _ error) {
	sets := make([]window.Set, len(list))
	for i, w := range list {
		set, phrase, err := b.window(at.index(i), w)
		if err != nil {
			return all, err
		}
		sets[i], all.phrases = set, append(all.phrases, phrase)
	}
	all.set = window.Union(sets...)
	return all, nil
}

func (b *builder) window(at place, w Window) (_ window.Set, phrase string, _ error) {
	var keys []string
	for i, given := range []bool{w.From != "", w.To != "", w.For != "", w.Days != "", len(w.Dates) > 0} {
		if given {
			keys = append(keys, []string{"from", "to", "for", "days", "dates"}[i])
		}
	}
	if keys == nil && w.Dates != nil {
		keys = []string{"dates"} // a year may have no holidays
	}
	switch found := english.List(keys); found {
	case "from and to":
		return b.fromTo(at, w)
	case "from and for":
		return b.lasting(at, w)
	case "days":
		e, err := b.parse(at.key("days"), w.Days)
		if err != nil {
			return window.Set{}, "", err
		}
		_, days := b.phrases(e)
		return window.Days(e, e.Location()), days, nil
	case "dates":
		return b.dates(at.key("dates"), w.Dates)
	case "":
		return window.Set{}, "", at.fault(errors.New("is empty: " + forms))
	default:
		return window.Set{}, "", at.fault(fmt.Errorf("has %s: %s", found, forms))
	}
}

const forms = `a window must have "from" and "to", or "from" and "for", or "days", or "dates"`

// An edge is where windows open or close.
type edge struct {
	intervalok.Series
	phrase     string
	start, end time.Time // if it is a time or a date, and no expression
}

var startsAsADate = regexp.MustCompile(`^\s*\d{4}-\d`)

func (b *builder) edge(at place, text string) (edge, error) {
	if startsAsADate.MatchString(text) {
		start, end, err := timetext.Parse(text, b.loc)
		if err != nil {
			return edge{}, at.badValue(text, err)
		}
		return edge{intervalok.At(start), english.DateTime(start), start, end}, nil
	}
	e, err := b.parse(at, text)
	if err != nil {
		return edge{}, err
	}
	whole, _ := b.phrases(e)
	return edge{Series: e, phrase: strings.TrimPrefix(whole, "at ")}, nil
}

func (b *builder) fromTo(at place, w Window) (set window.Set, phrase string, _ error) {
	from, err := b.edge(at.key("from"), w.From)
	if err != nil {
		return set, "", err
	}
	to, err := b.edge(at.key("to"), w.To)
	switch {
	case err != nil:
		return set, "", err
	case !to.end.Equal(to.start):
		return set, "", at.key("to").badValue(w.To, errors.New(`a date could mean its start or its end: give a time, or use "dates"`))
	case !to.start.IsZero() && !to.start.After(from.start):
		return set, "", at.key("to").badValue(w.To, errors.New(`must come after "from", or the window would never close`))
	case !to.start.IsZero() && from.UntilNext(to.start.Add(-1)) != intervalok.Never:
		b.warnings = append(b.warnings, fmt.Sprintf(`%s: "from" comes again after "to", and that window never closes`, at))
	}
	opens, daily := strings.CutSuffix(from.phrase, " every day")
	if !daily || !strings.HasSuffix(to.phrase, " every day") {
		opens = from.phrase
	}
	return window.FromTo(from.Series, to.Series), "from " + opens + " to " + strings.TrimSuffix(to.phrase, " every day"), nil
}

func (b *builder) lasting(at place, w Window) (set window.Set, phrase string, _ error) {
	from, err := b.edge(at.key("from"), w.From)
	if err != nil {
		return set, "", err
	}
	d, err := span.Parse(w.For)
	if err == nil && d <= 0 {
		err = errors.New("must be positive")
	}
	if err != nil {
		return set, "", at.key("for").badValue(w.For, err)
	}
	if phrase = from.phrase; !strings.HasPrefix(phrase, "every ") {
		phrase = "from " + phrase
	}
	return window.Lasting(from.Series, d), "for " + english.Duration(d) + " " + phrase, nil
}

func (b *builder) dates(at place, list []string) (_ window.Set, phrase string, _ error) {
	days := make([]time.Time, 0, len(list))
	for i, text := range list {
		start, end, err := timetext.Parse(text, b.loc)
		if err != nil || strings.ContainsAny(text, ":Zz+") {
			return window.Set{}, "", at.index(i).badValue(text, errors.New("must be a real date with the year first, such as 2026-12-25"))
		}
		if end.After(start) { // a zone may skip a whole day
			days = append(days, start)
		}
	}
	slices.SortFunc(days, time.Time.Compare)
	days = slices.CompactFunc(days, time.Time.Equal)
	if phrase = english.Quantity(len(days), "listed date"); len(days) > 0 && len(days) <= 3 {
		var names []string
		for _, day := range days {
			names = append(names, english.Date(day))
		}
		phrase = english.List(names)
	}
	return window.Days(intervalok.At(days...), b.loc), "on " + phrase, nil
}
