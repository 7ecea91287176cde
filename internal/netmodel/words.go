package netmodel

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// wordsIn takes a name in snake case or camel case, or a path, apart into words in lower case.
func wordsIn(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, lower := 0, false
		for i, letter := range name {
			isLetter := unicode.IsLetter(letter)
			if !isLetter || lower && unicode.IsUpper(letter) {
				if i > start && !yield(strings.ToLower(name[start:i])) {
					return
				}
				if start = i; !isLetter {
					_, size := utf8.DecodeRuneInString(name[i:])
					start += size
				}
			}
			lower = unicode.IsLower(letter)
		}
		if start < len(name) {
			yield(strings.ToLower(name[start:]))
		}
	}
}

func wordsOf(name string) []string { return slices.Collect(wordsIn(name)) }

// hasWord reports whether one of a name's words matches.
func hasWord(name string, matches func(string) bool) bool {
	for word := range wordsIn(name) {
		if matches(word) {
			return true
		}
	}
	return false
}
