// Package cron parses cron expressions, and finds their next and previous
// occurrences in any zone. Reach for it when work belongs to times on a
// calendar. For "every other Monday" or "every 10 days", see package [github.com/intervalok/intervalok/rrule].
//
// # Syntax
//
// This is the [Standard] dialect; each [Dialect] says how it differs. An
// expression has five fields, six with seconds first, or seven with the year
// last. Letter case, tabs and stray spaces make no difference.
//
//	second         0-59
//	minute         0-59
//	hour           0-23
//	day-of-month   1-31
//	month          1-12, JAN or January
//	day-of-week    0-7 with Sunday at both ends, MON or Monday
//	year           1970-9999; * is any year
//
// A field is one of these, or a list of them such as 1,15,20-25:
//
//	5                  that value
//	*                  every value; in a day field, ? alone says the same
//	9-17               a range; 22-2 and FRI-MON wrap round, but years don't
//	*/15  9-17/2       every 15th or 2nd value of those, on through a wrap
//	5/20               the same, from 5 to the field's end, which for weekdays is 7
//	H  H(0-7)  H/15    a value, or a start for the steps, picked by WithHashKey;
//	                   a day of the month stays in 1-28, and a year can't be H
//
// The day fields also take days that depend on the month:
//
//	L  L-3             the month's last day; three days before it
//	15W  LW  L-3W      the Monday to Friday nearest that day, within the month;
//	                   a month without the day has no run
//	FRIL  5L  5#L      the month's last Friday
//	FRI#3              its third Friday
//
// If both day fields are set, a day that matches either one runs: "0 0 13 * FRI"
// is every 13th and every Friday. A day must match both if one of them starts
// with * or ?, or the weekday starts with +: "0 0 13 * +FRI" is Friday the 13th.
//
// A descriptor may stand for the fields:
//
//	@yearly  @annually  @monthly  @weekly  @daily  @midnight  @hourly
//	                   the start of each
//	@every 90m         a fixed period, exact to the nanosecond, counted from
//	                   WithAnchor or else the Unix epoch; it ignores zones
//
// CRON_TZ=Europe/Berlin or TZ=Europe/Berlin before an expression sets its zone,
// by a tz database name or an offset such as +05:30. [Schedule.MarshalText]
// lists the prefixes that stand for the other options.
//
// # When the clocks change
//
// When a zone's clocks go forward, the times that they skip are a gap: 02:30
// didn't happen in Berlin on 29 March 2026. When they go back, the times that
// they show twice are a fold: 02:30 happened twice there on 25 October 2026.
// A schedule's [Gap] and [Fold] rules turn its fields into one set of instants,
// and every method answers from that set. By default, "30 2 * * *" runs once
// on both days.
package cron
