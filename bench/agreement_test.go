package main

import (
	"testing"
	"time"
)

func nearTransition(t time.Time) bool {
	_, before := t.Add(-48 * time.Hour).Zone()
	_, after := t.Add(48 * time.Hour).Zone()
	return before != after
}

// A race means something only if all of its runners do the same work.
func TestPeersAgreeAwayFromTransitions(t *testing.T) {
	for _, s := range settings {
		refs := s.references()
		for _, e := range expressions {
			libs := libraries(e, refs[0].Location())
			for _, peer := range libs[1:] {
				compared := 0
				for _, ref := range refs {
					want := libs[0].next(ref)
					if nearTransition(ref) || nearTransition(want) {
						continue
					}
					compared++
					if got := peer.next(ref); !got.Equal(want) {
						t.Errorf("%s, %q after %v: got %v, and we give %v", peer.name, e.text, ref, got, want)
						break
					}
				}
				if compared < 900 {
					t.Errorf("%s, %q: only %d compared", peer.name, e.text, compared)
				}
			}
		}
	}
}

func TestRRuleGoAgreesAwayFromTransitions(t *testing.T) {
	for _, text := range rules {
		ours, peer := ruleLibraries(text)
		for _, ref := range append(ruleReferences(0, 1)[:50], ruleReferences(10, 12)[:8]...) {
			if want := ours.Next(ref); !nearTransition(want) && !peer.next(ref).Equal(want) {
				t.Errorf("%s after %v: got %v, and we give %v", text, ref, peer.next(ref), want)
			}
		}
	}
}

func TestRickarAgreesOnOfficeHours(t *testing.T) {
	for _, o := range offices() {
		open := must(o.spec.OpenHours())
		for _, ref := range o.references()[:100] {
			from, to := ref.Truncate(time.Minute), ref.Truncate(time.Minute).Add(30*24*time.Hour)
			if got, want := o.peer.WorkHoursInRange(from, to), open.Elapsed(from, to); got != want {
				t.Errorf("%s, from %v: got %v, and we give %v", o.name, from, got, want)
				break
			}
		}
	}
}
