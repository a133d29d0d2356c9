package main

import (
	"os"
	"testing"
)

func TestThePicturesAreUpToDate(t *testing.T) {
	for name, draw := range pictures {
		if string(must(os.ReadFile("../../docs/pictures/"+name))) != draw() {
			t.Errorf("%s has changed: run go -C bench run ./pictures ../docs/pictures", name)
		}
	}
}
