package cron

import (
	"strings"
	"time"

	"github.com/intervalok/intervalok/internal/span"
)

var eventBridge = syntax{
	name: "EventBridge", read: readEventBridge, item: quartzItem,
	fewest: 6, most: 6, noSeconds: true, wrapper: "cron", shape: "6 (minute hour day-of-month month day-of-week year)",
	weekday: &weekdayFrom1, year: &yearTo2199,
	fixed: clockRules{GapSkip, FoldFirst}, wild: clockRules{GapSkip, FoldFirst},
}

func readEventBridge(p parser, body word) *ParseError {
	if rate, ok := body.unwrap("rate"); ok {
		return p.rate(rate)
	}
	return readQuartz(p, body)
}

var rateUnits = map[string]time.Duration{"minute": time.Minute, "hour": time.Hour, "day": 24 * time.Hour}

// rate reads what EventBridge's rate() holds.
func (p *parser) rate(rate word) *ParseError {
	value, name := rate.split()
	n, ok := value.number()
	if !ok || n == 0 {
		return fault("", value, "a rate must be a positive whole number and a unit, as in rate(5 minutes)")
	}
	unit, ok := rateUnits[strings.TrimSuffix(strings.ToLower(name.text), "s")]
	if !ok {
		return fault("", name, "a rate's unit must be minutes, hours or days")
	}
	d := span.Times(unit, uint64(n))
	if n == hugeNumber || d == span.Max {
		return fault("", value, "a rate must be under 100 million units, and under 292 years")
	}
	p.s.every = newInterval(d, p.anchor)
	return nil
}
