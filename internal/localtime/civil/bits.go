package civil

import "math/bits"

// Sets of small numbers are bit sets: bit n stands for the value n.

// The full sets. Days and months count from 0, and weekdays from Sunday.
const (
	AllSixty    = 1<<60 - 1
	AllHours    = 1<<24 - 1
	AllDays     = 1<<31 - 1
	AllMonths   = 1<<12 - 1
	AllWeekdays = 1<<7 - 1
)

// Has reports whether n, up to 63, is in a set.
func Has(set uint64, n uint) bool { return set>>(n&63)&1 != 0 }

// Below returns the set of the numbers under n, for n up to 63.
func Below(n uint) uint64 { return 1<<(n&63) - 1 }

// Lowest returns the least member of a set that has one.
func Lowest(set uint64) uint { return uint(bits.TrailingZeros64(set)) }

// Highest returns the greatest member of a set that has one.
func Highest(set uint64) uint { return uint(bits.Len64(set) - 1) }

// Members lists a set, lowest first.
func Members(set uint64) []int {
	values := make([]int, 0, bits.OnesCount64(set))
	for ; set != 0; set &= set - 1 {
		values = append(values, bits.TrailingZeros64(set))
	}
	return values
}

// OnWeekdays returns which of the 35 days from one with the weekday start fall
// on one of the weekdays.
func OnWeekdays(weekdays uint8, start uint) uint64 {
	// With a bit every seven places, multiplying repeats the set for six weeks.
	const everyWeek = 1 | 1<<7 | 1<<14 | 1<<21 | 1<<28 | 1<<35
	return uint64(weekdays) * everyWeek >> (start & 63)
}

// FromEnd turns days counted back from the month's last, which is 0, into days
// counted from its first.
func (m Month) FromEnd(days uint32) uint64 { return uint64(bits.Reverse32(days) >> (32 - m.Length)) }

// Within returns the month's days in [from, to), with bit 0 for its first.
func (m Month) Within(from, to uint) uint64 {
	first, end := uint(m.First), uint(m.First)+uint(m.Length)
	return Below(min(max(to, first), end)-first) &^ Below(min(max(from, first), end)-first)
}

// toChosen returns how many months it is from m to the next one in a set that is
// at least skip, 0 or 1, away. For an empty set it returns 64 or more.
func (m *Month) toChosen(set uint16, skip uint) uint {
	return skip + Lowest(twoYears(set)>>((uint(m.OfYear)+skip)&31))
}

// sinceChosen is toChosen, looking back.
func (m *Month) sinceChosen(set uint16, skip uint) int {
	return int(skip) + bits.LeadingZeros64(twoYears(set)<<((51-uint(m.OfYear)+skip)&63))
}

func twoYears(set uint16) uint64 { return uint64(set) | uint64(set)<<12 }
