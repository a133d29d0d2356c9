package backoff

import (
	"runtime"
	"strings"
	"time"
)

// bubble returns the name of the testing/synctest bubble that the caller is in, or "".
//
// To wake a goroutine in a bubble from outside it is a fatal error. So a watcher there isn't
// told of a change from outside, and sees it at its next look at the clock. The runtime names
// the bubble only in the first line of a stack trace. That is slow to get, but a program that
// isn't a test never asks: only in a bubble does the time lack a monotonic reading.
func bubble() string {
	if now := time.Now(); now != now.Round(0) { // Equal would ignore that reading
		return ""
	}
	var trace [128]byte
	_, name, _ := strings.Cut(string(trace[:runtime.Stack(trace[:], false)]), "synctest bubble ")
	return name[:len(name)-len(strings.TrimLeft(name, "0123456789"))]
}
