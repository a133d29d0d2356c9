package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// commandTable times intervalok run beside Debian's retry, which must be installed.
func commandTable() {
	dir := must(os.MkdirTemp("", "command"))
	defer os.RemoveAll(dir)
	ours, data := filepath.Join(dir, "intervalok"), filepath.Join(dir, "data")
	check(exec.Command("go", "-C", "..", "build", "-o", ours, "./cmd/intervalok").Run())
	check(os.WriteFile(data, make([]byte, 100e6), 0o600))
	peer, err := exec.LookPath("retry")
	if err != nil {
		fmt.Println("Debian's package retry isn't installed.")
		return
	}
	fmt.Println("| Command | intervalok | Debian's retry |\n|---|---|---|")
	for _, row := range [][2]string{
		{"100 MB through `cat`", `cat "$0" | "$@" -- cat | cat >/dev/null`},
		{"100 MB in, and then out", `cat "$0" | "$@" -- sh -c 'cat >/dev/null; cat "$0"' "$0" | cat >/dev/null`},
		{"`true`", `"$@" -- true | cat`},
	} {
		us, them := timeScript(row[1], data, ours, "run"), timeScript(row[1], data, peer)
		result := "it hangs"
		if them > 0 {
			result = fmt.Sprintf("%s (%s)", duration(them), times(them/us))
		}
		fmt.Printf("| %s | %s | %s |\n", row[0], duration(us), result)
	}
}

// timeScript returns the median of some runs, or 0 if one takes over 20 seconds.
func timeScript(script, data string, argv ...string) float64 {
	var samples []float64
	for range 7 {
		start := time.Now()
		if exec.Command("timeout", slices.Concat([]string{"20", "sh", "-c", script, data}, argv)...).Run() != nil {
			return 0
		}
		samples = append(samples, float64(time.Since(start)))
	}
	slices.Sort(samples)
	return samples[len(samples)/2]
}
