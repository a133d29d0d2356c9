package zone

import (
	"sync/atomic"
	"time"
	"unsafe"
	"weak"

	"github.com/intervalok/intervalok/internal/localtime/civil"
)

// Package time is slow to find an offset, and slower still past the end of a
// zone's table, where it parses the zone's rule on every call. So the zones in
// steady use get a table of their periods, which all callers share.
//
// Tables are found by the Location's address, as two zones may have one name.
// Their number is fixed, and a Location has to be seen often to earn one, so
// those that are loaded afresh for each call cost nothing and are not kept.
//
// Take Europe/Berlin, asked about 1 July 2027. Its address hashes to a bucket. For the
// first two dozen calls the bucket has no table for it, so each call asks package time
// and adds to Berlin's score. Then Berlin gets an empty table. The next call shifts its
// Unix time right to find a chunk of about a year, and reads that chunk's three periods:
// winter, summer and winter. Each later call in that year is a hash, two atomic loads,
// and a look at startsIn for the period that its week starts in.
//
// Nothing is locked. A chunk never changes once it is stored, so two goroutines that
// read the same one only do the work twice.
var buckets [1 << bucketBits]bucket

const (
	bucketBits = 9
	chunkBits  = 25 // a chunk is 2^25 seconds, a little over a year
	partBits   = 19 // and a part of one about six days

	// A Location without a table gains this much each time that it is seen, and
	// loses 1 when another in its bucket is. So one of several rivals gets through.
	sightingGain = 4
	tableScore   = 64
	scoreMask    = 0xff
)

// A bucket holds the tables of the Locations whose addresses hash to it.
type bucket struct {
	tables    [2]atomic.Pointer[table]
	candidate atomic.Uint64 // a hash of an address, with its score in the low byte
	// A freed Location's address is soon another's, score and all. So a candidate
	// must reach the score twice, and be the same Location both times.
	lastToScore atomic.Pointer[weak.Pointer[time.Location]]
}

// A table is filled in lazily. It has a place for each chunk from the year 1417 to 2505.
// Outside those years a zone has one offset or repeats itself, so that no two times of a real
// zone ever compete for a place, however far apart they are.
type table struct {
	loc    *time.Location
	chunks [1024]atomic.Pointer[chunk]

	early, late Period // those that hold the first time with a place, and repeatsFrom
	repeats     bool   // from repeatsFrom on, the zone goes by a yearly rule
}

const (
	firstPlaced = -520 << chunkBits
	lastPlaced  = 504<<chunkBits - 1
	repeatsFrom = 4_133_980_800 // 1 January 2101, by which every zone's list of transitions has ended
	cycle       = civil.CycleDays * civil.SecondsPerDay
)

func newTable(loc *time.Location) *table {
	// Once it goes by a zone's rule, package time starts a period with each year.
	start, _ := time.Unix(repeatsFrom+1, 0).In(loc).ZoneBounds()
	return &table{loc: loc, early: readPeriod(loc, firstPlaced), late: readPeriod(loc, repeatsFrom), repeats: start.Unix() == repeatsFrom}
}

// miss returns the period of a time whose chunk isn't in the table.
func (tab *table) miss(t int64, spare *Period) *Period {
	switch {
	case t < firstPlaced && tab.early.Start == -civil.Forever:
		return &tab.early
	case t > lastPlaced && tab.late.End == civil.Forever:
		return &tab.late
	case t > lastPlaced && tab.repeats: // The calendar repeats itself after 400 years, weekdays and all.
		const from = repeatsFrom + 400*civil.SecondsPerDay // whose period lies wholly under the rule
		by := (t - from) / cycle * cycle
		*spare = tab.load(t - by).later(by)
		return spare
	}
	return tab.load(t)
}

// load returns the period of a time, and reads its chunk if need be.
func (tab *table) load(t int64) *Period {
	c := tab.place(t).Load()
	if c == nil || c.index != t>>chunkBits {
		c = readChunk(tab.loc, t>>chunkBits)
		tab.place(t).Store(c)
	}
	return c.period(t)
}

func (tab *table) place(t int64) *atomic.Pointer[chunk] {
	return &tab.chunks[uint64(t>>chunkBits)%uint64(len(tab.chunks))]
}

// A chunk holds the periods that overlap its stretch of time, in order.
type chunk struct {
	index   int64
	periods []Period
	// The period in which each part of the chunk starts. It spares the scan its
	// mispredicted branches.
	startsIn [1 << (chunkBits - partBits)]uint8
}

// At returns the period of loc that holds t, which must be well short of
// ±civil.Forever. It uses spare, and returns it, where loc has no table.
func At(loc *time.Location, t int64, spare *Period) *Period {
	// Fibonacci hashing of an address, which is never turned back into a pointer.
	// Getting it through reflect slows cron's Next by a sixth in every zone but
	// UTC (BenchmarkNext), and that is the call that schedulers make most.
	hash := uint64(uintptr(unsafe.Pointer(loc))) * 0x9e3779b97f4a7c15
	b := &buckets[hash>>(64-bucketBits)]
	tab := b.tables[0].Load()
	if tab == nil || tab.loc != loc {
		if tab = b.find(loc, hash); tab == nil {
			*spare = readPeriod(loc, t)
			return spare
		}
	}
	if c := tab.place(t).Load(); c != nil && c.index == t>>chunkBits {
		return c.period(t)
	}
	return tab.miss(t, spare)
}

func (c *chunk) period(t int64) *Period {
	i := int(c.startsIn[uint64(t)>>partBits%uint64(len(c.startsIn))])
	for c.periods[i].End <= t {
		i++
	}
	return &c.periods[i]
}

// find returns the bucket's other table if that is loc's, or a new one if loc
// has now earned it. A race here loses at worst a score or a table.
func (b *bucket) find(loc *time.Location, hash uint64) *table {
	if tab := b.tables[1].Load(); tab != nil && tab.loc == loc {
		return tab
	}
	seen := b.candidate.Load()
	switch score := seen & scoreMask; {
	case score == 0:
		b.candidate.Store(hash&^scoreMask | sightingGain)
	case seen-score != hash&^scoreMask:
		b.candidate.Store(seen - 1)
	case score < tableScore:
		b.candidate.Store(seen + sightingGain)
	case b.lastToScore.Load() == nil || b.lastToScore.Load().Value() != loc:
		b.lastToScore.Store(new(weak.Make(loc)))
		b.candidate.Store(seen - tableScore/2)
	default:
		tab := newTable(loc)
		b.tables[1].Store(b.tables[0].Swap(tab))
		b.candidate.Store(0)
		return tab
	}
	return nil
}

func readChunk(loc *time.Location, index int64) *chunk {
	c := &chunk{index: index, periods: make([]Period, 0, 4)} // which is enough for most years
	for t := index << chunkBits; t>>chunkBits == index; {
		p := readPeriod(loc, t)
		for part := range c.startsIn {
			if t <= index<<chunkBits+int64(part)<<partBits {
				c.startsIn[part] = uint8(len(c.periods))
			}
		}
		c.periods = append(c.periods, p)
		t = p.End
	}
	return c
}
