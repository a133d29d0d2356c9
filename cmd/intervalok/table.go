package main

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

// printTable prints a blank line, and then the rows in aligned columns.
func printTable(rows [][]string) error {
	var table strings.Builder
	w := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	for _, cells := range rows {
		fmt.Fprintln(w, strings.Join(cells, "\t"))
	}
	err := w.Flush()
	fmt.Println()
	for line := range strings.Lines(table.String()) {
		fmt.Println(strings.TrimRight(line, " \n"))
	}
	return err
}
