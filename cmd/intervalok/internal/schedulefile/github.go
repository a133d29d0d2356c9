package schedulefile

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/intervalok/intervalok/cron"
	"github.com/intervalok/intervalok/internal/english"
)

// readWorkflow goes by GitHub's documentation of on.schedule, and by its own parser.
func (r *file) readWorkflow(root *yaml.Node) {
	on, line := r.tree.get(root, "on")
	_, jobs := r.tree.get(root, "jobs")
	isWorkflow := r.workflow || line > 0 && jobs > 0
	if isWorkflow {
		r.findMisplacedSchedules(root, on)
	}
	schedules := slices.ContainsFunc(r.tree.all(root, "on"), func(p pair) bool { return len(r.tree.all(p.value, "schedule")) > 0 })
	if !schedules || r.checkKeys("GitHub", root, "on") || r.checkKeys("GitHub", on, "schedule") {
		return
	}
	list, line := r.tree.get(on, "schedule")
	if line > 0 && list.Kind != yaml.SequenceNode && !r.isTemplate(list) {
		r.found(Entry{Line: line, IsSchedule: true, Err: errWorkflowShape})
	}
	for _, item := range r.tree.items(list) {
		text, line := r.tree.get(item, "cron")
		zoneName, zoneLine := r.tree.get(item, "timezone")
		// GitHub fills in none of its own ${{ }} here, so those are mistakes.
		if !strings.Contains(text.Value, "${{") && r.isTemplate(text, zoneName) {
			continue
		}
		e, zone := Entry{Line: line, Text: text.Value, IsSchedule: true}, time.UTC
		if !isNull(zoneName) {
			zone, e.Err = exactZone("timezone", zoneName.Value)
		}
		keys := r.tree.pairs(item, 0)
		switch unknown := slices.IndexFunc(keys, func(p pair) bool { return p.key.Value != "cron" && p.key.Value != "timezone" }); {
		case unknown >= 0:
			key := keys[unknown].key
			e.Line, e.Err = key.Line, fmt.Errorf("unknown key %.40q: in a schedule, GitHub takes only cron and timezone, in lower case", key.Value)
		case r.checkKeys("GitHub", item, "cron", "timezone"):
			continue
		case e.Err != nil:
			e.Line = zoneLine
		case line == 0:
			e.Line, e.Err = item.Line, errWorkflowShape
		default:
			e.Cron, e.Err = parseForGitHub(e.Text, zone)
			if e.Err == nil {
				e.checkDensity()
			}
		}
		r.found(e)
	}
}

// findMisplacedSchedules reports one that is indented too little or too much, or has another name.
func (r *file) findMisplacedSchedules(root, on *yaml.Node) {
	misplaced := append(r.tree.all(root, "schedule", "cron"), r.tree.all(on, "cron", "schedules")...)
	for _, event := range r.tree.pairs(on, 0) {
		misplaced = append(misplaced, r.tree.all(event.value, "schedule")...)
	}
	for _, p := range misplaced {
		r.refuse(p.key, fmt.Errorf("GitHub refuses %s here: write schedule directly under on, beside the other events", p.key.Value))
	}
}

var errWorkflowShape = errors.New(`on.schedule must be a list, with items such as - cron: "30 2 * * *"`)

var gitHubFields = []struct{ name, last, values string }{
	{"minute", "59", "0 to 59"}, {"hour", "23", "0 to 23"}, {"day-of-month", "31", "1 to 31"},
	{"month", "12", "1 to 12 or JAN to DEC"}, {"day-of-week", "6", "0 to 6 or SUN to SAT"},
}

var (
	stepFromValue = regexp.MustCompile(`^(\w+)/`)
	sundayAsSeven = regexp.MustCompile(`(^|[,-])0*7`)
)

// parseForGitHub reads five fields. They are a crontab's, except that a step may
// follow a single value, and that Sunday is only 0.
func parseForGitHub(text string, zone *time.Location) (*cron.Schedule, error) {
	typed := strings.Fields(text)
	if len(typed) != len(gitHubFields) || strings.ContainsAny(text, "@=") {
		return nil, fmt.Errorf("%.200q: GitHub takes five plain fields (minute hour day-of-month month day-of-week), and no descriptor, prefix or variable", text)
	}
	fields := slices.Clone(typed)
	for i, field := range gitHubFields {
		items := strings.Split(typed[i], ",")
		for j, item := range items {
			items[j] = stepFromValue.ReplaceAllString(item, "$1-"+field.last+"/")
		}
		fields[i] = strings.Join(items, ",")
	}
	s, err := cron.Parse(strings.Join(fields, " "), cron.WithDialect(cron.Crontab), cron.WithLocation(zone))
	fault, _ := errors.AsType[*cron.ParseError](err)
	for i, field := range gitHubFields {
		if fault != nil && fault.Field == field.name || field.name == "day-of-week" && sundayAsSeven.MatchString(typed[i]) {
			return nil, fmt.Errorf("%s %.80q in %.200q: GitHub takes %s, with *, lists, steps, and ranges that run forward", field.name, typed[i], text, field.values)
		}
	}
	return s, err
}

// wideStep matches minutes with a step of 5 or more. GitHub's own validator goes by the
// step, and so accepts these whatever gap they leave at the top of the hour.
var wideStep = regexp.MustCompile(`^\s*[^,\s]+/0*([5-9]|[1-9]\d+)\s`)

func (e *Entry) checkDensity() {
	gap := shortestGap(e.Cron)
	message := fmt.Sprintf("two runs are %s apart, and GitHub runs a workflow at most every 5 minutes", english.Elapsed(gap))
	switch {
	case gap >= 5*time.Minute:
	case wideStep.MatchString(e.Text):
		e.Notes = append(e.Notes, message)
	default:
		e.Warnings = append(e.Warnings, message)
	}
}

// shortestGap looks at enough runs to see every pair of times within a day, and across
// midnight. It leaves out a pair with a clock change between them.
func shortestGap(s *cron.Schedule) time.Duration {
	const runsInTwoDays = 2 * 24 * 12
	shortest := time.Hour
	last := s.Next(time.Date(2030, 4, 15, 0, 0, 0, 0, time.UTC))
	for range runsInTwoDays {
		next := s.Next(last)
		if next.IsZero() || last.IsZero() {
			break
		}
		_, before := last.In(s.Location()).Zone()
		if _, after := next.In(s.Location()).Zone(); before == after {
			shortest = min(shortest, next.Sub(last))
		}
		last = next
	}
	return shortest
}
