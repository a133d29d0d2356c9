package schedule

import "time"

// A worker holds its permit from before its step, and so through a save and perhaps a call of Notify.
// If those are slow, it lends the permit to the next job, and takes one back before its own starts.
// Each of these methods needs the runner's lock.

// mayGoFirst reports whether an attempt that has been due since some time may start without queueing.
func (d *dispatcher) mayGoFirst(due moment, now time.Time) bool {
	if d.stopping() {
		return false
	}
	_, first := d.attempts.first()
	allPlanned := d.unplanned == 0 || momentOf(now) >= d.plannedBy
	return d.Workers == 0 || d.permits > d.lenders && allPlanned && due <= first
}

func (w *worker) takePermit() {
	w.permitted = true
	if w.d.Workers == 0 {
		return
	}
	w.d.permits--
	var lend *time.Timer
	lend = time.AfterFunc(patience, func() {
		w.d.mu.Lock()
		defer w.d.mu.Unlock()
		if w.lend == lend {
			w.returnPermit()
			w.d.dispatch(w.d.look())
		}
	})
	w.holds, w.lend = true, lend
}

// keepPermit has the worker hold a permit until returnPermit. It waits for one if its own was
// lent, and reports false if the runner stops first.
func (w *worker) keepPermit() bool {
	d := w.d
	w.stopLending()
	if d.Workers == 0 || w.holds {
		return true
	}
	d.lenders++
	for d.permits == 0 && !d.stopping() {
		d.permitFree.Wait()
	}
	d.lenders--
	if d.stopping() {
		return false
	}
	d.permits--
	w.holds = true
	return true
}

func (w *worker) returnPermit() {
	w.stopLending()
	if w.holds {
		w.holds = false
		w.d.permits++
		w.d.permitFree.Signal()
	}
}

func (w *worker) stopLending() {
	if w.lend != nil {
		w.lend.Stop()
		w.lend = nil
	}
}
