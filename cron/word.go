package cron

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A word is a piece of an expression, which knows its byte offset there.
type word struct {
	text string
	at   int
}

func (w word) from(i int) word { return word{w.text[i:], w.at + i} }
func (w word) upTo(i int) word { return word{w.text[:i], w.at} }
func (w word) end() word       { return w.from(len(w.text)) }

func (w word) is(text string) bool {
	return len(w.text) == len(text) && strings.EqualFold(w.text, text)
}

func (w word) startsWith(c byte) bool { return w.text != "" && w.text[0] == c }

func (w word) trim() word {
	w = w.from(len(w.text) - len(strings.TrimLeftFunc(w.text, unicode.IsSpace)))
	w.text = strings.TrimRightFunc(w.text, unicode.IsSpace)
	return w
}

// cut splits w around the first sep.
func (w word) cut(sep byte) (before, after word, found bool) {
	for i := range len(w.text) { // for so few bytes, quicker than IndexByte
		if w.text[i] == sep {
			return w.upTo(i), w.from(i + 1), true
		}
	}
	return w, w.end(), false
}

// cutPrefix and cutSuffix ignore letter case.
func (w word) cutPrefix(prefix string) (word, bool) {
	if len(w.text) >= len(prefix) && w.upTo(len(prefix)).is(prefix) {
		return w.from(len(prefix)), true
	}
	return w, false
}

func (w word) cutSuffix(suffix string) (word, bool) {
	if i := len(w.text) - len(suffix); i >= 0 && w.from(i).is(suffix) {
		return w.upTo(i), true
	}
	return w, false
}

// split returns w up to its first white space, and what follows that space.
// w must not start with a space.
func (w word) split() (first, rest word) {
	end := -1
	for i, r := range w.text {
		switch space := r == ' ' || (r < ' ' || r >= utf8.RuneSelf) && unicode.IsSpace(r); {
		case space && end < 0:
			end = i
		case !space && end >= 0:
			return w.upTo(end), w.from(i)
		}
	}
	if end < 0 {
		end = len(w.text)
	}
	return w.upTo(end), w.end()
}

// unwrap returns what w holds, if it has the form name(...).
func (w word) unwrap(name string) (word, bool) {
	rest, named := w.cutPrefix(name)
	rest, opened := rest.trim().cutPrefix("(")
	rest, closed := rest.cutSuffix(")")
	if !named || !opened || !closed {
		return w, false
	}
	return rest.trim(), true
}

// hugeNumber is above every limit, and stands for any number above it.
const hugeNumber = 1e8

// number reads w as decimal digits.
func (w word) number() (int, bool) {
	n := 0
	for i := range len(w.text) {
		digit := w.text[i] - '0'
		if digit > 9 {
			return 0, false
		}
		n = min(10*n+int(digit), hugeNumber)
	}
	return n, w.text != ""
}
