package cron

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/intervalok/intervalok/internal/localtime/tzname"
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
//
// Each option that bears on the meaning becomes a prefix, which [Parse] reads too:
//
//	DIALECT=quartz                WithDialect
//	GAP=skip or end               WithGap
//	FOLD=first, second or both    WithFold
//	HASH=2c26b46b68ffc68f         WithHashKey: the key's hash, and not the key
//	ANCHOR=2026-01-01T00:00:00Z   WithAnchor
//	CRON_TZ=Europe/Berlin         WithLocation
func (s Schedule) MarshalText() ([]byte, error) {
	text, err := s.text()
	if err != nil {
		return nil, fmt.Errorf("cron: %w", err)
	}
	return []byte(text), nil
}

// UnmarshalText reads what MarshalText wrote, or any Standard expression. As the text may
// have been stored, what [Parse] refuses as sure to be misread is only a [Warning] here. On
// an error it leaves s as it was.
func (s *Schedule) UnmarshalText(text []byte) error {
	if (word{string(text), 0}).trim().is(neverText) {
		*s = Schedule{}
		return nil
	}
	parsed, err := parse(string(text), options{stored: true}, maxText)
	if err == nil {
		*s = *parsed
	}
	return err
}

func (s *Schedule) text() (string, error) {
	if s == nil || s.body.text == "" {
		return neverText, nil
	}
	var words []string
	var zoneErr, anchorErr error
	if s.dialect != Standard {
		words = append(words, "DIALECT="+s.dialect.String())
	}
	own := dialects[s.dialect].clockRules(s.wild)
	if s.gap != own.gap {
		words = append(words, "GAP="+gapNames[s.gap])
	}
	if s.fold != own.fold {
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
	words = append(words, strings.Fields(s.body.text)...)
	return strings.Join(words, " "), errors.Join(zoneErr, anchorErr)
}
