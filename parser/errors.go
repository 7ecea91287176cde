package parser

import (
	"fmt"
	"strconv"
)

// report records an error that does not keep the parser from reading on.
func (p *parser) report(span Span, message string) {
	p.errors = append(p.errors, Error{span, message})
}

// stop records an error and abandons the current statement or declaration.
func (p *parser) stop(span Span, message string) {
	if p.kind == tStopped {
		return
	}
	// Recovery inside a lambda may skip the bracket that closes around it.
	if !p.inBrackets || p.tok.Start != p.resumedAt {
		p.report(span, message)
	}
	p.kind, p.stoppedInBrackets = tStopped, p.inBrackets
}

// expected stops because the next token is not what the grammar needs.
func (p *parser) expected(what string) {
	span, found := p.tok.Span, ""
	switch p.kind {
	case tStopped:
		return
	case tNewline:
		span, found = p.here(), "the end of the line"
		if p.tok.kind == tEOF {
			found = "the end of the file"
		}
	case tUnclosedString:
		span.End = p.lineEnd(span.Start)
		what, found = "a closing quote", "a string that never ends"
	case tString:
		found = "a string"
	case tBadNumber:
		found = "the malformed number " + quote(p.text())
	default:
		found = quote(p.text())
	}
	p.stop(span, "expected "+what+", found "+found)
}

// quote shortens and escapes source text for a message.
func quote(text string) string {
	const limit = 40
	if runes := []rune(text); len(runes) > limit {
		text = string(runes[:limit]) + "..."
	}
	return strconv.Quote(text)
}

// nest enters one more level, or stops at MaxDepth. After true, the caller decrements depth.
func (p *parser) nest() bool {
	if p.depth >= MaxDepth {
		p.tooMany(MaxDepth, "levels of nesting")
		return false
	}
	p.depth++
	return true
}

func (p *parser) tooMany(limit int, what string) {
	p.stop(p.tok.Span, fmt.Sprintf("expected at most %d %s, found more", limit, what))
}

// atNextStatement reports whether tok starts a line that is no part of the current statement.
func (p *parser) atNextStatement() bool {
	if !p.tok.startsLine || p.tok.indent > p.indent {
		return false
	}
	if p.tok.kind.endsElement() {
		return p.inLambda && p.tok.indent < p.indent
	}
	return true
}

// skipStatement recovers at the next statement or declaration.
func (p *parser) skipStatement() {
	for !p.atNextStatement() {
		p.advance()
	}
	p.resume()
}

// skipHeader recovers at the body under a broken header, or else at the next statement.
func (p *parser) skipHeader() {
	afterColon := p.prevEnd > 0 && p.src[p.prevEnd-1] == ':'
	for !p.atNextStatement() {
		if p.tok.startsLine && (afterColon || !p.stoppedInBrackets) {
			break
		}
		afterColon = p.tok.kind == tColon
		p.advance()
	}
	p.resume()
}

func (p *parser) resume() {
	p.kind, p.resumedAt = tNewline, p.tok.Start
}
