package english_test

import (
	"strconv"
	"testing"

	"github.com/intervalok/intervalok/internal/english"
)

func TestPhrases(t *testing.T) {
	for _, tt := range [][2]string{
		{english.List([]string{"a"}), "a"},
		{english.List([]string{"a", "b", "c"}), "a, b and c"},
		{english.Ordinal(1) + english.Ordinal(12) + english.Ordinal(23) + english.Ordinal(111), "1st12th23rd111th"},
		{english.Every(1, "day"), "every day"},
		{english.Every(11, "day"), "every 11 days"},
		{english.Numbered("minute", []int{5, 6, 20, 21, 22}), "minutes 5, 6 and 20 through 22"},
		{english.Values([]int{0, 1, 5, 11}, 12, strconv.Itoa), "5 and 11 through 1"},
	} {
		if tt[0] != tt[1] {
			t.Errorf("got %q, want %q", tt[0], tt[1])
		}
	}
}
