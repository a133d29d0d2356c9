package schedulefile

import (
	"regexp"
	"strings"

	"github.com/intervalok/intervalok/internal/localtime/tzname"
	"github.com/intervalok/intervalok/internal/ruletext"
)

// ReadStream reads text that has no file name, if it is a document or a crontab. It reports
// false for anything else, which is taken to be a list of expressions.
func (f *Finder) ReadStream(name string, data []byte) bool {
	r := &file{Finder: f, path: name, named: true, raw: data, guess: guess{format: formatOfContent(PlainText(data))}}
	if r.format == unknownFormat {
		return false
	}
	r.finish(r.read())
	return true
}

var (
	documentLine = regexp.MustCompile(`^(\{|---|["']?[A-Za-z][\w-]*["']?:(\s|$))`)
	// fieldLike matches what may follow five fields in an expression: a weekday or a year.
	fieldLike = regexp.MustCompile(`(?i)^([\d*?+]|(sun|mon|tue|wed|thu|fri|sat)(day|sday|nesday|rsday|urday)?([-,#/L]|$)|[LH]([(/]|$))`)
)

// formatOfContent tells a crontab from a list of expressions by whether most of its lines
// are variables, or have a command.
func formatOfContent(text string) format {
	crontabLines, others := 0, 0
	for line := range strings.Lines(text) {
		switch line = strings.TrimSpace(line); {
		case line == "" || isComment(line):
		case line == "---" || crontabLines+others == 0 && startsDocument(line):
			return yamlFormat
		case onlyInACrontab(line):
			crontabLines++
		default:
			others++
		}
	}
	if crontabLines > others {
		return userCrontab
	}
	return unknownFormat
}

func startsDocument(line string) bool {
	start := documentLine.FindString(line)
	return start != "" && !ruletext.Is(start)
}

func onlyInACrontab(line string) bool {
	if m := variable.FindStringSubmatch(line); m != nil {
		isPrefix := ownPrefix.MatchString(m[1]+"=") || strings.HasSuffix(strings.ToUpper(m[1]), "TZ") && len(strings.Fields(strings.Split(m[2], "#")[0])) > 1
		return !isPrefix && !ruletext.Is(line)
	}
	m := job.FindStringSubmatch(line)
	if m == nil || !jobStart.MatchString(line) {
		return false
	}
	words := strings.Fields(m[2])
	for len(words) > 0 && fieldLike.MatchString(words[0]) {
		words = words[1:]
	}
	if len(words) == 0 || isComment(words[0]) {
		return false
	}
	_, notAZone := tzname.Load(strings.Join(words, " ")) // a zone after an expression is a common slip
	return notAZone != nil
}
