package main

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"time"

	"github.com/intervalok/intervalok/internal/localtime/tzname"
)

// meansUTC matches the values of TZ for which UTC is right: none, POSIX's forms of
// an offset of zero such as UTC0, and the machine's own file, which may be missing.
var meansUTC = regexp.MustCompile(`(?i)^:?(|UTC|GMT|/etc/localtime|([a-z]{3,}|<[\w+-]+>)[+-]?0+(:0+){0,2})$`)

// firstZone returns the first of the zones that isn't nil, or else the machine's.
// Go takes a TZ that it can't load for UTC, in silence. Here that is an error.
func firstZone(zones ...*time.Location) (*time.Location, error) {
	loc, name := cmp.Or(cmp.Or(zones...), time.Local), os.Getenv("TZ")
	if loc != time.Local || loc.String() != "UTC" || meansUTC.MatchString(name) {
		return loc, nil
	}
	example := "Europe/Berlin"
	if meant, err := tzname.Load(name); err == nil && name[0] > '9' && meant != time.Local {
		example = meant.String()
	}
	return nil, fmt.Errorf("the environment has TZ=%s, which is no known zone: set it to a tz database name such as %s, or give --tz", name, example)
}
