package cssyntax

func (p *reader) pattern() *Node {
	return p.patterns("or", func() *Node { return p.patterns("and", p.simplePattern) })
}

func (p *reader) patterns(op string, operand func() *Node) *Node {
	start := p.offset()
	x := operand()
	for p.accept(op) {
		x = p.finish(start, Node{Kind: Binary, Text: op, X: x, Y: operand()})
	}
	return x
}

func (p *reader) simplePattern() *Node {
	start := p.offset()
	if !p.nest() {
		return p.finish(start, Node{Kind: Bad})
	}
	defer func() { p.depth-- }()
	switch op, count := p.operator(); op {
	case "not":
		p.advance()
		return p.finish(start, Node{Kind: Unary, Text: op, X: p.simplePattern()})
	case "<", "<=", ">", ">=":
		p.moveTo(p.pos + count)
		return p.finish(start, Node{Kind: Unary, Text: op, X: p.binary(shift)})
	case "..":
		if p.advance(); !p.is(",") && !p.is("]") {
			return p.pattern()
		}
		return p.finish(start, Node{Kind: Pattern})
	case "var":
		p.advance()
		return p.designation()
	case "(":
		if p.startsCast() {
			return p.binary(shift)
		}
		return p.shape(start, nil)
	case "{", "[":
		return p.shape(start, nil)
	}
	end := p.typeEndBeforeValue()
	if next := p.token(end).text; end > 0 && !p.is("nameof") && (next == "{" || next == "(" || p.names(end) || p.token(end-1).kind == tSymbol) {
		return p.shape(start, p.typeUpTo(end))
	}
	return p.binary(shift)
}

// names reports whether a token is the variable of a pattern.
func (p *reader) names(pos int) bool {
	t := p.token(pos)
	return t.kind == tName && t.text != "and" && t.text != "or" && t.text != "when"
}

// shape reads what follows the type of a pattern. Parts by position come as one Tuple.
func (p *reader) shape(start int, typ *Type) *Node {
	shape := Node{Kind: Pattern, Type: typ}
	if from := p.offset(); p.is("(") || p.is("[") {
		grouping := p.is("(") && typ == nil
		parts := p.list(string(closerOf(p.tok.text[0])), p.subpattern)
		if grouping && len(parts) == 1 && !p.is("{") && !p.names(p.pos) {
			return parts[0]
		}
		shape.List = []*Node{p.finish(from, Node{Kind: Tuple, List: parts})}
	}
	if p.is("{") {
		shape.List = append(shape.List, p.list("}", p.subpattern)...)
	}
	if !p.failed && p.names(p.pos) {
		shape.Y = p.plainName()
	}
	return p.finish(start, shape)
}

func (p *reader) subpattern() *Node {
	start := p.offset()
	if end := p.scanTypeName(p.pos, 0); end > 0 && p.token(end).text == ":" {
		label := p.src[start:p.token(end-1).end]
		p.moveTo(end + 1)
		return p.finish(start, Node{Kind: Labelled, Text: label, X: p.pattern()})
	}
	return p.pattern()
}

// when reads a pattern with its condition.
func (p *reader) when() *Node {
	start := p.offset()
	label := Node{Kind: When, X: p.pattern()}
	if p.accept("when") {
		label.Y = p.expr()
	}
	return p.finish(start, label)
}

func (p *reader) arms() []*Node {
	if !p.is("{") {
		p.expected(`"{"`)
	}
	return p.list("}", func() *Node {
		start := p.offset()
		p.arrowAt = p.nextArrow()
		label := p.when()
		p.expect("=>")
		return p.finish(start, Node{Kind: Case, List: []*Node{label}, X: p.expr()})
	})
}

// nextArrow returns the position of the first "=>" outside brackets, or of whatever ends the arm before one.
func (p *reader) nextArrow() int {
	pos := p.pos
	for t := p.tok; t.kind != tEnd && t.text != "=>" && t.text != "}" && t.text != ";"; t = p.token(pos) {
		if t.kind == tSymbol {
			pos = max(pos, int(t.link))
		}
		pos++
	}
	return pos
}
