package backoff

import (
	"encoding/binary"
	"fmt"
	"strings"
	"time"

	"github.com/intervalok/intervalok/internal/span/spantext"
)

// maxSteps keeps the text of any policy within what ParsePolicy reads.
const maxSteps = 100

// steps is a list of intervals, packed into a string so that a Policy stays comparable.
type steps string

const stepSize = 8 // bytes

func packSteps(list []time.Duration) steps {
	var packed []byte
	for _, d := range list {
		packed = binary.LittleEndian.AppendUint64(packed, uint64(d))
	}
	return steps(packed)
}

func (s steps) len() int { return len(s) / stepSize }

// after returns the interval that follows an attempt.
func (s steps) after(attempt int) time.Duration {
	i := stepSize * (min(max(attempt, 1), s.len()) - 1)
	return time.Duration(binary.LittleEndian.Uint64([]byte(s[i : i+stepSize])))
}

func (s steps) String() string {
	texts := make([]string, s.len())
	for i := range texts {
		texts[i] = spantext.ExactWithDays(s.after(i + 1))
	}
	return strings.Join(texts, ",")
}

func parseSteps(text string) (list []time.Duration, _ error) {
	for item := range strings.SplitSeq(text, ",") {
		d, err := spantext.Parse(item)
		if err != nil {
			return nil, fmt.Errorf("the step %q %w", strings.TrimSpace(item), err)
		}
		list = append(list, d)
	}
	return list, nil
}

// useSteps checks the steps, and puts them in place of the base and the multiplier.
func (s *settings) useSteps() error {
	n := s.steps.len()
	if n < 1 || n > maxSteps {
		return &settingError{keySteps, fmt.Sprintf("(%d of them)", n), "must be 1 to 100 durations"}
	}
	for i := range n {
		if s.steps.after(i+1) <= 0 {
			return &settingError{keySteps, s.steps.String(), "must all be positive"}
		}
	}
	if s.strategy == DecorrelatedJitter {
		return &settingError{keySteps, s.steps.String(), "don't go with decorrelated, which has no intervals: use none, full, equal or percent"}
	}
	s.base, s.multiplier = s.steps.after(1), defaultMultiplier
	return nil
}
