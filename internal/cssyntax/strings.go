package cssyntax

import (
	"strconv"
	"strings"
)

// quoting is how a string literal is written.
type quoting struct {
	// quote is what ends it: three or more for a raw string.
	quote    string
	verbatim bool
	// dollars is how many braces open a hole; 0 if there can be none.
	dollars int
}

func (q quoting) raw() bool { return len(q.quote) > 1 }

func (l *lexer) run(c byte) (count int) {
	for l.peek(count) == c {
		count++
	}
	return count
}

func (l *lexer) quoted() {
	start := l.at
	var q quoting
	for ; l.peek(0) == '@' || l.peek(0) == '$'; l.at++ {
		if l.peek(0) == '@' {
			q.verbatim = true
		} else {
			q.dollars++
		}
	}
	if c := l.peek(0); c != '"' && (c != '\'' || l.at > start) || l.holes >= MaxDepth {
		l.at = max(l.at, start+1)
		l.emit(tInvalid, start)
		return
	}
	q.quote = l.src[l.at : l.at+1]
	if count := l.run('"'); count >= 3 && !q.verbatim {
		q.quote = l.src[l.at : l.at+count]
	}
	l.at += len(q.quote)
	if q.dollars > 0 {
		l.interpolated(q, start)
		return
	}
	value, ok := l.piece(q)
	if !ok {
		l.emit(tInvalid, start)
		return
	}
	if l.at += len(q.quote); strings.HasPrefix(l.src[l.at:], "u8") {
		l.at += len("u8")
	}
	if q.raw() && strings.Contains(value, "\n") {
		value = strings.TrimSpace(value)
	}
	l.emitString(start, value)
}

func (l *lexer) emitString(start int, value string) {
	l.tokens = append(l.tokens, token{start: int32(start), end: int32(l.at), link: int32(len(l.values)), kind: tString})
	l.values = append(l.values, value)
}

// piece reads up to the closing quote or the next hole, and reports whether it came to one.
func (l *lexer) piece(q quoting) (value string, ok bool) {
	var decoded []byte
	from := l.at
	replace := func(length int, with string) {
		decoded = append(append(decoded, l.src[from:l.at]...), with...)
		l.at += length
		from = l.at
	}
	for !ok && l.at < len(l.src) {
		switch c := l.src[l.at]; {
		case c == '"' && q.verbatim && l.peek(1) == c, (c == '{' || c == '}') && q.dollars > 0 && !q.raw() && l.peek(1) == c:
			replace(2, string(c))
		case c == q.quote[0], c == '{' && q.dollars > 0:
			needed := len(q.quote)
			if c == '{' {
				needed = q.dollars
			}
			if ok = !q.raw(); q.raw() {
				count := l.run(c)
				if ok = count >= needed; ok {
					count -= needed
				}
				l.at += count
			}
		case q.verbatim || q.raw():
			l.at++
		case c == '\n' || c == '\r':
			return "", false
		case c == '\\':
			replace(unescape(l.src[l.at:]))
		default:
			l.at++
		}
	}
	if decoded == nil {
		return l.src[from:l.at], ok
	}
	return string(decoded) + l.src[from:l.at], ok
}

// unescape reads the escape at the start of text. One that Go lacks stands for the character after the backslash.
func unescape(text string) (length int, value string) {
	if r, _, rest, err := strconv.UnquoteChar(text, 0); err == nil {
		return len(text) - len(rest), string(r)
	}
	length = min(2, len(text))
	return length, text[1:length]
}

func (l *lexer) interpolated(q quoting, start int) {
	l.emit(tInterpolation, start)
	for {
		start = l.at
		value, ok := l.piece(q)
		if !ok {
			l.emit(tInvalid, start)
			return
		}
		if l.at > start {
			l.emitString(start, value)
		}
		if start = l.at; l.peek(0) != '{' {
			l.at += len(q.quote)
			l.emit(tInterpolationEnd, start)
			return
		}
		l.hole(q)
	}
}

// hole emits an expression between single braces, without its format.
func (l *lexer) hole(q quoting) {
	braces := 1
	if q.raw() {
		braces = q.dollars
	}
	l.at += braces
	l.emit(tSymbol, l.at-1)
	l.holes++
	defer func() { l.holes-- }()
	depth := 0
	for l.skipSpace(); l.at < len(l.src); l.skipSpace() {
		switch c := l.peek(0); {
		case depth == 0 && c == ';':
			return // The brace is missing, and the rest of the file is no part of the hole.
		case depth == 0 && (c == '}' || c == ':' && l.peek(1) != ':'):
			length := strings.IndexAny(l.src[l.at:], "}\n")
			if length < 0 || l.peek(length) != '}' {
				return
			}
			l.at += length + 1
			l.emit(tSymbol, l.at-1)
			l.at += min(braces-1, l.run('}'))
			return
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth = max(0, depth-1)
		}
		l.next()
	}
}
