package parser

// body reads a colon and the items after it, on the same line or indented below.
func (p *parser) body(item func()) {
	if !p.expect(tColon, `":"`) {
		p.skipHeader()
		if p.tok.indent <= p.indent {
			return
		}
	}
	p.suite(item)
}

// suite reads the items after a colon.
func (p *parser) suite(item func()) {
	if !p.nest() {
		return
	}
	switch {
	case p.kind != tNewline:
		p.line(item)
	case p.tok.indent > p.indent:
		p.lines(p.tok.indent, item)
	default:
		p.report(p.here(), "expected an indented block, found none")
		p.resume()
	}
	p.depth--
}

// lines reads every line indented more than the current one. They should all be at want.
func (p *parser) lines(want int, item func()) {
	outer, previous := p.indent, want
	for p.kind == tNewline && p.tok.indent > outer {
		if p.inLambda && p.tok.kind.endsElement() {
			break
		}
		p.indent = p.tok.indent
		if !p.checkIndentChar() && p.indent != want && p.indent != previous {
			found := "more"
			if p.indent < want {
				found = "less"
			}
			p.report(p.tok.Span, "expected the same indentation as the rest of the block, found "+found)
		}
		previous = p.indent
		p.enterLine()
		p.line(item)
	}
	p.indent = outer
}

// enterLine moves past a tNewline.
func (p *parser) enterLine() {
	p.tok.startsLine = false
	p.kind = p.tok.kind
}

// reach reports whether the next token is k, which may start a later line.
func (p *parser) reach(k kind) bool {
	if p.kind == tNewline && p.tok.kind == k {
		p.enterLine()
	}
	return p.kind == k
}

// checkIndentChar reports the first line of a file that mixes tabs with spaces, and returns true for it.
func (p *parser) checkIndentChar() bool {
	if p.tok.indent == 0 || p.inLambda || p.mixedTabs {
		return false
	}
	start := p.tok.Start
	for start > 0 && (p.src[start-1] == '\t' || p.src[start-1] == ' ') {
		start--
	}
	margin := p.src[start:p.tok.Start]
	for i := range len(margin) {
		if p.indentChar == 0 {
			p.indentChar = margin[i]
		}
		if margin[i] != p.indentChar {
			message := "expected tabs for indentation, found a space"
			if p.indentChar == ' ' {
				message = "expected spaces for indentation, found a tab"
			}
			p.report(p.tok.Span, message)
			p.mixedTabs = true
			return true
		}
	}
	return false
}

// line reads items between semicolons, and recovers from an error in one.
func (p *parser) line(item func()) {
	for separated := true; ; separated = false {
		for p.kind == tSemicolon {
			// Not advance, which would take the semicolon into enclosing spans.
			p.scan(false)
			p.refresh()
			separated = true
		}
		if p.atLineEnd() {
			return
		}
		if !separated {
			p.expected("the end of the statement")
			p.skipStatement()
			return
		}
		item()
	}
}

// atLineEnd reports whether the line is over, or the lambda that it is in.
func (p *parser) atLineEnd() bool {
	return p.kind == tNewline || p.inLambda && (p.kind.endsElement() || p.kind == tColon || p.kind == tElse)
}
