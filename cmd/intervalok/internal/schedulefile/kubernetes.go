package schedulefile

import (
	"errors"
	"regexp"
	"slices"
	"strings"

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
	miswritten := slices.ContainsFunc(r.tree.pairs(spec, 0), func(p pair) bool {
		return strings.EqualFold(p.key.Value, "timeZone") && p.key.Value != "timeZone"
	})
	switch {
	case kind.Value != "CronJob":
		e.Line, e.Err = kindLine, errors.New("letter case matters to Kubernetes: write kind: CronJob")
	case miswritten:
		e.Line, e.Err = zoneLine, errors.New("letter case matters to Kubernetes: write the key as timeZone")
	case e.Err != nil:
		e.Line = zoneLine
	case ownPrefix.MatchString(e.Text):
		e.Err = errors.New("the prefixes of intervalok mean nothing to Kubernetes: write the five fields alone")
	case !isNull(zoneName) && strings.Contains(e.Text, "TZ="):
		e.Err = errors.New("the zone is given twice, which Kubernetes refuses: keep timeZone, and remove the prefix")
	default:
		e.Cron, e.Err = cron.Parse(e.Text, cron.WithDialect(cron.Kubernetes), cron.WithLocation(zone))
	}
	r.found(e)
}
