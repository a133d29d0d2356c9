package cron

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/intervalok/intervalok/internal/localtime/civil"
	"github.com/intervalok/intervalok/internal/localtime/tzname"
)

// prefixes reads the KEY=value words that expr starts with, and returns the
// rest.
func (s *Schedule) prefixes(expr word, o *options) (word, *ParseError) {
	asked := o.dialect
	var seen []string
	for expr.text != "" && expr.text[0] >= 'A' {
		prefix, rest := expr.split()
		name, value, ok := prefix.cut('=')
		key := strings.ToUpper(name.text)
		if key == "TZ" {
			key = "CRON_TZ"
		}
		if !ok {
			break
		}
		if slices.Contains(seen, key) {
			return expr, fault("", prefix, key+" is given twice")
		}
		seen = append(seen, key)
		if key == "CRON_TZ" {
			s.zonePrefixed = true
			if err := o.zone(value, dialects[asked]); err != nil {
				return expr, err
			}
		} else if want := s.setting(key, value.text, o); want != "" {
			return expr, fault("", prefix, want)
		}
		expr = rest
	}
	return expr, nil
}

func (o *options) zone(name word, asked *syntax) *ParseError {
	loc, err := tzname.Load(name.text)
	switch {
	case asked.robfigZones && name.text == "":
		o.loc = time.UTC
	case asked.robfigZones && loc == time.Local:
	case err != nil:
		return fault("zone", name, err.Error())
	default:
		o.loc = loc
	}
	return nil
}

// setting applies a prefix, or returns what would be right.
func (s *Schedule) setting(key, value string, o *options) (want string) {
	var err error
	switch key {
	case "DIALECT":
		if o.dialect.UnmarshalText([]byte(value)) != nil {
			return wantDialect()
		}
	case "GAP":
		o.gap = Gap(max(slices.Index(gapNames, strings.ToLower(value)), 0))
		if o.gap == 0 {
			return "must be skip or end"
		}
	case "FOLD":
		o.fold = Fold(max(slices.Index(foldNames, strings.ToLower(value)), 0))
		if o.fold == 0 {
			return "must be first, second or both"
		}
	case "HASH":
		s.hashGiven = true
		if s.hash, err = strconv.ParseUint(value, 16, 64); err != nil {
			return "must be up to 16 hexadecimal digits"
		}
	case "ANCHOR":
		anchor, err := time.Parse(time.RFC3339, strings.ToUpper(value))
		if year := anchor.UTC().Year(); err != nil || year < 0 || year > civil.LastYear {
			return "must be an RFC 3339 time such as 2026-01-02T15:04:05Z"
		}
		o.anchor = &anchor
	default:
		return "unknown prefix: must be CRON_TZ, TZ, DIALECT, GAP, FOLD, HASH or ANCHOR"
	}
	return ""
}
