package main

import (
	"database/sql"
	"errors"
	"time"

	"github.com/intervalok/intervalok"
	"github.com/intervalok/intervalok/schedule"
	"github.com/intervalok/intervalok/spec"
)

// create adds a schedule. For a bad one the error is a spec.ErrorList, with a path for each field at fault.
func (s store) create(id string, form spec.Spec, now time.Time) error {
	series, err := form.Build()
	if err == nil {
		_, err = s.Exec(`INSERT INTO plans (id, spec, state) VALUES (?, ?, ?)`, id, form, schedule.Plan{Series: series}.Skip(schedule.State{}, now))
	}
	return err
}

// status returns the state, with its last success and its failures since, and the next five runs.
func (s store) status(id string, now time.Time) (_ schedule.State, runs []time.Time, _ error) {
	r, err := s.get(`SELECT id, spec, state, lease FROM plans WHERE id = ?`, id)
	if err != nil {
		return r.state, nil, err
	}
	for t, ok := intervalok.Next(r.plan.Series, now); ok && len(runs) < 5; t, ok = intervalok.Next(r.plan.Series, t) {
		runs = append(runs, t)
	}
	return r.state, runs, nil
}

func (s store) setPaused(id string, paused bool) error {
	_, err := s.Exec(`UPDATE plans SET paused = ? WHERE id = ?`, paused, id)
	return err
}

// resume owes nothing for the time of the pause.
func (s store) resume(id string, now time.Time) error {
	if err := s.change(id, now, schedule.Plan.Skip); err != nil {
		return err
	}
	return s.setPaused(id, false)
}

func (s store) runNow(id string, now time.Time) error {
	return s.change(id, now, schedule.Plan.Trigger)
}

// change returns sql.ErrNoRows while a worker has the row.
func (s store) change(id string, now time.Time, edit func(schedule.Plan, schedule.State, time.Time) schedule.State) error {
	r, err := s.claim(now, "id = ?", id)
	if err != nil {
		return err
	}
	r.state = edit(r.plan, r.state, now)
	return s.save(r, now)
}

// work takes a step for each plan that is due, until none is.
func (s store) work(clock func() time.Time, job func(id string, slot time.Time, attempt int) error) error {
	for {
		r, err := s.claim(clock(), "NOT paused AND due <= ?", clock().UnixNano())
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		}
		if err != nil {
			return err
		}
		step, err := r.plan.Step(r.state, clock())
		if errors.Is(err, intervalok.ErrNoNext) {
			step.Wait, err = intervalok.Never, nil
		}
		r.state = step.State
		if err == nil {
			err = s.save(r, clock().Add(min(step.Wait, 365*24*time.Hour)))
		}
		if err == nil && step.Run {
			r.state, _ = r.plan.Record(r.state, job(r.id, step.Slot, step.Attempt), clock())
			err = s.save(r, clock())
		}
		if err != nil {
			return err
		}
	}
}
