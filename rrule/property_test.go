package rrule_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/rrule"
)

const stampLayout = "20060102T150405"

var frequencies = strings.Fields("SECONDLY MINUTELY HOURLY DAILY WEEKLY MONTHLY YEARLY")

const secondly, minutely, hourly, daily, weekly, monthly, yearly = 0, 1, 2, 3, 4, 5, 6

// A model is a pattern kept as plain lists, and expanded a day at a time. It
// shares no code with the package. Wall times are times in UTC.
type model struct {
	start           time.Time
	freq            int
	interval, count int
	weekStart       time.Weekday
	by              map[string][]int
	byDay           [][2]int // a number, or 0, and a weekday
	skip            string
}

func randomModel(rng *rand.Rand, start time.Time) model {
	m := model{start: start, freq: rng.IntN(7), weekStart: time.Weekday(rng.IntN(7)), by: map[string][]int{}}
	m.interval = []int{1, 1, 2, 3, 7, 1 + rng.IntN(100)}[rng.IntN(6)] * []int{1, 1, 61, 1000}[rng.IntN(4)*(max(2-m.freq, 0)+1)/3]
	m.count = []int{0, 0, 1 + rng.IntN(20), 1 + rng.IntN(2000)}[rng.IntN(4)]
	maybe := func(name string, allowed bool, odds int, values ...int) {
		for n := 1 + rng.IntN(4); allowed && n > 0 && (m.by[name] != nil || rng.IntN(odds*n) == 0); n-- {
			m.by[name] = append(m.by[name], values[rng.IntN(len(values))])
		}
	}
	maybe("BYSECOND", true, 2, 0, 1, 30, 59)
	maybe("BYMINUTE", true, 1, 0, 1, 15, 30, 45, 59)
	maybe("BYHOUR", true, 1, 0, 1, 2, 2, 3, 12, 23)
	maybe("BYMONTH", true, 3, 1, 2, 12, int(start.Month()), int(start.Month()))
	maybe("BYMONTHDAY", m.freq != weekly, 3, 1, 2, 29, 31, -1, -2, -31, start.Day(), start.Day()%31+1)
	maybe("BYYEARDAY", m.freq < daily || m.freq == yearly, 4, 1, 2, 60, 365, 366, -1, -366, start.YearDay())
	maybe("BYWEEKNO", m.freq == yearly, 1, 1, 2, 52, 53, -1, -52, -53)
	for range rng.IntN(2) * rng.IntN(6) {
		n := []int{0, 0, 0, 1, 2, 5, -1, -5, 53}[rng.IntN(9)]
		if m.freq < monthly || m.by["BYWEEKNO"] != nil {
			n = 0
		}
		m.byDay = append(m.byDay, [2]int{n, rng.IntN(7)})
	}
	if m.freq >= monthly && m.by["BYWEEKNO"] == nil && rng.IntN(2) == 0 {
		m.skip = []string{"OMIT", "BACKWARD", "FORWARD", "FORWARD"}[rng.IntN(4)]
		maybe("BYMONTHDAY", true, 1, 1, 30, 31, 31, -1, -30, -31)
	}
	maybe("BYSETPOS", len(m.by)+len(m.byDay) > 0, 1, 1, 2, 3, -1, -2, 20)
	return m
}

func (m model) String() string {
	name := func(day int) string { return time.Weekday(day).String()[:2] }
	text := fmt.Sprintf("RRULE:FREQ=%s;INTERVAL=%d;WKST=%s", frequencies[m.freq], m.interval, name(int(m.weekStart)))
	for part, values := range m.by {
		text += ";" + part + "=" + strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", ",")
	}
	for i, d := range m.byDay {
		text += []string{";BYDAY=", ","}[min(i, 1)] + strings.TrimPrefix(fmt.Sprint(d[0]), "0") + name(d[1])
	}
	if m.skip != "" {
		text += ";SKIP=" + m.skip
	}
	if m.count > 0 {
		text += fmt.Sprint(";COUNT=", m.count)
	}
	return text
}

func (m model) allows(part string, values ...int) bool {
	return m.by[part] == nil || slices.ContainsFunc(values, func(v int) bool { return slices.Contains(m.by[part], v) })
}

func (m model) week(d time.Time) time.Time {
	for d = d.Truncate(24 * time.Hour); d.Weekday() != m.weekStart; {
		d = d.AddDate(0, 0, -1)
	}
	return d
}

