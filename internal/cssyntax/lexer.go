package cssyntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"gdnetlint/parser"
)

type tokenKind uint8

const (
	tEnd tokenKind = iota
	tName
	tKeyword
	tSymbol
	tNumber
	tString
	// tInterpolation is the start of an interpolated string, and tInterpolationEnd its closing quote.
	tInterpolation
	tInterpolationEnd
	tDirective
	tInvalid
)

type token struct {
	// text is "" for a string, so that none is taken for a word.
	text       string
	start, end int32
	// link is the position of an opening bracket's partner, or 0. For a string or a directive it is an index in values or conditions.
	link int32
	kind tokenKind
}

func (t *token) span() parser.Span { return parser.Span{Start: int(t.start), End: int(t.end)} }

type lexer struct {
	src      string
	at       int
	tokens   []token
	values   []string
	comments []parser.Span
	// conditions holds where those of `#if` and `#elif` lie, and defined what `#define` and `#undef` say.
	conditions []parser.Span
	defined    map[string]bool
	directives int
	// holes counts the interpolated strings around the place.
	holes int
}

func (l *lexer) emit(kind tokenKind, start int) {
	l.tokens = append(l.tokens, token{text: l.src[start:l.at], start: int32(start), end: int32(l.at), kind: kind})
}

func (l *lexer) peek(ahead int) byte {
	if l.at+ahead < len(l.src) {
		return l.src[l.at+ahead]
	}
	return 0
}

func (l *lexer) lineEnd() int {
	for i := l.at; i < len(l.src); i++ {
		if l.src[i] == '\n' || l.src[i] == '\r' {
			return i
		}
	}
	return len(l.src)
}

func (l *lexer) all() {
	for l.skipSpace(); l.at < len(l.src); l.skipSpace() {
		l.next()
	}
}

func (l *lexer) skipSpace() {
	for l.at < len(l.src) {
		switch c := l.src[l.at]; {
		case c <= ' ':
			l.at++
		case c == '/' && l.peek(1) == '/':
			l.comment(l.lineEnd())
		case c == '/' && l.peek(1) == '*':
			length := strings.Index(l.src[l.at+2:], "*/")
			if length < 0 {
				return
			}
			l.comment(l.at + length + len("/**/"))
		case c >= utf8.RuneSelf:
			r, size := utf8.DecodeRuneInString(l.src[l.at:])
			if !unicode.IsSpace(r) && !unicode.Is(unicode.Cf, r) {
				return
			}
			l.at += size
		default:
			return
		}
	}
}

func (l *lexer) comment(end int) {
	l.comments, l.at = append(l.comments, parser.Span{Start: l.at, End: end}), end
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c >= utf8.RuneSelf }

func (l *lexer) next() {
	start := l.at
	switch c := l.src[start]; {
	case isLetter(c), c == '@' && isLetter(l.peek(1)):
		l.word()
	case isDigit(c), c == '.' && isDigit(l.peek(1)):
		l.number()
	case c == '"', c == '\'', c == '@', c == '$':
		l.quoted()
	case c == '#':
		l.directive()
	case c == '/' && l.peek(1) == '*':
		l.at = len(l.src)
		l.emit(tInvalid, start)
	default:
		l.at += l.symbolLength()
		l.emit(tSymbol, start)
	}
}

func (l *lexer) word() {
	start := l.at
	for l.at++; l.at < len(l.src) && (isLetter(l.src[l.at]) || isDigit(l.src[l.at])); {
		if l.src[l.at] >= utf8.RuneSelf {
			r, size := utf8.DecodeRuneInString(l.src[l.at:])
			if unicode.IsSpace(r) {
				break
			}
			l.at += size - 1
		}
		l.at++
	}
	if l.src[start] >= 'a' && reserved(l.src[start:l.at]) {
		l.emit(tKeyword, start)
	} else {
		l.emit(tName, start)
	}
}

// reserved leaves out the words that name a type or a value, such as int and this.
func reserved(word string) bool {
	switch word {
	case "abstract", "as", "break", "case", "catch", "checked", "class", "const", "continue", "delegate", "do", "else", "enum", "event",
		"explicit", "extern", "finally", "fixed", "for", "foreach", "goto", "if", "implicit", "in", "interface", "internal", "is", "lock",
		"namespace", "new", "operator", "out", "override", "params", "private", "protected", "public", "readonly", "ref", "return", "sealed",
		"sizeof", "stackalloc", "static", "struct", "switch", "throw", "try", "typeof", "unchecked", "unsafe", "using", "virtual", "volatile", "while":
		return true
	}
	return false
}

func (l *lexer) number() {
	start, hex := l.at, l.peek(1)|0x20 == 'x'
	for l.at++; ; l.at++ {
		c := l.peek(0)
		sign := (c == '+' || c == '-') && !hex && l.src[l.at-1]|0x20 == 'e'
		if !isDigit(c) && (!isLetter(c) || c >= utf8.RuneSelf) && !sign && (c != '.' || !isDigit(l.peek(1))) {
			break
		}
	}
	l.emit(tNumber, start)
}

// symbolLength never joins ">" to what follows, since it may end type arguments.
func (l *lexer) symbolLength() int {
	c, next := l.peek(0), l.peek(1)
	switch c {
	case '?', '<':
		if next == c && l.peek(2) == '=' {
			return 3
		}
		if next == c || c == '<' && next == '=' || c == '?' && next == '.' && !isDigit(l.peek(2)) {
			return 2
		}
	case '+', '&', '|':
		if next == c || next == '=' {
			return 2
		}
	case '-', '=':
		if next == c || next == '=' || next == '>' {
			return 2
		}
	case '*', '/', '%', '^', '!':
		if next == '=' {
			return 2
		}
	case '.', ':':
		if next == c {
			return 2
		}
	}
	return 1
}

// pairBrackets links each opening bracket to its partner. A brace also ends the other brackets that are open.
func pairBrackets(tokens []token) {
	var open []int32
	for i := range tokens {
		if tokens[i].kind != tSymbol {
			continue
		}
		switch c := tokens[i].text[0]; c {
		case '(', '[', '{':
			open = append(open, int32(i))
		case ')', ']', '}':
			for c == '}' && len(open) > 0 && tokens[open[len(open)-1]].text != "{" {
				open = open[:len(open)-1]
			}
			if last := len(open) - 1; last >= 0 && closerOf(tokens[open[last]].text[0]) == c {
				tokens[open[last]].link, open = int32(i), open[:last]
			}
		}
	}
}

func closerOf(opener byte) byte {
	if opener == '(' {
		return ')'
	}
	return opener + 2
}
