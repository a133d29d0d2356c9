// Package spec holds a whole schedule as plain data: its expressions, its zone
// and its exceptions. Reach for it when schedules come from a config file, a
// database or a form, and must be stored and described. For the same in code,
// see package [window].
//
//	{
//	  "at": ["0 9 25 * *"],
//	  "zone": "Europe/London",
//	  "except": [{"days": "0 0 * * SAT,SUN"}, {"dates": ["2026-12-25", "2026-12-28"]}],
//	  "roll": "back"
//	}
//
// A spec has no grammar of its own, and doesn't nest. Its parts apply in the
// order of the fields of [Spec]. It may hold 1,000 expressions and 100,000 dates.
// Building one and asking it a question each have a bounded cost, so a spec may
// come from a stranger.
package spec

import "slices"

// A Spec says when something happens. Only At is required. Wherever it takes an
// expression, that is a cron expression or a recurrence rule.
type Spec struct {
	// Description is free text for whoever reads the spec. It has no other effect.
	Description string `json:"description,omitempty" yaml:"description,omitempty"`

	// At holds the expressions whose union the schedule starts from.
	At []string `json:"at" yaml:"at"`
	// Zone is the time zone for expressions and dates that don't name their own: a
	// tz database name, a Windows name or an offset. It is UTC by default, so a
	// spec means the same on every machine.
	Zone string `json:"zone,omitempty" yaml:"zone,omitempty"`
	// Dialect is the name of the [github.com/intervalok/intervalok/cron.Dialect] of
	// every cron expression.
	Dialect string `json:"dialect,omitempty" yaml:"dialect,omitempty"`
	// HashKey is the key for H in every cron expression.
	HashKey string `json:"hash_key,omitempty" yaml:"hash_key,omitempty"`

	// Offset is added first: a duration such as "90s" or "-5m". It may start with
	// calendar days, as in "5d" or "-1d2h", which keep the time of day in Zone. A
	// sign is for the whole offset.
	Offset string `json:"offset,omitempty" yaml:"offset,omitempty"`
	// Except holds the windows to leave out.
	Except []Window `json:"except,omitempty" yaml:"except,omitempty"`
	// Roll, if it is "forward" or "back", moves an occurrence out of those
	// windows by whole days instead, as [window.Roll] does.
	Roll string `json:"roll,omitempty" yaml:"roll,omitempty"`
	// Nth says which open day Roll moves to, from 1 to 366. The occurrence's own
	// day counts if it is open. 0 means 1.
	Nth int `json:"nth,omitempty" yaml:"nth,omitempty"`
	// During, if it has any, holds the only windows to keep.
	During []Window `json:"during,omitempty" yaml:"during,omitempty"`

	// Start and End are RFC 3339 times or dates. Start is included, and End is
	// not, but an End that is a date includes that day.
	Start string `json:"start,omitempty" yaml:"start,omitempty"`
	End   string `json:"end,omitempty" yaml:"end,omitempty"`
}

// A Window has one of four forms: From and To, From and For, Days, or Dates.
type Window struct {
	// Name is what descriptions call the window, such as "US holidays".
	Name string `json:"name,omitempty" yaml:"name,omitempty"`

	// From opens the window and To closes it. Each is an expression or, for a
	// window that happens once, an RFC 3339 time.
	From string `json:"from,omitempty" yaml:"from,omitempty"`
	To   string `json:"to,omitempty" yaml:"to,omitempty"`
	// For is a duration of elapsed time, such as "2h".
	For string `json:"for,omitempty" yaml:"for,omitempty"`
	// Days is an expression. Each day on which it fires is inside, whole.
	Days string `json:"days,omitempty" yaml:"days,omitempty"`
	// Dates are whole days, such as "2026-12-25".
	Dates []string `json:"dates,omitzero" yaml:"dates,omitempty"`
}

// clone returns a copy that shares no list with s.
func (s Spec) clone() Spec {
	s.At, s.Except, s.During = slices.Clone(s.At), slices.Clone(s.Except), slices.Clone(s.During)
	for _, list := range [][]Window{s.Except, s.During} {
		for i := range list {
			list[i].Dates = slices.Clone(list[i].Dates)
		}
	}
	return s
}
