package retry

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/intervalok/intervalok/backoff"
	"github.com/intervalok/intervalok/internal/attempt"
	"github.com/intervalok/intervalok/internal/span"
	"github.com/intervalok/intervalok/internal/span/draw"
)

// NoJitter is the [Config] Jitter that turns jitter off, as 0 means the default.
const NoJitter = -1

// A Config is a loop's settings as a plain struct, and an [Option]. A zero field
// leaves an earlier option alone, and gives its default only where nothing has been set.
// So a Config replaces an earlier [WithPolicy] only if it sets one of the four fields
// for the delays.
//
// It loads from JSON such as {"max_attempts": 5, "initial_delay": "100ms"}.
type Config struct {
	MaxAttempts    int           `yaml:"max_attempts"`     // default 10; Unlimited lifts it
	InitialDelay   time.Duration `yaml:"initial_delay"`    // default 100 ms, or MaxDelay if that is shorter
	MaxDelay       time.Duration `yaml:"max_delay"`        // default 5 s, or InitialDelay if that is longer
	Multiplier     float64       `yaml:"multiplier"`       // default 2
	Jitter         float64       `yaml:"jitter"`           // up to 1; default 0.25, which is ±25%; or NoJitter
	MaxElapsedTime time.Duration `yaml:"max_elapsed_time"` // default none
	Policy         Policy        `yaml:"policy"`           // which errors are retried; default PolicyTemporary

	// PolicyFunc says which errors are retried, and takes precedence over Policy.
	PolicyFunc func(error) bool `yaml:"-"`
}

func (c Config) apply(s settings) settings {
	s.maxAttempts = cmp.Or(c.MaxAttempts, s.maxAttempts, attempt.DefaultLimit)
	s.maxElapsed = cmp.Or(c.MaxElapsedTime, s.maxElapsed)
	s.invalid = cmp.Or(s.invalid, c.Policy.check())
	if c.PolicyFunc != nil || c.Policy != PolicyTemporary || !s.retryIfGiven {
		s.retryIf, s.retryIfGiven, s.onlyTemporary = c.PolicyFunc, true, c.Policy == PolicyTemporary
		if c.PolicyFunc == nil && c.Policy == PolicyNone {
			s.retryIf = func(error) bool { return false }
		}
	}
	if d := (delays{c.InitialDelay, c.MaxDelay, c.Multiplier, c.Jitter}); d != (delays{}) || s.curve == nil {
		if earlier := s.delays; earlier != nil {
			d.InitialDelay, d.MaxDelay = cmp.Or(d.InitialDelay, earlier.InitialDelay), cmp.Or(d.MaxDelay, earlier.MaxDelay)
			d.Multiplier, d.Jitter = cmp.Or(d.Multiplier, earlier.Multiplier), cmp.Or(d.Jitter, earlier.Jitter)
		}
		f, err := d.curve()
		s.curve, s.delays, s.invalid = funcCurve(f), &d, cmp.Or(s.invalid, err)
	}
	return s
}

// delays are the fields of a Config that give its curve.
type delays struct {
	InitialDelay, MaxDelay time.Duration
	Multiplier, Jitter     float64
}

func (c delays) curve() (backoff.Func, error) {
	limit := cmp.Or(c.MaxDelay, max(5*time.Second, c.InitialDelay))
	initial := cmp.Or(c.InitialDelay, min(100*time.Millisecond, limit))
	multiplier, jitter := cmp.Or(c.Multiplier, 2), cmp.Or(c.Jitter, 0.25)
	switch {
	case c.InitialDelay < 0:
		return nil, negative("InitialDelay", c.InitialDelay)
	case c.MaxDelay < 0:
		return nil, negative("MaxDelay", c.MaxDelay)
	case limit < initial:
		return nil, fmt.Errorf("retry: MaxDelay %v: must be at least InitialDelay, %v", limit, initial)
	case multiplier < 1 || math.IsNaN(multiplier) || math.IsInf(multiplier, 0):
		return nil, fmt.Errorf("retry: Multiplier %v: must be a finite number, 1 or more", multiplier)
	case jitter != NoJitter && (jitter < 0 || jitter > 1 || math.IsNaN(jitter)):
		return nil, fmt.Errorf("retry: Jitter %v: must be a fraction up to 1, or NoJitter (-1)", jitter)
	}
	// PercentJitter would do, but takes only whole percentages.
	p, err := backoff.NewPolicy(backoff.NoJitter, initial, backoff.WithCap(limit), backoff.WithMultiplier(multiplier))
	return func(_ context.Context, attempt uint) time.Duration {
		d := p.Delay(int(attempt), 0)
		lo, hi := draw.Window(d, span.Scale(d, jitter), limit)
		return draw.Uniform(lo, hi, nil)
	}, err
}

// A Policy says which errors a [Config] retries. None retries a [Permanent] one.
type Policy int

// The policies, with their names in text.
const (
	// PolicyTemporary, "temporary", retries an error that is marked transient,
	// has Temporary() or Timeout() true anywhere in its chain, or is a refused
	// or lost connection, a broken pipe or a response that was cut short. In
	// [Wait], an error passed to Repeat counts as transient.
	PolicyTemporary Policy = iota
	// PolicyAll, "all", retries every error.
	PolicyAll
	// PolicyNone, "none", retries no error.
	PolicyNone
)

var policyNames = []string{"temporary", "all", "none"}

func (p Policy) check() error {
	if p < PolicyTemporary || p > PolicyNone {
		return fmt.Errorf("retry: Policy %d: must be PolicyTemporary, PolicyAll or PolicyNone", p)
	}
	return nil
}

// String returns the policy's name.
func (p Policy) String() string {
	if p.check() != nil {
		return fmt.Sprintf("Policy(%d)", int(p))
	}
	return policyNames[p]
}

// MarshalText returns the policy's name.
func (p Policy) MarshalText() ([]byte, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	return []byte(policyNames[p]), nil
}

// UnmarshalText reads a policy's name, in any letter case.
func (p *Policy) UnmarshalText(text []byte) error {
	i := slices.Index(policyNames, strings.ToLower(strings.TrimSpace(string(text))))
	if i < 0 {
		return fmt.Errorf("retry: Policy %q: must be temporary, all or none", text)
	}
	*p = Policy(i)
	return nil
}