func yearLength(year int) int { return time.Date(year, 12, 31, 0, 0, 0, 0, time.UTC).YearDay() }

// moved returns the real days that stand in for the dates which a month lacks.
func (m model) moved(first time.Time) (days []time.Time) {
	dates, months := m.by["BYMONTHDAY"], m.allows("BYMONTH", int(first.Month()))
	if dates == nil && m.byDay == nil && m.by["BYYEARDAY"] == nil {
		dates, months = []int{m.start.Day()}, months && (m.freq == monthly || m.by["BYMONTH"] != nil || first.Month() == m.start.Month())
	}
	next := first.AddDate(0, 1, 0)
	for _, date := range dates {
		after := map[bool]time.Time{true: next, false: first}[date > 0]
		day, moves := map[string]time.Time{"FORWARD": after, "BACKWARD": after.AddDate(0, 0, -1)}[m.skip]
		// The parts that limit days are asked about the real one.
		rest := m
		rest.by = map[string][]int{"BYMONTHDAY": {day.Day()}, "BYYEARDAY": m.by["BYYEARDAY"]}
		if m.by["BYMONTH"] != nil {
			rest.by["BYMONTH"] = []int{int(day.Month())}
		}
		if moves && months && max(date, -date) > next.AddDate(0, 0, -1).Day() && rest.onDay(day) {
			days = append(days, day)
		}
	}
	return days
}

func (m model) onDay(d time.Time) bool {
	middle := m.week(d).AddDate(0, 0, 3)
	day, length := d.Day(), time.Date(d.Year(), d.Month()+1, 0, 0, 0, 0, 0, time.UTC).Day()
	if !m.allows("BYMONTH", int(d.Month())) || !m.allows("BYMONTHDAY", day, day-length-1) ||
		!m.allows("BYYEARDAY", d.YearDay(), d.YearDay()-yearLength(d.Year())-1) ||
		!m.allows("BYWEEKNO", (middle.YearDay()+6)/7, -1-(yearLength(middle.Year())-middle.YearDay())/7) {
		return false
	}
	if m.byDay == nil && m.by["BYMONTHDAY"] == nil && m.by["BYYEARDAY"] == nil && m.by["BYWEEKNO"] == nil {
		return m.freq < weekly || m.freq == weekly && d.Weekday() == m.start.Weekday() ||
			m.freq > weekly && day == m.start.Day() && (m.freq == monthly || m.by["BYMONTH"] != nil || d.Month() == m.start.Month())
	}
	if m.freq == yearly && m.by["BYMONTH"] == nil {
		day, length = d.YearDay(), yearLength(d.Year())
	}
	return m.byDay == nil || slices.ContainsFunc(m.byDay, func(w [2]int) bool {
		return w[1] == int(d.Weekday()) && (w[0] == 0 || w[0] == (day+6)/7 || w[0] == -1-(length-day)/7)
	})
}

func (m model) period(t time.Time) int {
	switch {
	case m.freq <= daily:
		return int(t.Unix() / []int64{1, 60, 3600, 86400}[m.freq])
	case m.freq == weekly:
		return int(m.week(t).Unix() / (7 * 86400))
	case m.freq == monthly:
		return 12*t.Year() + int(t.Month())
	case m.by["BYWEEKNO"] != nil:
		return m.week(t).AddDate(0, 0, 3).Year()
	}
	return t.Year()
}

// values lists what a field of the time may be.
func (m model) values(part string, unit, size, ofStart int) (values []int) {
	for v := range size {
		if m.by[part] != nil && m.allows(part, v) || m.by[part] == nil && (m.freq <= unit || v == ofStart) {
			values = append(values, v)
		}
	}
	return values
}

