package cron

import (
	"cmp"
	"strings"

	robfig "github.com/robfig/cron/v3"
)

var kubernetes = syntax{
	name: "Kubernetes", read: readKubernetes, warnings: kubernetesWarnings, notes: kubernetesNotes, lenient: true, robfigZones: true,
	fewest: 5, most: 5, shape: fiveFields,
	weekday: &weekdayTo6, year: &yearTo9999,
	fixed: clockRules{GapSkip, FoldBoth}, wild: clockRules{GapSkip, FoldBoth},
}

// readKubernetes has robfig read a body. That never gets to see a zone prefix,
// which it panics on when nothing follows.
func readKubernetes(p parser, body word) *ParseError {
	text := body.text
	if body.startsWith('@') {
		text = strings.ToLower(strings.Join(strings.Fields(text), " "))
	}
	r, err := robfig.ParseStandard(text)
	if err != nil {
		return locateRefusal(p.syntax, body, err)
	}
	p.s.adopt(r, p.anchor)
	minute, rest := body.split()
	p.s.wild = starred(minute) || starred(rest)
	return nil
}

// locateRefusal finds the part of body that robfig refused, since its errors
// name no field.
func locateRefusal(x *syntax, body word, refusal error) *ParseError {
	if body.startsWith('@') {
		return cmp.Or(standard.try(body), fault("", body, refusal.Error()))
	}
	var words layout
	if err := words.read(body, x); err != nil {
		return err
	}
	for at := atMinute; at <= atWeekday; at++ {
		alone := []string{"*", "*", "*", "*", "*"}
		alone[at-atMinute] = words[at].text
		if _, err := robfig.ParseStandard(" " + strings.Join(alone, " ")); err != nil {
			f := x.field(at)
			return fault(f.name, words[at], f.limits()+", in ranges that run forward ("+err.Error()+")")
		}
	}
	return fault("", body, refusal.Error())
}

func kubernetesWarnings(s *Schedule, words *layout) []*ParseError {
	day, weekday := words[atDay], words[atWeekday]
	switch {
	case !bothRestricted(day, weekday):
		return nil
	case s.cal.Days.Either || !starred(day) && !starred(weekday):
		return []*ParseError{bothDaysFault(weekday, eitherRuns)}
	}
	return []*ParseError{bothDaysFault(weekday, mustMatchBoth)}
}

func kubernetesNotes(s *Schedule, _ *layout) (notes []*ParseError) {
	if s.zonePrefixed {
		notes = append(notes, fault("", word{}, "the zone prefix counts here, but Kubernetes refuses one in a new CronJob: set its spec.timeZone"))
	}
	if s.body.startsWith('@') && s.body.text != strings.ToLower(s.body.text) {
		notes = append(notes, fault("", s.body, "it runs here, but Kubernetes takes a descriptor only in lower case"))
	}
	return notes
}
