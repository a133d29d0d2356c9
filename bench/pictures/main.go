// Pictures draws the manual's pictures from the library's own answers, into the
// folder that it is given. A test fails if those in docs/pictures are out of date.
package main

import (
	"log"
	"os"
	"path/filepath"
	"time"
)

var pictures = map[string]func() string{"clocks.svg": clocks, "catch-up.svg": catchUp, "roll.svg": roll, "jitter.svg": jitters}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("give a folder, such as ../docs/pictures")
	}
	for name, draw := range pictures {
		if err := os.WriteFile(filepath.Join(os.Args[1], name), []byte(draw()), 0o666); err != nil {
			log.Fatal(err)
		}
	}
}

// An axis lays a range of time out from left to right.
type axis struct {
	from, to    time.Time
	left, right float64
}

func (a axis) x(t time.Time) float64 {
	return a.left + (a.right-a.left)*t.Sub(a.from).Seconds()/a.to.Sub(a.from).Seconds()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
