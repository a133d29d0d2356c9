package rrule

import (
	"math/bits"
	"slices"

	"github.com/intervalok/intervalok/internal/civil"
)

// A timetable gives the times of day that a pattern has on any day.
//
// It cuts a day into periods, which are the pattern's hours, minutes or seconds,
// or else the whole day. Every period that is used has the same offsets. Which
// are used depends on the day only through its phase: the number of periods
// from midnight to the first that INTERVAL allows.
type timetable struct {
	unit, perDay int64   // a period's seconds, and a day's periods
	offsets      []int32 // in seconds, sorted
	grid         grid    // over all periods, from the first of day 0

	// periods[starts[phase]:starts[phase+1]] are those used on a day with that
	// phase. Both are nil if no BY part limits the periods.
	periods, starts []int32

	// Without such a part, a day has least periods, and one more if its phase
	// is below drift. Each day's phase is drift less than that of the day before.
	least, drift int64
}

func newTimetable(r *recur, start int64) *timetable {
	t := &timetable{unit: [...]int64{1, 60, 3600, civil.SecondsPerDay}[min(r.freq, daily)], grid: grid{step: 1, length: 1}}
	t.perDay = civil.SecondsPerDay / t.unit
	if r.freq < daily {
		t.grid.origin, t.grid.step = (start-civil.First)/t.unit, r.interval
	}
	t.least, t.drift = t.perDay/t.grid.step, t.perDay%t.grid.step

	// The fields down to the period's own limit the periods. Smaller ones give offsets.
	fields := []int{byHour, byMinute, bySecond}
	split := max(len(fields)-int(r.freq), 0)
	t.offsets = r.combine(fields[split:])
	if r.has(bySetPos) && r.freq <= daily {
		picked := positions(r.by[bySetPos], int64(len(t.offsets)))
		for i, index := range picked {
			picked[i] = t.offsets[index]
		}
		t.offsets = picked
	}
	if r.has(fields[:split]...) {
		t.sortByPhase(r.combine(fields[:split]))
	}
	return t
}

// combine returns, in order, the numbers whose digits are values of the fields.
// A field that isn't given has all its values, and a leap second never comes.
func (r *recur) combine(fields []int) []int32 {
	numbers := []int32{0}
	for _, field := range fields {
		base := min(lists[field].max+1, 60)
		digits := civil.Below(uint(base))
		if r.has(field) {
			digits &= bitSet(r.by[field], 0)
		}
		longer := make([]int32, 0, len(numbers)*bits.OnesCount64(digits))
		for _, n := range numbers {
			for rest := digits; rest != 0; rest &= rest - 1 {
				longer = append(longer, n*int32(base)+int32(civil.Lowest(rest)))
			}
		}
		numbers = longer
	}
	return numbers
}

// sortByPhase files the periods that the BY parts allow, less any in a phase
// that no day has.
func (t *timetable) sortByPhase(allowed []int32) {
	common, rest := t.grid.step, t.drift
	for rest != 0 {
		common, rest = rest, common%rest
	}
	allowed = slices.DeleteFunc(allowed, func(p int32) bool { return (int64(p)-t.grid.origin)%common != 0 })
	phases := int32(min(t.grid.step, t.perDay))
	t.periods, t.starts = make([]int32, len(allowed)), make([]int32, phases+2)
	for _, p := range allowed {
		t.starts[p%phases+2]++
	}
	for phase := range phases {
		t.starts[phase+2] += t.starts[phase+1]
	}
	for _, p := range allowed {
		t.periods[t.starts[p%phases+1]] = p
		t.starts[p%phases+1]++
	}
}

func (t *timetable) empty() bool {
	return len(t.offsets) == 0 || t.starts != nil && len(t.periods) == 0
}

func (t *timetable) phase(day int64) int64 {
	if t.grid.step == 1 {
		return 0
	}
	return modulo(t.grid.origin-day*t.perDay, t.grid.step)
}

// ceilDay and floorDay return the nearest day that INTERVAL leaves any period of.
func (t *timetable) ceilDay(day int64) int64 {
	if t.least > 0 {
		return day
	}
	return t.grid.ceil(day*t.perDay) / t.perDay
}

func (t *timetable) floorDay(day int64) int64 {
	if t.least > 0 {
		return day
	}
	return (t.grid.floor((day+1)*t.perDay-1)+t.perDay)/t.perDay - 1
}

// used returns the number of periods on a day with that phase.
func (t *timetable) used(phase int64) int64 {
	switch {
	case t.starts == nil && phase < t.drift:
		return t.least + 1
	case t.starts == nil:
		return t.least
	case phase >= t.perDay:
		return 0
	}
	return int64(t.starts[phase+1] - t.starts[phase])
}

// size returns the number of times on a day with that phase.
func (t *timetable) size(phase int64) int64 { return t.used(phase) * int64(len(t.offsets)) }

// at returns the time of day with that index.
func (t *timetable) at(phase, index int64) int64 {
	period, offset := index, int32(0)
	if n := uint32(len(t.offsets)); n > 1 {
		period, offset = int64(uint32(index)/n), int32(uint32(index)%n)
	}
	if t.starts == nil {
		period = phase + period*t.grid.step
	} else {
		period = int64(t.periods[int64(t.starts[phase])+period])
	}
	return period*t.unit + int64(t.offsets[offset])
}

// before returns the number of times of day before second.
func (t *timetable) before(phase, second int64) int64 {
	period := int64(uint32(second) / uint32(t.unit))
	var earlier int64 // periods
	var isUsed bool
	switch {
	case phase > period || phase >= t.perDay:
		return 0
	case t.starts != nil:
		var n int
		n, isUsed = slices.BinarySearch(t.periods[t.starts[phase]:t.starts[phase+1]], int32(period))
		earlier = int64(n)
	default:
		step := uint32(min(t.grid.step, t.perDay+1))
		earlier, isUsed = int64((uint32(period-phase)+step-1)/step), uint32(period-phase)%step == 0
	}
	n := earlier * int64(len(t.offsets))
	if isUsed {
		within, _ := slices.BinarySearch(t.offsets, int32(second-period*t.unit))
		n += int64(within)
	}
	return min(n, t.size(phase))
}

// tally returns those of some days, from first on, that have any times, and
// how many they have in all.
func (t *timetable) tally(first int64, some uint64) (busy uint64, n int64) {
	phase := t.phase(first)
	if t.drift == 0 {
		return some, int64(bits.OnesCount64(some)) * t.size(phase)
	}
	for day := uint64(1); day <= some; day <<= 1 {
		if used := t.used(phase); used > 0 && some&day != 0 {
			busy, n = busy|day, n+used
		}
		if phase -= t.drift; phase < 0 {
			phase += t.grid.step
		}
	}
	return busy, n * int64(len(t.offsets))
}

// busy is tally's first result.
func (t *timetable) busy(first int64, some uint64) uint64 {
	if t.starts != nil || t.least == 0 {
		some, _ = t.tally(first, some)
	}
	return some
}
