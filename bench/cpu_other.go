//go:build !unix

package main

import "time"

func processorTime() time.Duration { panic("the benchmark of the runner needs a Unix system") }
