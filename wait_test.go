package intervalok_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/intervalok/intervalok"
)

func TestWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		target := time.Now().Add(time.Hour + 1)
		s := intervalok.At(target)

		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := intervalok.Wait(ctx, s); !errors.Is(err, context.DeadlineExceeded) || time.Until(target) != time.Hour-time.Second+1 {
			t.Errorf("got %v with %v to go", err, time.Until(target))
		}
		if got, err := intervalok.Wait(t.Context(), s); err != nil || !got.Equal(target) || !time.Now().Equal(target) {
			t.Errorf("got %v, %v at %v", got, err, time.Now())
		}
		if _, err := intervalok.Wait(t.Context(), s); !errors.Is(err, intervalok.ErrNoNext) || !time.Now().Equal(target) {
			t.Errorf("got %v at %v", err, time.Now())
		}
	})
}

func TestTickDropsWhatItMissedAndEndsWithTheSeries(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		s := intervalok.Between(intervalok.Every(time.Minute, start), start, start.Add(8*time.Minute))
		var minutes []float64
		for slot := range intervalok.Tick(t.Context(), s) {
			if minutes = append(minutes, slot.Sub(start).Minutes()); len(minutes) == 1 {
				time.Sleep(270 * time.Second)
			}
		}
		if !slices.Equal(minutes, []float64{1, 2, 6, 7}) {
			t.Errorf("got %v", minutes)
		}
	})
}

func TestTickEndsWithTheContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		ticks := intervalok.Tick(ctx, intervalok.Every(time.Second, t0))
		time.Sleep(time.Minute)
		cancel()
		synctest.Wait()
		if slot, open := <-ticks; open {
			t.Errorf("got %v", slot)
		}
	})
}
