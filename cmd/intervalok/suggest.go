package main

import "strings"

// nearest returns the name that typed is most likely a slip for, if there is one.
func nearest(typed string, names []string) (best string, ok bool) {
	typed = strings.ToLower(typed)
	if len(typed) > 40 {
		return "", false
	}
	least := len(typed)/3 + 2 // any more, and it is another word
	for _, name := range names {
		edits := editDistance(typed, name)
		if len(typed) >= 3 && len(name) >= 3 && (strings.Contains(name, typed) || strings.HasPrefix(typed, name)) {
			edits = min(edits, 2)
		}
		if edits < least && edits < len(name) {
			best, least = name, edits
		}
	}
	return best, best != ""
}

// editDistance counts the letters to add, drop or change to get from a to b.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1) // from the part of a seen so far to each start of b
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			change := diagonal
			if a[i] != b[j] {
				change++
			}
			diagonal, row[j+1] = row[j+1], min(change, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
