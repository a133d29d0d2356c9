package main

import (
	"math/rand/v2"
	"time"

	"github.com/adhocore/gronx"
	"github.com/hashicorp/cronexpr"
	netresearch "github.com/netresearch/go-cron"
	"github.com/reugn/go-quartz/quartz"
	robfig "github.com/robfig/cron/v3"

	"github.com/intervalok/intervalok/cron"
)

// An expression is a piece of the work, with its translation for go-quartz.
// That library can't restrict both day fields, and gets 29 February wrong.
type expression struct{ text, quartz string }

var expressions = []expression{
	{"* * * * *", "0 * * * * ?"},
	{"*/5 * * * *", "0 0/5 * * * ?"},
	{"0 * * * *", "0 0 * * * ?"},
	{"30 2 * * *", "0 30 2 * * ?"},
	{"0 9 * * 1-5", "0 0 9 ? * MON-FRI"},
	{"*/15 9-17 * * MON-FRI", "0 0/15 9-17 ? * MON-FRI"},
	{"0 0 1 * *", "0 0 0 1 * ?"},
	{"0 0 1 1 *", "0 0 0 1 1 ?"},
	{"0 0 13 * 5", ""},
	{"0 0 29 2 *", ""},
}

// A library is one implementation of Next for one expression.
type library struct {
	name string
	next func(time.Time) time.Time
}

// libraries returns ours, robfig, and then the other peers.
func libraries(e expression, loc *time.Location) []library {
	const fiveFields = netresearch.Minute | netresearch.Hour | netresearch.Dom | netresearch.Month | netresearch.Dow
	libs := []library{
		{"intervalok", cron.MustParse(e.text).Next},
		{"robfig", must(robfig.ParseStandard(e.text)).Next},
		{"netresearch", must(netresearch.MustNewParser(fiveFields | netresearch.DowOrDom).Parse(e.text)).Next},
		{"cronexpr", cronexpr.MustParse(e.text).Next},
		{"gronx", func(t time.Time) time.Time {
			next, _ := gronx.NextTickAfter(e.text, t, false) // a failure shows as a disagreement
			return next
		}},
	}
	if e.quartz != "" {
		trigger := must(quartz.NewCronTriggerWithLoc(e.quartz, loc))
		libs = append(libs, library{"go-quartz", func(t time.Time) time.Time {
			next, _ := trigger.NextFireTime(t.UnixNano())
			return time.Unix(0, next)
		}})
	}
	return libs
}

// A setting is a zone and years to draw references from.
type setting struct {
	name, zone       string
	fromYear, toYear int
}

var settings = []setting{
	{"UTC", "UTC", 2026, 2030},
	{"New York, 2026-30", "America/New_York", 2026, 2030},
	{"New York, 2040-50", "America/New_York", 2040, 2050},
}

func (s setting) references() []time.Time {
	loc := must(time.LoadLocation(s.zone))
	return randomTimes(time.Date(s.fromYear, 1, 1, 0, 0, 0, 0, loc), time.Date(s.toYear+1, 1, 1, 0, 0, 0, 0, loc))
}

// randomTimes returns 1,024 seeded instants, so that remembering the last
// answer gains nothing.
func randomTimes(from, to time.Time) []time.Time {
	rng, refs := rand.New(rand.NewPCG(1, 2)), make([]time.Time, 1024)
	for i := range refs {
		refs[i] = from.Add(time.Duration(rng.Int64N(int64(to.Sub(from)))))
	}
	return refs
}
