// Package english has the phrases that descriptions are made of. Lists of
// values come sorted, and without repeats.
package english

import (
	"slices"
	"strconv"
	"strings"
)

// Step returns the distance between values, or 0 if it varies.
func Step(values []int) int {
	if len(values) < 2 {
		return 0
	}
	step := values[1] - values[0]
	for i, v := range values {
		if v != values[0]+i*step {
			return 0
		}
	}
	return step
}

// Stretches splits values into runs of neighbours. A run may go on through the
// end of a cycle, if that has a length and the run is then longer than two.
func Stretches(values []int, cycle int) (runs [][]int) {
	for i, v := range values {
		if i == 0 || v != values[i-1]+1 {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], v)
	}
	if last := len(runs) - 1; last > 0 && values[0] == 0 && values[len(values)-1] == cycle-1 && len(runs[0])+len(runs[last]) > 2 {
		runs[last] = slices.Concat(runs[last], runs[0])
		return runs[1:]
	}
	return runs
}

// Ranges names the values, with "a through b" for three or more in a row.
func Ranges(values []int, cycle int, name func(int) string) (parts []string) {
	for _, r := range Stretches(values, cycle) {
		if len(r) > 2 {
			parts = append(parts, name(r[0])+" through "+name(r[len(r)-1]))
			continue
		}
		for _, v := range r {
			parts = append(parts, name(v))
		}
	}
	return parts
}

// Values is Ranges as a List.
func Values(values []int, cycle int, name func(int) string) string {
	return List(Ranges(values, cycle, name))
}

// Spaced returns "every 7th minute from 0 through 56", if the values are evenly
// spaced and too many to list.
func Spaced(unit string, values []int, name func(int) string) (string, bool) {
	step := Step(values)
	if step <= 1 || len(values) <= 4 {
		return "", false
	}
	return "every " + Ordinal(step) + " " + unit + " from " + name(values[0]) + " through " + name(values[len(values)-1]), true
}

// Numbered returns "minute 5" or "minutes 5, 10 and 20 through 30".
func Numbered(unit string, values []int) string {
	if len(values) > 1 {
		unit += "s"
	}
	return unit + " " + Values(values, 0, strconv.Itoa)
}

// List returns "a, b and c".
func List(parts []string) string { return join(parts, " and ") }

// Choice returns "a, b or c".
func Choice(parts []string) string { return join(parts, " or ") }

func join(parts []string, beforeLast string) string {
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], ", ") + beforeLast + parts[last]
	}
	return strings.Join(parts, "")
}

// Quantity returns "1 day" or "2 days".
func Quantity(n int, unit string) string {
	if n != 1 {
		unit += "s"
	}
	return strconv.Itoa(n) + " " + unit
}

// Every returns "every day" or "every 2 days".
func Every(n int, unit string) string {
	if n == 1 {
		return "every " + unit
	}
	return "every " + Quantity(n, unit)
}

// HowOften returns "once", "twice" or "3 times".
func HowOften(n int64) string {
	if n == 1 || n == 2 {
		return []string{"once", "twice"}[n-1]
	}
	return strconv.FormatInt(n, 10) + " times"
}

// Few returns the phrases of n items. Of a long list it has only the first few,
// and then one such as "155 more windows", after the preposition.
func Few(n int, phrase func(i int) string, preposition, noun string) (phrases []string) {
	const longest, kept = 6, 3
	shown := n
	if n > longest {
		shown = kept
	}
	for i := range shown {
		phrases = append(phrases, phrase(i))
	}
	if shown < n {
		phrases = append(phrases, Clause(preposition, Quantity(n-shown, "more "+noun)))
	}
	return phrases
}

// Ordinal returns "1st" or "22nd".
func Ordinal(n int) string {
	suffix := "th"
	if last := n % 10; last >= 1 && last <= 3 && n/10%10 != 1 {
		suffix = []string{"st", "nd", "rd"}[last-1]
	}
	return strconv.Itoa(n) + suffix
}
