package parser

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// quoted returns the kind and the end of the string whose first quote is at open.
// Godot lets any string span lines, not only a triple-quoted one.
func (l *lexer) quoted(open int) (kind, int) {
	src, quote := l.src, l.src[open]
	delimiter := delimiterOf(src[open:])
	triple := len(delimiter) > 1
	suspect := l.wary && (!triple || l.oddTripleQuotes)
	multiline := false
	i := open + len(delimiter)
scan:
	for ; i < len(src); i++ {
		switch src[i] {
		case '\\':
			i++
			if l.at(i) == '\r' {
				i++
			}
		case '\n':
			multiline = true
			if open < l.unclosedUntil || suspect && l.lineDeclares(i+1) {
				break scan
			}
		case quote:
			if !strings.HasPrefix(src[i:], delimiter) {
				continue
			}
			// A quote that has a partner on its own line opens another string.
			if suspect && multiline && !triple && strings.Count(src[i:l.lineEnd(i)], delimiter)%2 == 0 {
				break scan
			}
			return tString, i + len(delimiter)
		}
	}
	l.unclosedUntil = max(l.unclosedUntil, i)
	return tUnclosedString, l.unclosedEnd(open, triple)
}

// unclosedEnd guesses where an unclosed string was meant to end: with its line
// or, if it is triple-quoted, before the next declaration.
func (l *lexer) unclosedEnd(open int, triple bool) int {
	if !triple {
		return l.lineEnd(open)
	}
	for i := open; i < len(l.src); i++ {
		if l.src[i] == '\n' && l.lineDeclares(i+1) {
			return i
		}
	}
	return len(l.src)
}

// lineDeclares reports whether the line at i starts a member of the current class or of an outer one.
func (l *lexer) lineDeclares(i int) bool {
	for indent := 0; indent <= l.memberIndent; i++ {
		switch l.at(i) {
		case ' ':
			indent++
		case '\t':
			indent += tabWidth
		default:
			return l.startsDeclaration(i)
		}
	}
	return false
}

func delimiterOf(literal string) string {
	if len(literal) >= 3 && literal[1] == literal[0] && literal[2] == literal[0] {
		return literal[:3]
	}
	return literal[:1]
}

func (p *parser) stringLiteral() *String {
	s, literal := p.strings.New(String{Span: p.tok.Span}), p.text()
	prefix := literal[0]
	switch prefix {
	case '&':
		s.Kind = StringName
	case '^':
		s.Kind = NodePath
	}
	if !isQuote(prefix) {
		literal = literal[1:]
	}
	quotes := len(delimiterOf(literal))
	if s.Value = literal[quotes : len(literal)-quotes]; strings.IndexByte(s.Value, '\r') >= 0 {
		s.Value = strings.ReplaceAll(s.Value, "\r\n", "\n")
	}
	if prefix != 'r' && strings.Contains(s.Value, `\`) {
		s.Value = p.unescape(s.Value)
	}
	p.advance()
	return s
}

// unescape decodes the body of the current token, and reports its first bad escape.
func (p *parser) unescape(body string) string {
	const letters, meanings = `abfnrtv'"\`, "\a\b\f\n\r\t\v'\"\\"
	var out strings.Builder
	for {
		plain, rest, _ := strings.Cut(body, `\`)
		out.WriteString(plain)
		if rest == "" {
			return out.String()
		}
		if i := strings.IndexByte(letters, rest[0]); i >= 0 {
			out.WriteByte(meanings[i])
			body = rest[1:]
		} else if rest[0] == '\n' {
			body = rest[1:]
		} else if r, after, ok := unicodeEscape(rest); ok {
			out.WriteRune(r)
			body = after
		} else {
			found, _ := utf8.DecodeRuneInString(rest)
			p.report(p.tok.Span, fmt.Sprintf(`expected an escape such as \n or \u00e9, found a backslash before %q`, string(found)))
			return out.String() + `\` + rest
		}
	}
}

// unicodeEscape decodes the text after a backslash as one character, which may be a surrogate pair.
func unicodeEscape(text string) (r rune, rest string, ok bool) {
	r, rest, ok = hexEscape(text)
	if !ok || !utf16.IsSurrogate(r) {
		return r, rest, ok
	}
	rest, paired := strings.CutPrefix(rest, `\`)
	trail, rest, ok := hexEscape(rest)
	r = utf16.DecodeRune(r, trail)
	return r, rest, paired && ok && r != utf8.RuneError
}

func hexEscape(text string) (r rune, rest string, ok bool) {
	size := len("u0000")
	if strings.HasPrefix(text, "U") {
		size = len("U000000")
	}
	if len(text) < size || text[0]|0x20 != 'u' {
		return 0, text, false
	}
	code, err := strconv.ParseUint(text[1:size], 16, 24)
	return rune(code), text[size:], err == nil
}
