// Bench times intervalok beside its peers, and prints the tables of
// docs/performance.md. It takes about ten minutes; name sections, such as
// "rules", to run only those.
package main

import (
	"fmt"
	"os"
	"runtime"
	"slices"
)

func main() {
	if len(os.Args) > 1 && os.Args[1] == "trial" {
		runTrial(os.Args[2:])
		return
	}
	fmt.Printf("%s, %s/%s, %d cores\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	for _, section := range []struct {
		name string
		run  func()
	}{{"cron", cronTables}, {"joined", joinedTable}, {"rules", ruleTables}, {"calendars", calendarTable}, {"working", workingTable}, {"costly", costlyTable}, {"retries", retryTable}, {"runner", runnerTable}, {"command", commandTable}, {"memory", scaleTable}, {"weight", weightTable}} {
		if len(os.Args) == 1 || slices.Contains(os.Args[1:], section.name) {
			fmt.Printf("\n## %s\n\n", section.name)
			section.run()
		}
	}
	runtime.KeepAlive(sink)
}

func printHead() {
	fmt.Println("| Operation | Time | Allocations | For comparison |\n|---|---|---|---|")
}

func printRow(operation string, ours timing, comparison string) {
	fmt.Printf("| %s | %s | %.0f | %s |\n", operation, duration(ours.ns), ours.allocs, comparison)
}

// beside says what a peer takes, and how many times ours that is.
func beside(ours, peer timing) string {
	return fmt.Sprintf("%s: %s (%s)", peer.name, duration(peer.ns), times(peer.ns/ours.ns))
}

func duration(ns float64) string {
	unit := 0
	for ; ns >= 999.5 && unit < 3; unit++ {
		ns /= 1000
	}
	return digits(ns) + " " + []string{"ns", "µs", "ms", "s"}[unit]
}

func times(ratio float64) string { return digits(ratio) + "x" }

func digits(x float64) string {
	if x < 10 {
		return fmt.Sprintf("%.1f", x)
	}
	return fmt.Sprintf("%.0f", x)
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
