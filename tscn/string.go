package tscn

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// quoted reads the string whose opening quote is at the current position.
func (p *parser) quoted() string {
	open := p.pos
	end := closing(p.source, open+1, '"')
	if end < 0 {
		p.fail(Span{open, open + 1}, "this string has no closing quote")
		return ""
	}
	p.pos = end + 1
	rest := p.source[open+1 : end]
	escape := strings.IndexByte(rest, '\\')
	if escape < 0 {
		return rest
	}
	text := p.decoded[:0]
	for escape >= 0 {
		var width int
		text, width = appendEscape(append(text, rest[:escape]...), rest[escape:])
		if width == 0 {
			at := end - len(rest) + escape
			p.fail(Span{at, at + 2}, "this Unicode escape is not valid")
			return ""
		}
		rest = rest[escape+width:]
		escape = strings.IndexByte(rest, '\\')
	}
	text = append(text, rest...)
	p.decoded = text
	return string(text)
}

// closing finds the first delimiter at or after start that no backslash
// escapes, or returns -1.
func closing(source string, start int, delimiter byte) int {
	for {
		distance := strings.IndexByte(source[start:], delimiter)
		if distance < 0 {
			return -1
		}
		before := source[start : start+distance]
		if backslashes := len(before) - len(strings.TrimRight(before, `\`)); backslashes%2 == 0 {
			return start + distance
		}
		start += distance + 1
	}
}

// appendEscape decodes the escape that text starts with. The width is how many
// bytes it takes up, or 0 if it is not valid.
func appendEscape(to []byte, text string) (result []byte, width int) {
	if len(text) < 2 {
		return to, 0
	}
	if i := strings.IndexByte("btnfr", text[1]); i >= 0 {
		return append(to, "\b\t\n\f\r"[i]), 2
	}
	if text[1] != 'u' && text[1] != 'U' {
		return append(to, text[1]), 2
	}
	char, width := hexEscape(text)
	if utf16.IsSurrogate(char) {
		trail, trailWidth := hexEscape(text[width:])
		if char = utf16.DecodeRune(char, trail); char == utf8.RuneError {
			return to, 0
		}
		width += trailWidth
	}
	return utf8.AppendRune(to, char), width
}

// hexEscape reads \uXXXX or \UXXXXXX. The width is 0 for anything else.
func hexEscape(text string) (char rune, width int) {
	switch {
	case strings.HasPrefix(text, `\u`):
		width = 6
	case strings.HasPrefix(text, `\U`):
		width = 8
	}
	if width == 0 || len(text) < width {
		return 0, 0
	}
	code, err := strconv.ParseUint(text[2:width], 16, 24)
	if err != nil {
		return 0, 0
	}
	return rune(code), width
}
