// Package rrule reads iCalendar recurrence rules (RFC 5545), and finds their
// next and previous occurrences. Reach for it for what cron can't say, such as
// "every other Monday at 9" or "every 10 days", and for rules that come from a
// calendar or a date picker.
//
//	DTSTART;TZID=Europe/Berlin:20260105T090000
//	RRULE:FREQ=WEEKLY;INTERVAL=2;BYDAY=MO
//
// # Syntax
//
// The text is some of these lines, in any order and letter case. Line ends or
// spaces separate them, they may be folded, and "RRULE:" may be left out.
//
//	DTSTART   the start: ;TZID=Europe/Berlin:20260105T090000, :20260105T080000Z,
//	          :20260105T090000 with no zone, or ;VALUE=DATE:20260105
//	RRULE     a pattern; several are a union
//	RDATE     more occurrences, as a list in the forms of DTSTART
//	EXRULE    a pattern whose instants are left out
//	EXDATE    occurrences to leave out; a date leaves out that whole day
//
// A pattern is these parts, separated by semicolons. Only FREQ is required. Each
// BY part takes a list, and a negative number counts from the end.
//
//	FREQ         SECONDLY, MINUTELY, HOURLY, DAILY, WEEKLY, MONTHLY or YEARLY
//	INTERVAL     2 is every other one of those periods, counted from the start's
//	COUNT        how many there are; or
//	UNTIL        the last time that may occur, or a date for all of that day
//	BYSECOND     0-60
//	BYMINUTE     0-59
//	BYHOUR       0-23
//	BYDAY        MO to SU; if MONTHLY or YEARLY also 2TU or -1FR
//	BYMONTHDAY   ±1-31; not if WEEKLY
//	BYYEARDAY    ±1-366; not if DAILY, WEEKLY or MONTHLY
//	BYWEEKNO     ±1-53; only if YEARLY. Week 1 is the first with four days in the year
//	BYMONTH      1-12
//	BYSETPOS     ±1-366: which of each period's times to keep
//	WKST         the day on which weeks start; MO by default
//	SKIP         for a day that a month lacks: OMIT (the default), BACKWARD to the
//	             month's last day, or FORWARD to the next month's first
//	RSCALE       only GREGORIAN
//
// A start with no pattern is an occurrence, alone or beside RDATE. TZID is a tz
// database name, with or without a path before it, a Windows name or an offset.
// Unknown parameters and X- parts are ignored.
//
// What a pattern leaves unsaid comes from the start: FREQ=MONTHLY is on its day
// of the month, at its time of day. A rule needs no start if nothing depends on
// one, and then the parts of the time that it leaves unsaid are 0.
//
// # The wall clock
//
// A rule is worked out on the wall clock of its zone, at every frequency. A time
// that the clocks skip takes the offset from before the gap, so 02:30 runs at
// 03:30. A time that they show twice runs on the first pass. Times that land on
// one instant are one occurrence. A date that doesn't exist is no occurrence
// unless SKIP moves it, and neither is a start that no pattern matches.
//
// COUNT counts before EXDATE and EXRULE take any away. In a rule with a zone, two
// wall times that a gap makes one instant count once. UNTIL, EXDATE, EXRULE and
// RDATE are compared as instants.
//
// # How a query works
//
// The RFC describes a rule as a loop from the start, which expands each period
// and then limits it. But every part, whichever of the two it does, only says
// that some field must have one of some values. So a pattern is a set of days
// and a table of times on each, and INTERVAL is a remainder. A query goes
// straight to the reference's month. Only BYSETPOS has to see a whole period,
// and COUNT is turned into a last time when the rule is parsed.
package rrule
