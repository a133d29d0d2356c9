package rrule

import (
	"math/bits"
	"slices"

	"github.com/intervalok/intervalok/internal/localtime/civil"
)

// A timetable gives the times of day that a pattern has on any day.
//
// It cuts a day into units: the hours of an HOURLY pattern, the minutes of a
// MINUTELY one, and so on, or else the whole day as one unit. A time is a unit
// that is in use, plus one of the offsets, which are the same in every unit.
//
// Which units are in use can differ from day to day, because INTERVAL runs on
// through midnight. But it depends on the day only through its phase: the number
// of the first unit that INTERVAL allows on it. Take FREQ=HOURLY;INTERVAL=5;
// BYMINUTE=0,30, from a Monday at 00:00. The offsets are 0 and 30 minutes, and:
//
//	           phase   units in use        times
//	Monday     0       0, 5, 10, 15, 20    10
//	Tuesday    1       1, 6, 11, 16, 21    10
//	Friday     4       4, 9, 14, 19        8
//
// A unit's beat is its place in that row: unit = phase + beat*INTERVAL. Adding
// BYHOUR=9,10 limits the units, to Monday's beat 2 and Friday's beat 1. With the
// times of a day numbered in order, size, at and before answer all questions.
type timetable struct {
	unit, perDay int64   // a unit's seconds, and a day's units
	offsets      []int32 // in seconds, sorted
	grid         grid    // the units that INTERVAL allows, numbered on from day 0

	// INTERVAL allows least units a day, and one more if the phase is below drift.
	// Each day's phase is drift less than that of the day before.
	least, drift int64
	usedDaily    int64 // without drift, all days have one phase, and so many units in use

	// If BY parts limit the units, these are the values that they allow.
	limited bool
	allowed [len(clockParts)]uint64
	// beats[starts[phase]:starts[phase+1]] are then those in use on a day with that
	// phase. Where a day has only a few beats to try, there is no such table.
	beats  []uint16
	starts []int32
}

// clockParts are the fields of a time of day, and clockUnits their seconds.
var (
	clockParts = [...]int{byHour, byMinute, bySecond}
	clockUnits = [...]int64{3600, 60, 1}
)

const (
	fewBeats    = 4      // so many are cheaper to try than to keep a table of
	manyToCount = 10_000 // unless a COUNT of more than this has to be worked out
)

// clockValues returns the values that each field may have. A field that isn't
// given has them all, and a leap second never comes.
func (r *recur) clockValues() (values [len(clockParts)]uint64) {
	values = [...]uint64{civil.AllHours, civil.AllSixty, civil.AllSixty}
	for i, part := range clockParts {
		if r.has(part) {
			values[i] &= bitSet(r.by[part], 0)
		}
	}
	return values
}

// unitFields returns how many of the clock's fields choose among the pattern's
// units. The smaller fields give the offsets.
func (r *recur) unitFields() int { return max(int(daily-r.freq), 0) }

func newTimetable(r *recur, start int64) *timetable {
	t := &timetable{allowed: r.clockValues(), grid: grid{step: 1, length: 1}}
	fields := r.unitFields()
	picksTimes := r.has(bySetPos) && r.freq <= daily
	t.limited = r.has(clockParts[:fields]...)
	// Without an INTERVAL to count, any unit will do, and hours keep the lists short.
	manyOffsets := r.freq >= daily && bits.OnesCount64(t.allowed[0]) > 1
	if !picksTimes && (manyOffsets || r.freq == secondly && r.interval == 1 && t.limited) {
		fields, t.limited = 1, true
	}
	t.unit = civil.SecondsPerDay
	if fields > 0 {
		t.unit = clockUnits[fields-1]
	}
	t.perDay = civil.SecondsPerDay / t.unit
	if r.freq < daily {
		t.grid.origin, t.grid.step = (start-civil.First)/t.unit, r.interval
	}
	t.least, t.drift = t.perDay/t.grid.step, t.perDay%t.grid.step

	candidates := newProduct(t.allowed[fields:])
	if picksTimes {
		for _, index := range positions(r.by[bySetPos], candidates.size()) {
			t.offsets = append(t.offsets, candidates.at(index))
		}
	} else {
		t.offsets = make([]int32, candidates.size())
		for index := range t.offsets {
			t.offsets[index] = candidates.at(index)
		}
	}
	if t.limited {
		t.fileBeats(newProduct(t.allowed[:fields]), r.count > manyToCount)
	}
	if !t.empty() {
		t.usedDaily = t.countUsed(t.phase(0))
	}
	return t
}

