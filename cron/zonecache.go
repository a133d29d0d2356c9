package cron

import (
	"sync/atomic"
	"time"
	"unsafe"
	"weak"
)

// Package time is slow to find an offset, and slower still past the end of a
// zone's table, where it parses the zone's rule on every call. So the zones in
// steady use get a table of their periods, which all schedules share.
//
// Tables are found by the Location's address, as two zones may have one name.
// Their number is fixed, and a Location has to be seen often to earn one, so
// those that are loaded afresh for each call cost nothing and are not kept.
var shelves [1 << shelfBits]shelf

const (
	shelfBits = 9
	chunkBits = 25 // a chunk is 2^25 seconds, a little over a year
	partBits  = 19 // and a part of one about six days

	// A Location without a table gains this much each time that it is seen, and
	// loses 1 when another on its shelf is. So one of several rivals gets through.
	sightingGain = 4
	tableScore   = 64
	scoreMask    = 0xff
)

type shelf struct {
	tables    [2]atomic.Pointer[zoneTable]
	candidate atomic.Uint64 // a hash of an address, with its score in the low byte
	// A freed Location's address is soon another's, score and all. So a candidate
	// must reach the score twice, and witness shows that it is the same one.
	witness atomic.Pointer[weak.Pointer[time.Location]]
}

// A zoneTable is filled in lazily. Chunks 272 years apart take each other's place.
type zoneTable struct {
	loc    *time.Location
	chunks [256]atomic.Pointer[chunk]
}

// A chunk holds the periods that overlap its stretch of time, in order.
type chunk struct {
	index   int64
	periods []period
	// The period in which each part of the chunk starts. It spares the scan its
	// mispredicted branches.
	startsIn [1 << (chunkBits - partBits)]uint8
}

// periodAt returns the period of loc that holds t. It uses spare, and returns
// it, where loc has no table.
func periodAt(loc *time.Location, t int64, spare *period) *period {
	// Fibonacci hashing. The address is never turned back into a pointer.
	hash := uint64(uintptr(unsafe.Pointer(loc))) * 0x9e3779b97f4a7c15
	s := &shelves[hash>>(64-shelfBits)]
	table := s.tables[0].Load()
	if table == nil || table.loc != loc {
		if table = s.find(loc, hash); table == nil {
			*spare = readPeriod(loc, t)
			return spare
		}
	}
	index := t >> chunkBits
	slot := &table.chunks[uint8(index)]
	c := slot.Load()
	if c == nil || c.index != index {
		c = readChunk(loc, index)
		slot.Store(c)
	}
	i := int(c.startsIn[uint64(t)>>partBits%uint64(len(c.startsIn))])
	for c.periods[i].end <= t {
		i++
	}
	return &c.periods[i]
}

// find returns the shelf's other table if that is loc's, or a new one if loc
// has now earned it. A race here loses at worst a score or a table.
func (s *shelf) find(loc *time.Location, hash uint64) *zoneTable {
	if table := s.tables[1].Load(); table != nil && table.loc == loc {
		return table
	}
	seen := s.candidate.Load()
	switch score := seen & scoreMask; {
	case score == 0:
		s.candidate.Store(hash&^scoreMask | sightingGain)
	case seen-score != hash&^scoreMask:
		s.candidate.Store(seen - 1)
	case score < tableScore:
		s.candidate.Store(seen + sightingGain)
	case s.witness.Load() == nil || s.witness.Load().Value() != loc:
		s.witness.Store(new(weak.Make(loc)))
		s.candidate.Store(seen - tableScore/2)
	default:
		table := &zoneTable{loc: loc}
		s.tables[1].Store(s.tables[0].Swap(table))
		s.candidate.Store(0)
		return table
	}
	return nil
}

func readChunk(loc *time.Location, index int64) *chunk {
	c := &chunk{index: index}
	for t := index << chunkBits; t>>chunkBits == index; {
		p := readPeriod(loc, t)
		for part := range c.startsIn {
			if t <= index<<chunkBits+int64(part)<<partBits {
				c.startsIn[part] = uint8(len(c.periods))
			}
		}
		c.periods = append(c.periods, p)
		t = p.end
	}
	return c
}
