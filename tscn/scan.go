package tscn

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// peek skips blanks and comments, and returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	for p.pos < len(p.source) {
		switch c := p.source[p.pos]; {
		case c <= ' ':
			p.pos++
		case c == ';':
			p.pos = lineEnd(p.source, p.pos)
		default:
			return c
		}
	}
	return 0
}

func (p *parser) accept(c byte) bool {
	if p.peek() != c {
		return false
	}
	p.pos++
	return true
}

func (p *parser) expect(c byte) {
	if !p.accept(c) {
		p.expected("`" + string(c) + "`")
	}
}

// acceptAny consumes the very next byte if it is in the set.
func (p *parser) acceptAny(set string) bool {
	if p.pos == len(p.source) || strings.IndexByte(set, p.source[p.pos]) < 0 {
		return false
	}
	p.pos++
	return true
}

// take consumes the bytes that match.
func (p *parser) take(matches func(byte) bool) string {
	start, end := p.pos, p.pos
	for end < len(p.source) && matches(p.source[end]) {
		end++
	}
	p.pos = end
	return p.source[start:end]
}

func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isHexDigit(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }
func isLetter(c byte) bool   { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' }
func isWordByte(c byte) bool { return isLetter(c) || isDigit(c) }
func isTagByte(c byte) bool  { return isWordByte(c) || c == '.' || c == ':' }
func isKeyByte(c byte) bool  { return c > ' ' && c != '=' && c != '"' && c != ';' }

func lineEnd(source string, from int) int {
	if distance := strings.IndexByte(source[from:], '\n'); distance >= 0 {
		return from + distance
	}
	return len(source)
}

// expected fails at the current position.
func (p *parser) expected(what string) {
	if p.err != nil {
		return
	}
	if p.pos == len(p.source) {
		p.fail(Span{p.pos, p.pos}, "expected "+what+", but the file ends here")
		return
	}
	if p.failAtConflict() {
		return
	}
	found, width := utf8.DecodeRuneInString(p.source[p.pos:])
	p.fail(Span{p.pos, p.pos + width}, fmt.Sprintf("expected %s, found %q", what, found))
}

// failAtConflict fails if a Git conflict marker is at the current position.
func (p *parser) failAtConflict() bool {
	const markerLength = 7
	if len(p.source)-p.pos < markerLength {
		return false
	}
	switch marker := p.source[p.pos : p.pos+markerLength]; marker {
	case "<<<<<<<", "|||||||", "=======", ">>>>>>>":
		p.fail(Span{p.pos, p.pos + markerLength}, "unresolved Git conflict marker `"+marker+"`")
		return true
	}
	return false
}

// fail keeps the first error and jumps to the end, which stops every loop.
func (p *parser) fail(span Span, message string) {
	if p.err == nil {
		p.err = &Error{span, message}
	}
	p.pos = len(p.source)
}
