package parser

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	byteOrderMark = "\uFEFF"
	tabWidth      = 4
)

// lexer yields one token at a time. It makes no tokens for line ends or
// indentation, since only the parser knows where they count: a lambda turns
// them back on inside brackets.
type lexer struct {
	src      string
	tok      token
	comments []Span

	// wary is set once the source is known to hold an error. A string or a
	// bracket that runs into a declaration is then taken to be unclosed.
	wary bool
	// oddTripleQuotes is set when wary and some triple quote has no partner.
	oddTripleQuotes bool
	// memberIndent is the indentation of the current class's declarations.
	memberIndent int
	// unclosedUntil is how far a search for a closing quote has already failed.
	unclosedUntil int
}

// at returns the byte at offset i, or 0 past the end.
func (l *lexer) at(i int) byte {
	if i < len(l.src) {
		return l.src[i]
	}
	return 0
}

func (l *lexer) text() string { return l.src[l.tok.Start:l.tok.End] }

// scanFirst reads the first token of the file.
func (l *lexer) scanFirst() {
	if strings.HasPrefix(l.src, byteOrderMark) {
		l.tok.End = len(byteOrderMark)
	}
	l.scan(true)
}

// scan replaces tok with the token after it.
func (l *lexer) scan(startsLine bool) {
	src, indent, continued := l.src, 0, false
	for i := l.tok.End; i < len(src); i++ {
		c := src[i]
		if k := loneTokens[c]; k != tInvalid {
			l.tok = token{Span{i, i + 1}, k, startsLine, indent}
			return
		}
		if isLetter(c) && (c != 'r' || !isQuote(l.at(i+1))) {
			end := l.wordEnd(i + 1)
			l.tok = token{Span{i, end}, wordKind(src[i:end]), startsLine, indent}
			return
		}
		switch c {
		case ' ':
			indent++
			continue
		case '\t':
			indent += tabWidth
			continue
		case '.':
			if isLetter(l.at(i + 1)) {
				l.tok = token{Span{i, i + 1}, tDot, startsLine, indent}
				return
			}
		case '\r':
			continue
		case '\n':
			startsLine, indent = startsLine || !continued, 0
			continue
		case '#':
			end := l.lineEnd(i)
			l.comments = append(l.comments, Span{i, end})
			i = end - 1
			continue
		case '\\':
			if l.at(i+1) == '\n' || l.at(i+1) == '\r' {
				continued = true
				continue
			}
		}
		k, end := l.classify(i)
		l.tok = token{Span{i, end}, k, startsLine, indent}
		return
	}
	l.tok = token{Span{len(src), len(src)}, tEOF, true, -1}
}

// lineEnd returns the offset of the line break at or after i.
func (l *lexer) lineEnd(i int) int {
	end := len(l.src)
	if n := strings.IndexByte(l.src[i:], '\n'); n >= 0 {
		end = i + n
	}
	if end > i && l.src[end-1] == '\r' {
		end--
	}
	return end
}

// classify returns the kind and the end of the token that starts at i, which is no ASCII word and none of loneTokens.
func (l *lexer) classify(i int) (kind, int) {
	c, next := l.src[i], l.at(i+1)
	switch {
	case isQuote(next) && (c == 'r' || c == '&' || c == '^'):
		return l.quoted(i + 1)
	case isQuote(c):
		return l.quoted(i)
	case isDigit(c), c == '.' && isDigit(next):
		return l.number(i)
	case c == '@' && (isLetter(next) || next >= utf8.RuneSelf):
		return tAnnotation, l.wordEnd(i + 1)
	case c >= utf8.RuneSelf:
		r, size := utf8.DecodeRuneInString(l.src[i:])
		if !startsName(r) {
			return tInvalid, i + size
		}
		return tName, l.wordEnd(i + size)
	}
	k, size := operator(c, next, l.at(i+2))
	return k, i + size
}

// wordBytes is set for the ASCII letters, digits and underscore.
var wordBytes = func() (set [256]bool) {
	for c := range set {
		set[c] = isLetter(byte(c)) || isDigit(byte(c))
	}
	return set
}()

func (l *lexer) wordEnd(i int) int {
	src := l.src
	for {
		for uint(i) < uint(len(src)) && wordBytes[src[i]] {
			i++
		}
		if i >= len(src) || src[i] < utf8.RuneSelf {
			return i
		}
		r, size := utf8.DecodeRuneInString(src[i:])
		if !continuesName(r) {
			return i
		}
		i += size
	}
}

// loneTokens has the kind of each byte that is a token whatever follows it.
var loneTokens = [256]kind{
	'(': tLParen, ')': tRParen, '[': tLBracket, ']': tRBracket, '{': tLBrace, '}': tRBrace,
	',': tComma, ':': tColon, ';': tSemicolon, '$': tDollar, '~': tTilde,
}

// operator returns the kind and the length of the token that starts with these bytes.
func operator(c, second, third byte) (kind, int) {
	// either picks between an operator and the same operator followed by "=".
	either := func(plain, withEquals kind, size int, after byte) (kind, int) {
		if after == '=' {
			return withEquals, size + 1
		}
		return plain, size
	}
	switch c {
	case '.':
		if second != '.' {
			return tDot, 1
		}
		if third != '.' {
			return tDotDot, 2
		}
		return tEllipsis, 3
	case '=':
		return either(tAssign, tCompare, 1, second)
	case '!':
		return either(tBang, tCompare, 1, second)
	case '<', '>':
		if second == c {
			return either(tShift, tCompoundAssign, 2, third)
		}
		return either(tCompare, tCompare, 1, second)
	case '+':
		return either(tPlus, tCompoundAssign, 1, second)
	case '-':
		if second == '>' {
			return tArrow, 2
		}
		return either(tMinus, tCompoundAssign, 1, second)
	case '*':
		if second == c {
			return either(tPower, tCompoundAssign, 2, third)
		}
		return either(tStar, tCompoundAssign, 1, second)
	case '/':
		return either(tSlash, tCompoundAssign, 1, second)
	case '%':
		return either(tPercent, tCompoundAssign, 1, second)
	case '^':
		return either(tCaret, tCompoundAssign, 1, second)
	case '&':
		if second == c {
			return tAndAnd, 2
		}
		return either(tAmpersand, tCompoundAssign, 1, second)
	case '|':
		if second == c {
			return tOrOr, 2
		}
		return either(tPipe, tCompoundAssign, 1, second)
	}
	return tInvalid, 1
}

// startsDeclaration reports whether the text at i reads like the start of a class member.
func (l *lexer) startsDeclaration(i int) bool {
	if l.at(i) == '@' {
		return isLetter(l.at(i + 1))
	}
	end := l.wordEnd(i)
	word := l.src[i:end]
	if end == i || l.at(end) != ' ' || l.wordEnd(end+1) == end+1 {
		return false
	}
	switch wordKind(word) {
	case tFunc, tStatic, tVar, tConst, tSignal, tEnum, tClass:
		return true
	default:
		return isNetKeyword(word) || word == "onready" || word == "export"
	}
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 || c == '_' }
func isDigit(c byte) bool  { return c-'0' < 10 }
func isQuote(c byte) bool  { return c == '"' || c == '\'' }

func startsName(r rune) bool { return unicode.In(r, unicode.L, unicode.Nl, unicode.Other_ID_Start) }

func continuesName(r rune) bool {
	return startsName(r) || unicode.In(r, unicode.Mn, unicode.Mc, unicode.Nd, unicode.Pc, unicode.Other_ID_Continue)
}
