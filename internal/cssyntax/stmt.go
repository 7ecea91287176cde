package cssyntax

func (p *reader) block() *Node {
	start := p.offset()
	p.expect("{")
	block := p.statements(start, Block)
	p.closeBrace()
	block.Span = p.from(start)
	return block
}

// statements reads up to whatever ends a block, a section of a switch, or a branch of `#if`.
func (p *reader) statements(start int, kind Kind) *Node {
	mark := p.lists.Mark()
	for !p.endsStatements() {
		first, offset := p.pos, p.offset()
		stmt := p.statement()
		if p.failed {
			p.recoverFrom(first)
			stmt = p.finish(offset, Node{Kind: Bad})
		}
		p.lists.Push(stmt)
	}
	return p.finish(start, Node{Kind: kind, List: p.lists.Take(mark)})
}

func (p *reader) endsStatements() bool {
	return p.tok.kind == tEnd || p.is("}") || p.startsLabel() || p.tok.kind == tDirective && !p.is("#if") || startsMemberOnly(p.tok.text)
}

func (p *reader) startsLabel() bool { return p.is("case") || p.is("default") && p.ahead(1).text == ":" }

func (p *reader) statement() *Node {
	start := p.offset()
	if !p.nest() {
		return p.finish(start, Node{Kind: Bad})
	}
	defer func() { p.depth-- }()
	if p.is("await") && (p.ahead(1).text == "using" || p.ahead(1).text == "foreach") {
		p.advance()
	}
	switch word := p.tok.text; word {
	case "{":
		return p.block()
	case ";":
		p.advance()
		return p.finish(start, Node{Kind: Sequence})
	case "#if":
		return p.ifDefined()
	case "if":
		return p.ifStatement()
	case "while":
		p.advance()
		return p.finish(start, Node{Kind: While, X: p.inParentheses(), Y: p.statement()})
	case "do":
		p.advance()
		body := p.statement()
		p.expect("while")
		return p.endStatement(start, Node{Kind: Do, X: p.inParentheses(), Y: body})
	case "for":
		return p.forStatement()
	case "foreach":
		return p.foreach()
	case "switch":
		return p.switchStatement()
	case "return", "throw", "break", "continue", "goto":
		return p.jump(start, word)
	case "yield":
		if next := p.ahead(1).text; next == "return" || next == "break" {
			if p.advance(); next == "break" {
				word = "return"
			}
			return p.jump(start, word)
		}
	case "try":
		return p.try()
	case "using", "lock", "fixed":
		if p.advance(); p.accept("(") {
			held := p.declarationOrExpr()
			p.expect(")")
			return p.finish(start, Node{Kind: Block, List: []*Node{held, p.statement()}})
		}
	case "checked", "unchecked", "unsafe":
		if p.ahead(1).text == "{" {
			p.advance()
			return p.block()
		}
	}
	return p.simpleStatement(start)
}

func (p *reader) endStatement(start int, stmt Node) *Node {
	p.expect(";")
	return p.finish(start, stmt)
}

func (p *reader) inParentheses() *Node {
	p.expect("(")
	inner := p.expr()
	p.expect(")")
	return inner
}

func (p *reader) simpleStatement(start int) *Node {
	if p.tok.kind == tName && p.ahead(1).text == ":" {
		p.moveTo(p.pos + 2)
		return p.finish(start, Node{Kind: Sequence, List: []*Node{p.statement()}})
	}
	head := Head{}
	if head.Start = start; !p.is("new") {
		head = p.head()
	}
	if end := p.declaredAt(); end > 0 && (p.token(end+1).text == "(" || p.token(end+1).text == "<") {
		local := p.members.New(Member{Head: head, Kind: Method, Type: p.typeUpTo(end)})
		local.Name, local.NameSpan = p.name()
		p.function(local)
		return p.finish(start, Node{Kind: Local, Func: local})
	}
	stmt := p.declarationOrExpr()
	p.expect(";")
	if stmt.Span = p.from(start); stmt.Kind == Declare && head.Modifiers.Has(Const) {
		stmt.Text = "const"
	}
	return stmt
}

// declaredAt returns the position of the name in `Type name`, or 0 if no declaration starts here.
func (p *reader) declaredAt() int {
	if p.is("await") || p.failed {
		return 0
	}
	if end := p.typeEnd(p.pos); end > 0 && p.token(end).kind == tName {
		return end
	}
	return 0
}

