package cron

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// This file puts sets of numbers into English, for Describe.

// members lists the bits of a set, lowest first.
func members(set uint64) []int {
	var values []int
	for ; set != 0; set &= set - 1 {
		values = append(values, bits.TrailingZeros64(set))
	}
	return values
}

// stepOf returns the distance between values, or 0 if it varies.
func stepOf(values []int) int {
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

// cadence returns n if values are every nth of a cycle, from 0 and evenly
// across its end, else 0. So */7 in minutes is not "every 7 minutes".
func cadence(values []int, cycle int) int {
	if step := stepOf(values); values[0] == 0 && step*len(values) == cycle {
		return step
	}
	return 0
}

// stretches splits values into runs of neighbours. A run may go on through the
// end of a cycle, if that has a length.
func stretches(values []int, cycle int) (runs [][]int) {
	for i, v := range values {
		if i == 0 || v != values[i-1]+1 {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], v)
	}
	if last := len(runs) - 1; last > 0 && values[0] == 0 && values[len(values)-1] == cycle-1 {
		runs[last] = slices.Concat(runs[last], runs[0])
		return runs[1:]
	}
	return runs
}

// rangeNames names the values, with "a through b" for three or more in a row.
func rangeNames(values []int, cycle int, name func(int) string) (parts []string) {
	for _, r := range stretches(values, cycle) {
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

func listValues(values []int, cycle int, name func(int) string) string {
	return joinList(rangeNames(values, cycle, name))
}

// spaced returns "every 7th minute from 0 through 56", if the values are evenly
// spaced and too many to list.
func spaced(unit string, values []int, name func(int) string) (string, bool) {
	step := stepOf(values)
	if step <= 1 || len(values) <= 4 {
		return "", false
	}
	return "every " + ordinal(step) + " " + unit + " from " + name(values[0]) + " through " + name(values[len(values)-1]), true
}

// numbered returns "minute 5" or "minutes 5, 10 and 20 through 30".
func numbered(unit string, values []int) string {
	if text, ok := spaced(unit, values, strconv.Itoa); ok {
		return text
	}
	if len(values) > 1 {
		unit += "s"
	}
	return unit + " " + listValues(values, 0, strconv.Itoa)
}

func joinList(parts []string) string {
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], ", ") + " and " + parts[last]
	}
	return strings.Join(parts, "")
}

func quantity(n int, unit string) string {
	if n != 1 {
		unit += "s"
	}
	return strconv.Itoa(n) + " " + unit
}

func everyN(n int, unit string) string {
	return "every " + strings.TrimPrefix(quantity(n, unit), "1 ")
}

func ordinal(n int) string {
	suffix := "th"
	if last := n % 10; last >= 1 && last <= 3 && n/10%10 != 1 {
		suffix = []string{"st", "nd", "rd"}[last-1]
	}
	return strconv.Itoa(n) + suffix
}
