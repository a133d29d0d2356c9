package english

// A Describable is the searcher of a cron schedule or a rule.
type Describable interface {
	Description() Description
}

// A Description is an expression in words, together with the facts that a longer
// sentence needs in order to use it. Nobody has to read them back out of the words.
// No phrase has a capital or names the zone.
type Description struct {
	Whole    string // "at 09:00 on Monday"
	OnDays   string // the days on which it fires: "on Monday"
	DayNames string // the same as a noun, "Monday", if there is a plain one

	// These are set if Whole is Clause(Times, Days.Phrase(), Rest), give or take an "every day".
	Times  string // "at 09:00", or "every 5 minutes"
	Listed string // "09:00", if Times simply names the times
	Days   *Days
	Rest   string // how often it comes, and from when until when

	// PicksWeekdays is set if it counts Mondays to Fridays, as "the third weekday" does.
	PicksWeekdays bool
}

// Daily reports whether the expression is a list of times, the same on every day.
func (d *Description) Daily() bool {
	return d.Listed != "" && d.Days != nil && d.Days.Every() && d.Rest == ""
}

// AsMoment returns the expression as it reads after "from" or "to": "09:00 on Monday".
func (d *Description) AsMoment() string {
	switch {
	case d.Daily():
		return d.Listed + " every day"
	case d.Listed != "" && d.Days != nil:
		return Clause(d.Listed, d.Days.Phrase(), d.Rest)
	}
	return "each run " + d.Whole
}