// instants expands the pattern up to a wall time. With once, wall times that are
// one instant count once.
func (m model) instants(end time.Time, loc *time.Location, once bool) (times []time.Time) {
	origin := m.period(m.start)
	if m.by["BYWEEKNO"] != nil && !m.onDay(m.start) {
		origin = m.start.Year()
	}
	periods := map[int][]time.Time{}
	margin := []int{0, 0, 0, 0, 7, 63, 380}[m.freq] // for whole periods at both ends
	hours, minutes, seconds := m.values("BYHOUR", hourly, 24, m.start.Hour()), m.values("BYMINUTE", minutely, 60, m.start.Minute()), m.values("BYSECOND", secondly, 60, m.start.Second())
	add := func(d, source time.Time) {
		for i := range len(hours) * len(minutes) * len(seconds) {
			clock := time.Duration(3600*hours[i/len(seconds)/len(minutes)]+60*minutes[i/len(seconds)%len(minutes)]+seconds[i%len(seconds)]) * time.Second
			if period := m.period(source.Add(clock)); (period-origin)%m.interval == 0 {
				periods[period] = append(periods[period], d.Add(clock))
			}
		}
	}
	for d := m.start.Truncate(24*time.Hour).AddDate(0, 0, -margin); d.Before(end.AddDate(0, 0, margin)); d = d.AddDate(0, 0, 1) {
		if m.onDay(d) {
			add(d, d)
		}
		if d.Day() == 1 && m.skip != "" && m.period(d) >= origin {
			for _, standIn := range m.moved(d) {
				add(standIn, d)
			}
		}
	}
	var walls []time.Time
	for _, period := range periods {
		period = inOrder(period)
		for i, t := range period {
			if m.allows("BYSETPOS", i+1, i-len(period)) && !t.Before(m.start) && t.Before(end) {
				walls = append(walls, t)
			}
		}
	}
	seen := map[time.Time]bool{}
	for _, wall := range inOrder(walls) {
		if t := instant(wall, loc); (m.count == 0 || len(times) < m.count) && (!once || !seen[t]) {
			times, seen[t] = append(times, t), true
		}
	}
	return times
}

func inOrder(times []time.Time) []time.Time {
	slices.SortFunc(times, time.Time.Compare)
	return slices.CompactFunc(times, time.Time.Equal)
}

// instant returns a wall time's first pass, or for a gap the time by the offset before it.
func instant(wall time.Time, loc *time.Location) time.Time {
	by := func(days int) time.Time {
		_, offset := wall.AddDate(0, 0, days).In(loc).Zone()
		return wall.Add(-time.Duration(offset) * time.Second)
	}
	shows := func(t time.Time) bool { _, offset := t.In(loc).Zone(); return t.Unix()+int64(offset) == wall.Unix() }
	if !shows(by(-2)) && shows(by(2)) {
		return by(2)
	}
	return by(-2)
}

