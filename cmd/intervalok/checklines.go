package main

import (
	"regexp"
	"strings"

	"github.com/intervalok/intervalok/cmd/intervalok/internal/schedulefile"
	"github.com/intervalok/intervalok/internal/ruletext"
)

// A typedInput is an expression or a rule on standard input.
type typedInput struct {
	line     int
	text     []string // a rule may have several lines
	accepted bool     // by a comment
}

var trailingComment = regexp.MustCompile(`(^|\s)#.*`)

// splitInputs returns one input for each line that is neither blank nor a comment. A
// DTSTART that stands alone also takes the lines of its rule, up to a blank one.
func splitInputs(data []byte) (inputs []typedInput) {
	lines := strings.Split(schedulefile.PlainText(data), "\n")
	inRule := false
	for i, line := range lines {
		text := strings.TrimSpace(trailingComment.ReplaceAllString(line, ""))
		switch keyword := ruletext.Keyword(text); {
		case text == "":
			inRule = inRule && strings.TrimSpace(line) != ""
			continue
		case !inRule || keyword == "" || keyword == "DTSTART":
			inputs = append(inputs, typedInput{line: i + 1})
			inRule = keyword == "DTSTART" && !strings.Contains(strings.ToUpper(text), "FREQ")
		}
		last := &inputs[len(inputs)-1]
		last.text = append(last.text, text)
		last.accepted = last.accepted || schedulefile.Accepted(lines, i+1)
	}
	return inputs
}
