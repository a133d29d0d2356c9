package backoff

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/intervalok/intervalok/internal/span"
	"github.com/intervalok/intervalok/internal/span/spantext"
)

const maxPolicyText = 4096

// A ParseError is a fault in a policy's text.
type ParseError struct {
	Text   string
	Offset int // in bytes, of the failing part of Text
	reason string
}

// Error names the failing part and says what would be right.
func (e *ParseError) Error() string { return "backoff: " + e.reason }

// ParsePolicy reads text such as "full base=500ms cap=1m multiplier=2": a
// strategy's name and any of the keys base, cap, multiplier, randomizer, steps and
// reset-after, in any order and letter case. What is left out takes its default.
// In a duration, d is 24 hours.
//
// Steps are a list, as in "steps=1h,1d,3d". With steps, the strategy is none unless
// one is named, and the key may be left out: "2s" is a constant delay.
//
// Text over 4 KiB is refused. The error is a [*ParseError].
func ParsePolicy(text string) (Policy, error) {
	if len(text) > maxPolicyText {
		return Policy{}, &ParseError{text, maxPolicyText, fmt.Sprintf("policy of %d bytes: must be at most %d", len(text), maxPolicyText)}
	}
	type place struct {
		offset int
		word   string
	}
	fail := func(at place, want string) error {
		return &ParseError{text, at.offset, fmt.Sprintf("%q in policy %q: %s", at.word, text, want)}
	}

	var draft policyDraft
	seen := map[string]place{}
	for w := range words(text) {
		at := place{w.offset, w.text}
		key, value := keyStrategy, at.word
		if w.hasValue {
			key, value = strings.ToLower(w.key), w.value
		} else if strings.ContainsAny(at.word[:1], "0123456789.+-") {
			key = keySteps
		}
		if key == "reset_after" || key == "resetafter" {
			key = keyResetAfter
		}
		if err := draft.set(key, value); err != nil {
			return Policy{}, fail(at, err.Error())
		}
		if _, twice := seen[key]; twice {
			return Policy{}, fail(at, "the "+key+" is given twice")
		}
		seen[key] = at
	}
	if len(seen) == 0 {
		return Policy{}, &ParseError{text, 0, `empty policy: write one such as "full base=500ms cap=1m"`}
	}
	if _, ok := seen[keySteps]; ok {
		for _, key := range []string{keyBase, keyMultiplier} {
			if at, both := seen[key]; both {
				return Policy{}, fail(at, "steps replace the "+key+": give one or the other")
			}
		}
		_, named := seen[keyStrategy]
		if at := seen[keySteps]; named && !strings.ContainsAny(at.word, "=,") {
			return Policy{}, fail(at, "beside a strategy, one duration must be key=value: write base="+at.word+" for a delay that grows, or steps="+at.word+" for a constant one")
		}
		if !named {
			draft.strategy = NoJitter
		}
	}
	p, err := NewPolicy(draft.strategy, draft.base, draft.opts...)
	if bad, ok := errors.AsType[*settingError](err); ok {
		return Policy{}, fail(seen[bad.key], "the "+bad.key+" "+bad.want)
	}
	return p, err
}

// A policyDraft collects the arguments for NewPolicy.
type policyDraft struct {
	strategy Strategy
	base     time.Duration
	opts     []Option
}

func (p *policyDraft) set(key, value string) error {
	d, notDuration := spantext.Parse(value)
	switch key {
	case keyStrategy:
		if p.strategy.UnmarshalText([]byte(value)) != nil {
			return fmt.Errorf("must be key=value, a list of delays such as 1m,5m, or a strategy (%s)", strings.Join(strategyNames, ", "))
		}
	case keyBase:
		p.base = d
		return notDuration
	case keyCap:
		if notDuration == nil && d == 0 {
			return errors.New("the cap must be at least the base, or be left out for the default")
		}
		p.opts = append(p.opts, WithCap(d))
		return notDuration
	case keyResetAfter:
		p.opts = append(p.opts, WithResetAfter(d))
		return notDuration
	case keySteps:
		list, err := parseSteps(value)
		p.opts = append(p.opts, WithSteps(list...))
		return err
	case keyMultiplier:
		f, err := strconv.ParseFloat(value, 64)
		if err != nil {
			return errors.New("must be a number such as 1.5")
		}
		p.opts = append(p.opts, WithMultiplier(f))
	case keyRandomizer:
		n, err := strconv.Atoi(strings.TrimSuffix(value, "%"))
		if err != nil {
			return errors.New("must be a whole percentage, 0 to 100")
		}
		p.opts = append(p.opts, WithRandomizer(n))
	default:
		return errors.New("unknown key: must be base, cap, multiplier, randomizer, steps or reset-after")
	}
	return nil
}

// String returns the text that [ParsePolicy] reads. It spells out every
// setting that the strategy uses.
func (p Policy) String() string {
	s := p.settings()
	text := fmt.Sprintf("%v %s=%s %s=%s", s.strategy, keyBase, spantext.Exact(s.base), keyCap, spantext.Exact(s.cap))
	switch {
	case s.steps != "":
		text = fmt.Sprintf("%v %s=%v", s.strategy, keySteps, s.steps)
		if s.cap != span.Max {
			text += fmt.Sprintf(" %s=%s", keyCap, spantext.ExactWithDays(s.cap))
		}
	case s.strategy != DecorrelatedJitter || s.multiplier != defaultMultiplier:
		text += fmt.Sprintf(" %s=%v", keyMultiplier, s.multiplier)
	}
	if s.strategy == PercentJitter || s.randomizer != defaultRandomizer {
		text += fmt.Sprintf(" %s=%d", keyRandomizer, s.randomizer)
	}
	if s.resetAfter != 0 {
		text += fmt.Sprintf(" %s=%s", keyResetAfter, spantext.Exact(s.resetAfter))
	}
	return text
}

// MarshalText returns the same text as String.
func (p Policy) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText is [ParsePolicy]. On an error it leaves p as it was.
func (p *Policy) UnmarshalText(text []byte) error {
	parsed, err := ParsePolicy(string(text))
	if err == nil {
		*p = parsed
	}
	return err
}
