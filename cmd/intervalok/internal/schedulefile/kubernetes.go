package schedulefile

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	robfig "github.com/robfig/cron/v3"
	"go.yaml.in/yaml/v3"

	"github.com/intervalok/intervalok/cron"
)

var ownPrefix = regexp.MustCompile(`(?i)\b(DIALECT|GAP|FOLD|HASH|ANCHOR)=`)

// readCronJob passes over one with no schedule, which is a patch for another.
func (r *file) readCronJob(object *yaml.Node) {
	kind, kindLine := r.tree.get(object, "kind")
	if !strings.EqualFold(kind.Value, "CronJob") {
		return
	}
	spec, _ := r.tree.get(object, "spec")
	schedule, line := r.tree.get(spec, "schedule")
	zoneName, zoneLine := r.tree.get(spec, "timeZone")
	if line == 0 || r.isTemplate(schedule, zoneName) {
		return
	}
	e, zone := Entry{Line: line, Text: schedule.Value, IsSchedule: true}, r.Zone
	if !isNull(zoneName) {
		zone, e.Err = exactZone("timeZone", zoneName.Value)
	}
	keys := r.tree.pairs(spec, 0)
	miswritten := func(key string) bool {
		return slices.ContainsFunc(keys, func(p pair) bool { return strings.EqualFold(p.key.Value, key) && p.key.Value != key })
	}
	switch {
	case kind.Value != "CronJob":
		e.Line, e.Err = kindLine, errors.New("letter case matters to Kubernetes: write kind: CronJob")
	case miswritten("schedule"):
		e.Err = errors.New("letter case matters to Kubernetes: write the key as schedule")
	case miswritten("timeZone"):
		e.Line, e.Err = zoneLine, errors.New("letter case matters to Kubernetes: write the key as timeZone")
	case e.Err != nil:
		e.Line = zoneLine
	case !isNull(zoneName) && strings.Contains(e.Text, "TZ="):
		e.Err = errors.New("the zone is given twice, which Kubernetes refuses: keep timeZone, and remove the prefix")
	default:
		e.Cron, e.Err = parseForKubernetes(e.Text, zone)
	}
	// A suspended job with an impossible date is one that people start by hand.
	if suspend, _ := r.tree.get(spec, "suspend"); e.Err == nil && strings.EqualFold(suspend.Value, "true") && e.Cron.Next(time.Unix(0, 0)).IsZero() {
		e.Cron = nil
	}
	r.found(e)
}

// parseForKubernetes refuses what the dialect forgives and the API server doesn't.
func parseForKubernetes(text string, zone *time.Location) (*cron.Schedule, error) {
	switch {
	case ownPrefix.MatchString(text):
		return nil, errors.New("the prefixes of intervalok mean nothing to Kubernetes: write the five fields alone")
	case strings.Contains(strings.ToUpper(text), "TZ="):
		return nil, fmt.Errorf("%.200q: Kubernetes refuses a zone prefix in a new CronJob: remove it, and set spec.timeZone", text)
	}
	s, err := cron.Parse(text, cron.WithDialect(cron.Kubernetes), cron.WithLocation(zone))
	if err != nil {
		return nil, err
	}
	if _, err := robfig.ParseStandard(text); err != nil { // which is what the API server calls
		return nil, fmt.Errorf("%.200q: Kubernetes takes a descriptor only in lower case, with no space to spare: write %q", text, strings.ToLower(strings.Join(strings.Fields(text), " ")))
	}
	return s, nil
}
