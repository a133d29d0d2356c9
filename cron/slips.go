package cron

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// explain looks for one of the usual slips behind err, and returns the error
// that helps most.
func (p *parser) explain(body word, err *ParseError) *ParseError {
	if r, size := utf8.DecodeRuneInString(body.text); r == '`' || unicode.Is(unicode.Quotation_Mark, r) {
		return fault("", body.upTo(size), "remove the quotes around the expression")
	}
	if first, rest := body.split(); (first.is("TZ") || first.is("CRON_TZ")) && rest.text != "" {
		return fault("", first, "write the zone as CRON_TZ=Europe/Berlin, with no spaces")
	}
	if d, ok := p.otherDialect(body); ok {
		err.reason += fmt.Sprintf("; this is valid in the %s dialect, but was read as %s", dialects[d].name, dialects[p.dialect].name)
		return err
	}
	if command, ok := p.command(body); ok {
		if command.at == err.Offset && err.Field != "" && !strings.ContainsFunc(command.text, notLetter) {
			err.reason += "; if " + command.text + " is a crontab line's command, leave it out" // or a misspelt day
			return err
		}
		return commandFault(command)
	}
	suspect := body
	if err.Field != "" {
		suspect = word{err.part, err.Offset}
	}
	if i := strings.IndexFunc(suspect.text, isTypographicDash); i >= 0 {
		r, size := utf8.DecodeRuneInString(suspect.text[i:])
		return fault(err.Field, suspect.from(i).upTo(size), fmt.Sprintf("%c (%U) is a typographic dash: write a plain -", r, r))
	}
	return err
}

func notLetter(r rune) bool { return !unicode.IsLetter(r) }

func isTypographicDash(r rune) bool { return r != '-' && unicode.Is(unicode.Dash, r) }

// accepts reports whether a dialect reads body.
func accepts(d Dialect, body word) bool {
	p := parser{options{dialect: d, keyed: true}, new(Schedule)}
	return p.body(body) == nil
}

// otherDialect returns a dialect that reads body where the parser's doesn't.
// It never suggests Kubernetes, which lets mistakes such as "*-5" through.
func (p *parser) otherDialect(body word) (Dialect, bool) {
	if accepts(p.dialect, body) {
		return 0, false // only a hash key is missing
	}
	for _, d := range []Dialect{EventBridge, Quartz, Standard} {
		if accepts(d, body) {
			return d, true
		}
	}
	return 0, false
}

// command returns what follows a whole schedule in body, unless that looks
// like one more field.
func (p *parser) command(body word) (word, bool) {
	fields := dialects[p.dialect].fewest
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
			return rest, accepts(p.dialect, body.upTo(rest.at-body.at).trim())
		}
		rest = after
	}
	return rest, false
}

func looksLikeField(w word) bool {
	_, named := weekdayFrom0.lookUp(w.upTo(min(len(w.text), 3)))
	_, hashed := w.cutPrefix("H(")
	return named || hashed || w.is("H") || w.is("L") || strings.ContainsAny(w.text[:1], "0123456789*?+,-")
}

func commandFault(command word) *ParseError {
	return fault("", command, command.text+" looks like a crontab line's command or comment: give the schedule alone")
}
