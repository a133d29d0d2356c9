package cron

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// explain looks for one of the usual mistakes behind err, and returns the error
// that helps most.
func explain(x *syntax, body word, err *ParseError) *ParseError {
	if r, size := utf8.DecodeRuneInString(body.text); r == '`' || unicode.Is(unicode.Quotation_Mark, r) {
		return fault("", body.upTo(size), "remove the quotes around the expression")
	}
	if x.bare {
		return cmp.Or(typographicDash(body), err)
	}
	if first, rest := body.split(); (first.is("TZ") || first.is("CRON_TZ")) && rest.text != "" {
		return fault("", first, "write the zone as CRON_TZ=Europe/Berlin, with no spaces")
	}
	if other, ok := otherDialect(x, body); ok {
		err.reason += fmt.Sprintf("; this is valid in the %s dialect, but was read as %s", other.name, x.name)
		return err
	}
	if better := cmp.Or(trailingZone(x, body), foreignItem(body, err)); better != nil {
		return better
	}
	if advice := yearInSixFields(x, body); advice != "" {
		err.reason += advice
		return err
	}
	if command, ok := trailingCommand(x, body); ok {
		if command.at == err.Offset && err.Field != "" && !strings.ContainsFunc(command.text, notLetter) {
			err.reason += "; if " + command.text + " is a crontab line's command, leave it out" // or a misspelt day
			return err
		}
		return commandFault(command)
	}
	if better := foreignText(body); better != nil {
		return better
	}
	suspect := body
	if err.Field != "" {
		suspect = word{err.part, err.Offset}
	}
	if dash := typographicDash(suspect); dash != nil {
		dash.Field = err.Field
		return dash
	}
	return err
}

func typographicDash(w word) *ParseError {
	i := strings.IndexFunc(w.text, isTypographicDash)
	if i < 0 {
		return nil
	}
	r, size := utf8.DecodeRuneInString(w.text[i:])
	return fault("", w.from(i).upTo(size), fmt.Sprintf("%c (%U) is a typographic dash: write a plain -", r, r))
}

func notLetter(r rune) bool { return !unicode.IsLetter(r) }

func isTypographicDash(r rune) bool { return r != '-' && unicode.Is(unicode.Dash, r) }

// otherDialect returns a dialect that reads body where x doesn't.
func otherDialect(x *syntax, body word) (*syntax, bool) {
	if x.try(body) == nil {
		return nil, false // only a hash key is missing
	}
	for _, other := range dialects {
		if !other.lenient && other.try(body) == nil {
			return other, true
		}
	}
	return nil, false
}

// trailingCommand returns what follows a whole schedule in body, unless that looks
// like one more field.
func trailingCommand(x *syntax, body word) (word, bool) {
	fields := x.fewest
	if _, every := body.cutPrefix("@every"); every {
		fields = 2
	} else if body.startsWith('@') {
		fields = 1
	}
	rest := body
	for range fields {
		_, rest = rest.split()
	}
	for rest.text != "" {
		next, after := rest.split()
		if !looksLikeField(next) {
			return rest, x.try(body.upTo(rest.at-body.at).trim()) == nil
		}
		rest = after
	}
	return rest, false
}

func looksLikeField(w word) bool {
	_, named := weekdayFrom0.lookUp(w.upTo(min(len(w.text), 3)))
	return named || isHash(w) || w.is("L") || strings.ContainsAny(w.text[:1], "0123456789*?+,-")
}

func commandFault(command word) *ParseError {
	return fault("", command, command.text+" looks like a crontab line's command or comment: give the schedule alone")
}
