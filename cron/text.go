package cron

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/intervalok/intervalok/internal/tzname"
)

// The text form is the expression, after a KEY=value prefix for each option
// that bears on it. Stored schedules rest on these spellings.
var (
	gapNames  = []string{GapSkip: "skip", GapRunAtEnd: "end"}
	foldNames = []string{FoldFirst: "first", FoldSecond: "second", FoldBoth: "both"}
)

const (
	// neverText stands for the zero Schedule, so that empty text stays an error.
	neverText = "@never"
	// maxText leaves room for prefixes before the longest expression.
	maxText = maxExpr + 512
)

// String returns the same text as MarshalText, but names a zone even where
// MarshalText would refuse it.
func (s *Schedule) String() string {
	text, _ := s.text()
	return text
}

// MarshalText returns text that keeps the schedule's whole meaning, such as
// "DIALECT=quartz CRON_TZ=Europe/Berlin 0 30 2 ? * 2-6". A plain Standard
// expression stays plain, and the zero Schedule is "@never". A zone that can't
// be loaded again by name or offset is an error.
func (s Schedule) MarshalText() ([]byte, error) {
	text, err := s.text()
	if err != nil {
		return nil, fmt.Errorf("cron: %w", err)
	}
	return []byte(text), nil
}

// UnmarshalText reads what MarshalText wrote, or any Standard expression. On
// an error it leaves s as it was.
func (s *Schedule) UnmarshalText(text []byte) error {
	if (word{string(text), 0}).trim().is(neverText) {
		*s = Schedule{}
		return nil
	}
	parsed, err := parse(string(text), options{}, maxText)
	if err == nil {
		*s = *parsed
	}
	return err
}

func (s *Schedule) text() (string, error) {
	if s == nil || s.expr == "" {
		return neverText, nil
	}
	var words []string
	var zoneErr, anchorErr error
	if s.dialect != Standard {
		words = append(words, "DIALECT="+s.dialect.String())
	}
	gap, fold := s.dialect.transitionRules(s.wild)
	if s.gap != gap {
		words = append(words, "GAP="+gapNames[s.gap])
	}
	if s.fold != fold {
		words = append(words, "FOLD="+foldNames[s.fold])
	}
	if s.hashed {
		words = append(words, fmt.Sprintf("HASH=%016x", s.hash))
	}
	if s.every != nil && !s.every.anchor.IsZero() {
		anchor := s.every.anchor.UTC()
		_, anchorErr = anchor.MarshalText()
		words = append(words, "ANCHOR="+anchor.Format(time.RFC3339Nano))
	}
	if s.loc != nil {
		var name string
		if name, zoneErr = tzname.Of(s.loc); zoneErr != nil {
			name = s.loc.String()
		}
		words = append(words, "CRON_TZ="+name)
	}
	words = append(words, strings.Fields(s.expr[s.bodyAt:])...)
	return strings.Join(words, " "), errors.Join(zoneErr, anchorErr)
}

// prefixes reads the KEY=value words that expr starts with, and returns the
// rest. A caller who asks for another system's dialect gets only the zone
// prefix, as that system would refuse the others.
func (p *parser) prefixes(expr word) (word, *ParseError) {
	asked := p.dialect
	var seen []string
	for expr.text != "" && expr.text[0] >= 'A' {
		prefix, rest := expr.split()
		name, value, ok := prefix.cut('=')
		key := strings.ToUpper(name.text)
		if key == "TZ" {
			key = "CRON_TZ"
		}
		if !ok || key != "CRON_TZ" && asked != Standard {
			break
		}
		if slices.Contains(seen, key) {
			return expr, fault("", prefix, key+" is given twice")
		}
		seen = append(seen, key)
		if key == "CRON_TZ" {
			if err := p.zone(value, asked); err != nil {
				return expr, err
			}
		} else if want := p.setting(key, value.text); want != "" {
			return expr, fault("", prefix, want)
		}
		expr = rest
	}
	return expr, nil
}

func (p *parser) zone(name word, asked Dialect) *ParseError {
	loc, err := tzname.Load(name.text)
	switch {
	case asked == Kubernetes && name.text == "": // to robfig, no name is UTC
		p.loc = time.UTC
	case asked == Kubernetes && loc == time.Local: // and Local is no zone
	case err != nil:
		return fault("zone", name, err.Error())
	default:
		p.loc = loc
	}
	return nil
}

// setting applies a prefix, or returns what would be right.
func (p *parser) setting(key, value string) (want string) {
	var err error
	switch key {
	case "DIALECT":
		if p.dialect.UnmarshalText([]byte(value)) != nil {
			return wantDialect
		}
	case "GAP":
		if p.gap = Gap(max(slices.Index(gapNames, strings.ToLower(value)), 0)); p.gap == 0 {
			return "must be skip or end"
		}
	case "FOLD":
		if p.fold = Fold(max(slices.Index(foldNames, strings.ToLower(value)), 0)); p.fold == 0 {
			return "must be first, second or both"
		}
	case "HASH":
		p.keyed = true
		if p.hash, err = strconv.ParseUint(value, 16, 64); err != nil {
			return "must be up to 16 hexadecimal digits"
		}
	case "ANCHOR":
		p.anchor, err = time.Parse(time.RFC3339, strings.ToUpper(value))
		if year := p.anchor.UTC().Year(); err != nil || year < 0 || year > lastYear {
			return "must be an RFC 3339 time such as 2026-01-02T15:04:05Z"
		}
	default:
		return "unknown prefix: must be CRON_TZ, TZ, DIALECT, GAP, FOLD, HASH or ANCHOR"
	}
	return ""
}
