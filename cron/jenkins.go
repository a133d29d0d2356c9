package cron

import (
	"crypto/md5"
	"encoding/binary"
	"fmt"
	"strings"
)

var jenkins = syntax{
	name: "Jenkins", read: readJenkins,
	fewest: 5, most: 5, shape: fiveFields,
	month: &field{"month", atMonth, 1, 12, 12, nil}, weekday: &field{weekdayName, atWeekday, 0, 7, 7, nil},
	fixed: clockRules{GapSkip, FoldBoth}, wild: clockRules{GapSkip, FoldBoth},
}

var jenkinsDescriptors = map[string]string{
	"@yearly":   "H H H H *",
	"@annually": "H H H H *",
	"@monthly":  "H H H * *",
	"@weekly":   "H H * * H",
	"@daily":    "H H * * *",
	"@midnight": "H H(0-2) * * *",
	"@hourly":   "H * * * *",
}

func readJenkins(p parser, text word) *ParseError {
	body, err := scheduleLine(text)
	if err != nil {
		return err
	}
	p.s.body = body
	if body.startsWith('@') {
		fields, err := expand(body, jenkinsDescriptors, " or @hourly")
		if err != nil {
			return err
		}
		if p.useKey(&commonFields[atMinute], body, jenkinsSeed) != nil {
			return fault("", body, "in Jenkins it is "+fields.text+", and H needs a hash key: the job's full name")
		}
		body = fields
	}
	var words layout
	if err := words.read(body, p.syntax); err != nil {
		return err
	}
	for _, at := range []place{atDay, atWeekday} {
		if words[at].text == "?" {
			return fault(p.syntax.field(at).name, words[at], "Jenkins has no ?: write *")
		}
	}
	// Each H takes the generator's next number, so the items share some state.
	drawing := *p.syntax
	drawing.item, p.syntax = new(jenkinsDraws).item, &drawing
	return p.fields(&words, false)
}

// scheduleLine returns the one line that is neither blank nor a comment.
func scheduleLine(text word) (found word, _ *ParseError) {
	for rest, more := text, true; more; {
		var line word
		line, rest, more = rest.cut('\n')
		line = line.trim()
		switch {
		case line.text == "" || line.startsWith('#'):
		case strings.HasPrefix(strings.ToUpper(line.text), "TZ="):
			return found, fault("", line, "Jenkins reads TZ= only on the first line: move it there")
		case found.text != "":
			return found, fault("", line, `this is a second schedule line: a Schedule holds one, so list them under "at" in a spec (package spec)`)
		default:
			found = line
		}
	}
	if found.text == "" {
		return found, emptyFault(text)
	}
	return found, nil
}

type jenkinsDraws struct{ random *javaRandom }

func (d *jenkinsDraws) item(p parser, f *field, item word) (run, *ParseError) {
	head, step, stepped, err := f.step(item)
	switch {
	case err != nil:
		return noRun, err
	case isHash(head):
		return d.hashedRun(p, f, head, item, step)
	case head.text == "*":
		return run{0, f.size - 1, step}, nil
	}
	r, isRange, err := f.ends(head, item)
	r.step = step
	switch {
	case err != nil:
	case r.hi < r.lo:
		err = reversedFault(f, head, p.syntax)
	case stepped && !isRange:
		err = fault(f.name, item, fmt.Sprintf("in Jenkins a step follows *, H or a range: write %s-%d/%d", head.text, f.max, step))
	}
	return r, err
}

// hashedRun reads H or H(a-b). To Jenkins, a step of 1 is none.
func (d *jenkinsDraws) hashedRun(p parser, f *field, head, item word, step int) (run, *ParseError) {
	r, err := f.hashRange(head)
	if head.is("H") && f.place == atDay {
		r.hi = lastSureDay
	}
	size := r.hi - r.lo + 1
	switch {
	case err != nil:
		return noRun, err
	case size < 1:
		return noRun, reversedFault(f, head, p.syntax)
	case step > size:
		return noRun, fault(f.name, item, fmt.Sprintf("the step must be at most %d, the number of values that H picks from", size))
	}
	if err := p.useKey(f, head, jenkinsSeed); err != nil {
		return noRun, err
	}
	if d.random == nil {
		d.random = newJavaRandom(p.s.hash)
	}
	if step == 1 {
		step = size
	}
	return run{r.lo + d.random.below(step), r.hi, step}, nil
}

// jenkinsSeed folds the MD5 of a job's name. It spreads load, and guards nothing.
func jenkinsSeed(name string) uint64 {
	sum := md5.Sum([]byte(name))
	return binary.BigEndian.Uint64(sum[:8]) ^ binary.BigEndian.Uint64(sum[8:])
}

// A javaRandom is the 48-bit generator that java.util.Random's documentation specifies.
type javaRandom struct{ state uint64 }

const javaMultiplier, javaMask = 0x5DEECE66D, 1<<48 - 1

func newJavaRandom(seed uint64) *javaRandom { return &javaRandom{(seed ^ javaMultiplier) & javaMask} }

// below is nextInt(n).
func (r *javaRandom) below(n int) int {
	for bound := uint64(n); ; {
		r.state = (r.state*javaMultiplier + 11) & javaMask
		top := r.state >> 17 // 31 bits
		if bound&(bound-1) == 0 {
			return int(top * bound >> 31)
		}
		if top-top%bound+bound <= 1<<31 { // else it is in the last, incomplete cycle
			return int(top % bound)
		}
	}
}
