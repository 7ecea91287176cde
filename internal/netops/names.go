package netops

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// MaxAliases bounds how many variables an expression is followed through.
const MaxAliases = 6

// GivenName is lastName for reading a name's words. A local variable goes by the name of what it holds,
// so that renaming it changes no finding.
func GivenName(fn *resolve.Func, expr parser.Expr) string {
	if !isLocalVariable(fn, expr) {
		return flow.LastName(expr)
	}
	source := flow.Source(fn, expr)
	if path, ok := source.Syntax.(*parser.GetNode); ok {
		return path.Path
	}
	if isLocalVariable(source.Func, source.Syntax) {
		return ""
	}
	return flow.LastName(source.Syntax)
}

func isLocalVariable(fn *resolve.Func, expr parser.Expr) bool {
	local := fn.LocalIn(expr)
	return local != nil && local.Param == nil
}

// OnAPI reports whether a call is of a MultiplayerAPI method, which its name alone can show.
func OnAPI(call *resolve.Call, name string) bool {
	return call != nil && call.Name == name && api.CallsOn(call, "MultiplayerAPI")
}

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

// WordsOf splits an identifier into its words.
func WordsOf(name string) []string { return slices.Collect(wordsIn(name)) }

// HasWord reports whether one of a name's words matches.
func HasWord(name string, matches func(string) bool) bool {
	for word := range wordsIn(name) {
		if matches(word) {
			return true
		}
	}
	return false
}
