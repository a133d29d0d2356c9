// Bench times intervalok beside its peers, and prints the tables of
// docs/performance.md. It takes about a minute and a half.
package main

import (
	"fmt"
	"runtime"
)

func main() {
	fmt.Printf("%s, %s/%s, %d cores\n\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	fmt.Println("| Operation | Ours | Allocations | Result | Target | Met |\n|---|---|---|---|---|---|")
	details := nextRows()
	prevRow()
	parseRows()
	countRow()
	backoffRows()
	retryRows()
	fmt.Println("\n" + details)
	scaleTable()
	runtime.KeepAlive(sink)
}

func printRow(operation string, ours timing, result, target string, met bool) {
	verdict := map[bool]string{true: "yes", false: "**no**"}[met]
	fmt.Printf("| %s | %s | %.0f | %s | %s | %s |\n", operation, duration(ours.ns), ours.allocs, result, target, verdict)
}

func duration(ns float64) string {
	switch {
	case ns < 100:
		return fmt.Sprintf("%.1f ns", ns)
	case ns < 1e4:
		return fmt.Sprintf("%.0f ns", ns)
	}
	return fmt.Sprintf("%.0f µs", ns/1e3)
}

func times(ratio float64) string {
	if ratio < 10 {
		return fmt.Sprintf("%.2fx", ratio)
	}
	return fmt.Sprintf("%.0fx", ratio)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