// declarationOrExpr reads a statement without its semicolon.
func (p *reader) declarationOrExpr() *Node {
	start, end := p.offset(), p.declaredAt()
	if next := p.token(end + 1).text; end == 0 || next != "=" && next != ";" && next != "," {
		return p.finish(start, Node{Kind: Evaluate, X: p.expr()})
	}
	typ, mark := p.typeUpTo(end), p.lists.Mark()
	for from := start; ; from = p.offset() {
		declare := Node{Kind: Declare, Type: typ, Y: p.plainName()}
		if p.accept("=") {
			declare.X = p.initialValue()
		}
		if p.lists.Push(p.finish(from, declare)); !p.accept(",") {
			break
		}
	}
	all := p.lists.Take(mark)
	if len(all) == 1 {
		return all[0]
	}
	return p.finish(start, Node{Kind: Sequence, List: all})
}

func (p *reader) ifStatement() *Node {
	start := p.offset()
	p.advance()
	stmt := Node{Kind: If, X: p.inParentheses(), Y: p.statement()}
	switch {
	case !p.accept("else"):
	case !p.is("if"):
		stmt.Z = p.statement()
	case p.elseIfs >= MaxChain:
		p.tooMany(MaxChain, "branches")
	default:
		p.elseIfs++
		stmt.Z = p.ifStatement()
		p.elseIfs--
	}
	return p.finish(start, stmt)
}

func (p *reader) forStatement() *Node {
	start := p.offset()
	p.advance()
	p.expect("(")
	p.accept("ref")
	stmt := Node{Kind: For, List: p.clause(";")}
	if !p.is(";") {
		stmt.X = p.expr()
	}
	p.expect(";")
	steps := p.offset()
	stmt.Z = p.finish(steps, Node{Kind: Sequence, List: p.clause(")")})
	stmt.Y = p.statement()
	return p.finish(start, stmt)
}

// clause reads the first or the last part of a for statement's head.
func (p *reader) clause(end string) (stmts []*Node) {
	for more := !p.is(end); more; more = p.accept(",") {
		stmts = append(stmts, p.declarationOrExpr())
	}
	p.expect(end)
	return stmts
}

func (p *reader) foreach() *Node {
	start := p.offset()
	p.advance()
	p.expect("(")
	p.head()
	variable := p.declarationOrValue()
	p.expect("in")
	collection := p.expr()
	p.expect(")")
	return p.finish(start, Node{Kind: Foreach, Z: variable, X: collection, Y: p.statement()})
}

func (p *reader) switchStatement() *Node {
	start := p.offset()
	p.advance()
	stmt := Node{Kind: Switch, X: p.primary()}
	p.expect("{")
	for p.startsLabel() {
		section, from := Node{Kind: Case}, p.offset()
		for p.startsLabel() {
			label := p.offset()
			if p.accept("default") {
				section.List = append(section.List, p.finish(label, Node{Kind: When}))
			} else {
				p.advance()
				section.List = append(section.List, p.when())
			}
			p.expect(":")
		}
		section.X = p.statements(p.offset(), Sequence)
		stmt.List = append(stmt.List, p.finish(from, section))
	}
	p.expect("}")
	return p.finish(start, stmt)
}

func (p *reader) jump(start int, word string) *Node {
	stmt := Node{Kind: Jump, Text: word}
	if p.advance(); word == "goto" {
		p.accept("case")
	}
	if !p.is(";") {
		stmt.X = p.expr()
	}
	return p.endStatement(start, stmt)
}

func (p *reader) try() *Node {
	start := p.offset()
	p.advance()
	stmt := Node{Kind: Try, X: p.block()}
	for p.is("catch") {
		clause, from := Node{Kind: Block}, p.offset()
		if p.advance(); p.accept("(") {
			if caught := p.declarationOrValue(); caught.Kind == Declare {
				clause.List = append(clause.List, caught)
			}
			p.expect(")")
		}
		if p.accept("when") {
			filter := p.offset()
			clause.List = append(clause.List, p.finish(filter, Node{Kind: Evaluate, X: p.inParentheses()}))
		}
		clause.List = append(clause.List, p.block())
		stmt.List = append(stmt.List, p.finish(from, clause))
	}
	if p.accept("finally") {
		stmt.Y = p.block()
	}
	return p.finish(start, stmt)
}
