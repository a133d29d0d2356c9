package main

import (
	"context"
	"time"

	"github.com/go-co-op/gocron/v2"
	netcron "github.com/netresearch/go-cron"
	robfig "github.com/robfig/cron/v3"

	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/schedule"
)

// A jobRunner is one library's scheduler, with its default settings and a field for seconds.
type jobRunner struct {
	add   func(name, expr string, job func()) (remove func())
	start func()
}

var runnerNames = []string{"intervalok", "robfig", "netresearch", "gocron"}

func newJobRunner(library string, store schedule.Store) jobRunner {
	switch library {
	case "robfig":
		c := robfig.New(robfig.WithSeconds())
		return jobRunner{func(_, expr string, job func()) func() {
			id := must(c.AddFunc(expr, job))
			return func() { c.Remove(id) }
		}, c.Start}
	case "netresearch":
		c := netcron.New(netcron.WithSeconds())
		return jobRunner{func(_, expr string, job func()) func() {
			id := must(c.AddFunc(expr, job))
			return func() { c.Remove(id) }
		}, c.Start}
	case "gocron":
		s := must(gocron.NewScheduler())
		return jobRunner{func(_, expr string, job func()) func() {
			j := must(s.NewJob(gocron.CronJob(expr, true), gocron.NewTask(job)))
			return func() { check(s.RemoveJob(j.ID())) }
		}, s.Start}
	}
	r := &schedule.Runner{Store: store}
	if store != nil {
		r.Notify = func(string, schedule.Event) {} // jobs that are always due miss slots
	}
	return jobRunner{func(name, expr string, job func()) func() {
		check(r.Set(name, schedule.Plan{Series: cron.MustParse(expr)}, func(context.Context, time.Time) error { job(); return nil }))
		return func() { check(r.Remove(name)) }
	}, func() { go func() { check(r.Run(context.Background())) }() }}
}
