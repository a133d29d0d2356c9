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

// is ignores letter case. Most words differ at their first byte, where setting
// 0x20 makes a letter small.
func (w word) is(text string) bool {
	return len(w.text) == len(text) && w.text[0]|0x20 == text[0]|0x20 && strings.EqualFold(w.text, text)
}

func (w word) startsWith(c byte) bool { return w.text != "" && w.text[0] == c }

func (w word) trim() word {
	trimmed := strings.TrimSpace(w.text)
	if len(trimmed) == len(w.text) {
		return w
	}
	return word{trimmed, w.at + len(w.text) - len(strings.TrimLeftFunc(w.text, unicode.IsSpace))}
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

// items yields the items of a list, empty ones too.
func (w word) items(yield func(word) bool) {
	for more := true; more; {
		var item word
		item, w, more = w.cut(',')
		if !yield(item) {
			return
		}
	}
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
	end := strings.IndexFunc(w.text, unicode.IsSpace)
	if end < 0 {
		return w, w.end()
	}
	return w.upTo(end), w.from(end).trim()
}

// splitInto is split for all of w, which must be trimmed. It returns the number of words, and stores
// as many as fit.
func (w word) splitInto(words []word) (n int) {
	text := w.text
	for start := 0; start < len(text); n++ {
		end := start
		for end < len(text) && isPlain(text[end]) {
			end++
		}
		// Plain ASCII and one space is the usual case, and much quicker to see.
		first, next := word{text[start:end], w.at + start}, end+1
		if end < len(text) && (text[end] != ' ' || next == len(text) || !isPlain(text[next])) {
			var rest word
			first, rest = w.from(start).split()
			next = len(text) - len(rest.text)
		}
		start = next
		if n < len(words) {
			words[n] = first
		}
	}
	return n
}

func isPlain(c byte) bool { return c-'!' < utf8.RuneSelf-'!' }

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