// A product is the numbers in base 60 whose digits come from some lists. The
// minutes 0 and 30 with the seconds 5 and 10 are 5, 10, 1805 and 1810.
type product [][]int

func newProduct(digits []uint64) product {
	p := make(product, len(digits))
	for i, set := range digits {
		p[i] = civil.Members(set)
	}
	return p
}

func (p product) size() int {
	n := 1
	for _, digits := range p {
		n *= len(digits)
	}
	return n
}

// at returns the number with that index, counting from the lowest.
func (p product) at(index int) int32 {
	n, weight := 0, 1
	for _, digits := range slices.Backward(p) {
		n, weight, index = n+weight*digits[index%len(digits)], 60*weight, index/len(digits)
	}
	return int32(n)
}

// each calls f with the numbers in order, until it returns false.
func (p product) each(prefix int32, f func(int32) bool) bool {
	for _, digit := range p[0] {
		if n := 60*prefix + int32(digit); len(p) == 1 && !f(n) || len(p) > 1 && !p[1:].each(n, f) {
			return false
		}
	}
	return true
}

// fileBeats sorts the units that the BY parts allow by their phase. If no day
// ever has one of them, it empties the timetable.
func (t *timetable) fileBeats(units product, always bool) {
	// The phases that days have differ by multiples of this.
	common := gcd(t.grid.step, t.drift)
	if units.each(0, func(unit int32) bool { return (int64(unit)-t.grid.origin)%common != 0 }) {
		t.offsets = nil
	}
	if t.least < fewBeats && !always || t.offsets == nil {
		return
	}
	// A counting sort. Each phase is counted two places on, so that the sums are
	// starts one place on, which filling then moves into their places.
	step := int32(min(t.grid.step, t.perDay))
	t.beats, t.starts = make([]uint16, units.size()), make([]int32, step+2)
	units.each(0, func(unit int32) bool {
		t.starts[unit%step+2]++
		return true
	})
	for phase := range step {
		t.starts[phase+2] += t.starts[phase+1]
	}
	units.each(0, func(unit int32) bool {
		next := &t.starts[unit%step+1]
		t.beats[*next] = uint16(unit / step)
		*next++
		return true
	})
}

func (t *timetable) empty() bool { return len(t.offsets) == 0 }

// bytes returns the size of the lists.
func (t *timetable) bytes() int { return 4*len(t.offsets) + 2*len(t.beats) + 4*len(t.starts) }

func (t *timetable) phase(day int64) int64 {
	if t.grid.step == 1 {
		return 0
	}
	return modulo(t.grid.origin-day*t.perDay, t.grid.step)
}

// ceilDay returns the first day from this one on that INTERVAL leaves any unit of.
func (t *timetable) ceilDay(day int64) int64 {
	if t.least > 0 {
		return day
	}
	return t.grid.ceil(day*t.perDay) / t.perDay
}

// floorDay is ceilDay, looking back.
func (t *timetable) floorDay(day int64) int64 {
	if t.least > 0 {
		return day
	}
	return (t.grid.floor((day+1)*t.perDay-1)+t.perDay)/t.perDay - 1
}