func TestAgainstExpansion(t *testing.T) {
	scenes := [][2]string{ // a zone, and a wall time at which something happens
		{"Europe/Berlin", "20260329T020000"}, {"Europe/Berlin", "20261025T020000"}, {"America/Santiago", "20230903T000000"},
		{"America/Santiago", "20230401T230000"}, {"Australia/Lord_Howe", "20231001T020000"}, {"Pacific/Apia", "20111230T000000"},
		{"America/Nuuk", "20240330T230000"}, {"America/New_York", "20450312T020000"}, {"UTC", "20210101T000000"},
		{"Asia/Tokyo", "20241231T000000"}, {"UTC", "21000101T000000"},
	}
	rng := rand.New(rand.NewPCG(1, 2))
	fired := 0
	for range 1500 {
		scene := scenes[rng.IntN(len(scenes))]
		loc, middle := must(time.LoadLocation(scene[0])), must(time.Parse(stampLayout, scene[1]))
		near := func(t time.Time, seconds int) time.Time {
			return t.Add(time.Duration(rng.IntN(2*seconds)-seconds) * time.Second)
		}
		m := randomModel(rng, middle)
		reach := []int{4000, 100_000, 1_000_000, 1e7, 1e7, 5e7, 2e8}[m.freq]
		m.start = near(middle.Add(-time.Duration(reach/2)*time.Second), reach/2)
		end := middle.Add(time.Duration(reach) * time.Second)
		text := "DTSTART:" + m.start.Format(stampLayout) + " " + m.String()
		want, floating := m.instants(end.Add(25*time.Hour), loc, true), m.instants(end.Add(25*time.Hour), loc, false)
		zoneMatters := len(inOrder(floating)) != len(want) // to COUNT
		want, text = amend(rng, want, text, m.count == 0, loc, func() time.Time { return near(middle, min(reach, 200_000)) })
		if ex := randomModel(rng, middle); rng.IntN(3) == 0 && ex.freq >= m.freq && ex.count == 0 {
			ex.start = m.start
			if rng.IntN(2) == 0 { // one that is sure to meet the pattern
				ex, ex.interval, ex.count = m, 2*m.interval, 0
			}
			excluded := inOrder(ex.instants(end.Add(25*time.Hour), loc, true))
			text += " EXRULE" + strings.TrimPrefix(ex.String(), "RRULE")
			want = slices.DeleteFunc(want, func(t time.Time) bool {
				_, found := slices.BinarySearchFunc(excluded, t, time.Time.Compare)
				return found
			})
		}
		end, want = instant(end, loc), inOrder(want)
		fired += min(len(want), 1)

		before := func(t time.Time) int { n, _ := slices.BinarySearchFunc(want, t, time.Time.Compare); return n }
		somewhere := func() time.Time {
			t := near(instant(middle, loc), []int{2, 4000, reach}[rng.IntN(3)]).Add(time.Duration(rng.IntN(2) * 5e8))
			if i := rng.IntN(2*len(want) + 1); i < len(want) && want[i].Before(end) {
				t = want[i]
			}
			return t.In(loc)
		}
		zoned := rrule.MustParse(text, rrule.WithLocation(loc))
		rules := []*rrule.Rule{zoned, reloaded(t, zoned)}
		if !zoneMatters {
			rules = append(rules, reloaded(t, rrule.MustParse(text)))
		}
		for _, r := range rules {
			for range 10 {
				ref, to := somewhere(), somewhere()
				// The bound keeps a rule that excludes everything from being searched for ever.
				next, _ := intervalok.Next(intervalok.Between(r, time.Time{}, end), ref)
				if !strings.Contains(text, "EXRULE") {
					next = r.Next(ref)
				}
				if i, got := before(ref.Add(1)), next; i < before(end) && !got.Equal(want[i]) || i >= before(end) && !got.IsZero() && got.Before(end) {
					t.Fatalf("%s\nNext(%v) = %v, want %v", r, ref, got, want[i:min(i+1, len(want))])
				}
				if i, got := before(ref), r.Prev(ref); i > 0 && !got.Equal(want[i-1]) || i == 0 && !got.IsZero() {
					t.Fatalf("%s\nPrev(%v) = %v, want %v", r, ref, got, want[max(i-1, 0):i])
				}
				if got, n := r.Count(ref, to), max(before(to.Add(1))-before(ref.Add(1)), 0); got != n {
					t.Fatalf("%s\nCount(%v, %v) = %d, want %d", r, ref, to, got, n)
				}
			}
		}
	}
	if fired < 700 {
		t.Errorf("only %d rules fired", fired)
	}
}

// amend adds some of UNTIL, RDATE and EXDATE to a rule's text and to its occurrences.
func amend(rng *rand.Rand, times []time.Time, text string, mayEnd bool, loc *time.Location, someWall func() time.Time) ([]time.Time, string) {
	date := func(t time.Time) string { return t.In(loc).Format("20060102") }
	switch wall, kind := someWall(), rng.IntN(6); {
	case mayEnd && kind == 0:
		text += ";UNTIL=" + wall.Format(stampLayout)
		times = slices.DeleteFunc(times, instant(wall, loc).Before)
	case mayEnd && kind == 1:
		text += ";UNTIL=" + wall.Format("20060102")
		times = slices.DeleteFunc(times, func(t time.Time) bool { return date(t) > wall.Format("20060102") })
	}
	if wall, utc := someWall(), someWall(); rng.IntN(4) == 0 {
		text += " RDATE:" + wall.Format(stampLayout) + "," + utc.Format(stampLayout+"Z")
		times = append(times, instant(wall, loc), utc)
	}
	for range rng.IntN(2) * rng.IntN(4) * min(len(times), 1) {
		victim := append(times, someWall())[rng.IntN(len(times)+1)]
		wall := must(time.Parse(stampLayout, victim.In(loc).Format(stampLayout)))
		switch rng.IntN(3) {
		case 0:
			text += " EXDATE:" + victim.UTC().Format(stampLayout+"Z")
			times = slices.DeleteFunc(times, victim.Equal)
		case 1:
			text += " EXDATE:" + wall.Format(stampLayout)
			times = slices.DeleteFunc(times, instant(wall, loc).Equal)
		default:
			text += " EXDATE;VALUE=DATE:" + date(victim)
			times = slices.DeleteFunc(times, func(t time.Time) bool { return date(t) == date(victim) })
		}
	}
	return times, text
}