// limitedBeats returns the beats in use on a day with that phase, for a limited
// timetable. It puts them in spare if there is no table.
func (t *timetable) limitedBeats(phase int64, spare *[fewBeats]uint16) []uint16 {
	if t.starts != nil && phase < t.perDay {
		return t.beats[t.starts[phase]:t.starts[phase+1]]
	}
	n := 0
	for beat, unit := uint16(0), phase; unit < t.perDay; beat, unit = beat+1, unit+t.grid.step {
		h, m, s := civil.SplitClock(uint(unit * t.unit))
		if civil.Has(t.allowed[0], h) && (t.unit > 60 || civil.Has(t.allowed[1], m)) && (t.unit > 1 || civil.Has(t.allowed[2], s)) {
			spare[n] = beat
			n++
		}
	}
	return spare[:n]
}

// used returns the number of units in use on a day with that phase.
func (t *timetable) used(phase int64) int64 {
	if t.drift == 0 {
		return t.usedDaily
	}
	return t.countUsed(phase)
}

func (t *timetable) countUsed(phase int64) int64 {
	switch {
	case t.limited:
		return int64(len(t.limitedBeats(phase, new([fewBeats]uint16))))
	case phase < t.drift:
		return t.least + 1
	}
	return t.least
}

// size returns the number of times on a day with that phase.
func (t *timetable) size(phase int64) int64 { return t.used(phase) * int64(len(t.offsets)) }

// at returns the time of day with that index.
func (t *timetable) at(phase, index int64) int64 {
	beat, offset := index, uint32(0)
	if n := uint32(len(t.offsets)); n > 1 { // dividing 32 bits is quicker
		beat, offset = int64(uint32(index)/n), uint32(index)%n
	}
	if t.limited {
		beat = int64(t.limitedBeats(phase, new([fewBeats]uint16))[beat])
	}
	return (phase+beat*t.grid.step)*t.unit + int64(t.offsets[offset])
}

// before returns the number of times of day before second. Those are all the
// times of the earlier units, and some of second's own unit if that is in use.
func (t *timetable) before(phase, second int64) int64 {
	if second >= civil.SecondsPerDay {
		return t.size(phase)
	}
	if t.perDay == 1 { // the usual case, and the quickest
		n, _ := slices.BinarySearch(t.offsets, int32(second))
		return int64(n)
	}
	unit := int64(uint32(second) / uint32(t.unit))
	if phase > unit {
		return 0
	}
	// The first beat at or after second's unit.
	step := uint32(min(t.grid.step, t.perDay))
	earlier, inUse := int((uint32(unit-phase)+step-1)/step), uint32(unit-phase)%step == 0
	if t.limited {
		var listed bool
		earlier, listed = slices.BinarySearch(t.limitedBeats(phase, new([fewBeats]uint16)), uint16(earlier))
		inUse = inUse && listed
	}
	n := earlier * len(t.offsets)
	if inUse {
		within, _ := slices.BinarySearch(t.offsets, int32(second-unit*t.unit))
		n += within
	}
	return int64(n)
}

// tally takes some days as a bit set, with bit 0 for the day first. It returns
// those that have any times, and how many they have in all.
func (t *timetable) tally(first int64, some uint64) (busy uint64, n int64) {
	phase := t.phase(first)
	if t.drift == 0 { // all days are alike
		return some, int64(bits.OnesCount64(some)) * t.size(phase)
	}
	step, drift, least := t.grid.step, t.drift, t.least
	for day := uint64(1); day <= some; day <<= 1 {
		// This is countUsed, written out, as a large COUNT comes here millions of times.
		used := least
		switch {
		case some&day == 0 || phase >= t.perDay:
			used = 0
		case t.starts != nil:
			used = int64(t.starts[phase+1] - t.starts[phase])
		case t.limited:
			used = t.countUsed(phase)
		case phase < drift:
			used++
		}
		if used > 0 {
			busy, n = busy|day, n+used
		}
		phase -= drift
		if phase < 0 {
			phase += step
		}
	}
	return busy, n * int64(len(t.offsets))
}

// busy is tally's first result.
func (t *timetable) busy(first int64, some uint64) uint64 {
	if t.limited || t.least == 0 {
		some, _ = t.tally(first, some)
	}
	return some
}
