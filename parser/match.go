package parser

func (p *parser) matchStmt() Stmt {
	start := p.tok.Start
	p.advance()
	s := &Match{Subject: p.expr()}
	p.body(func() {
		for p.kind == tAnnotation {
			p.annotation()
		}
		if !p.atStatementEnd() && !p.accept(tPass) {
			s.Cases = append(s.Cases, p.matchCase())
		}
	})
	s.Span = p.from(start)
	return s
}

func (p *parser) matchCase() *Case {
	start, mark := p.tok.Start, p.exprs.Mark()
	for more := true; more; more = p.accept(tComma) {
		p.exprs.Push(p.pattern())
	}
	c := &Case{Patterns: p.exprs.Take(mark)}
	if p.atWord("when") {
		p.advance()
		c.Guard = p.expr()
	}
	c.Body = p.block()
	c.Span = p.from(min(start, c.Patterns[0].Range().Start))
	return c
}

func (p *parser) pattern() Expr {
	if !p.nest() {
		return p.bad()
	}
	defer func() { p.depth-- }()
	start := p.tok.Start
	switch p.kind {
	case tVar:
		p.advance()
		if name := p.name("a name to bind"); name != nil {
			return &Binding{p.from(start), name}
		}
		return &BadExpr{p.from(start)}
	case tLBracket:
		mark := p.exprs.Mark()
		p.list(tRBracket, func() { p.exprs.Push(p.elementPattern()) })
		return &Array{p.from(start), p.exprs.Take(mark)}
	case tLBrace:
		mark := p.entries.Mark()
		p.list(tRBrace, func() {
			entry := Entry{Key: p.elementPattern()}
			if p.accept(tColon) {
				entry.Value = p.pattern()
			}
			p.entries.Push(entry)
		})
		return &Dict{p.from(start), p.entries.Take(mark)}
	default:
		return p.exprAt(precCast, "a pattern")
	}
}

func (p *parser) elementPattern() Expr {
	if span := p.tok.Span; p.accept(tDotDot) {
		return &Rest{span}
	}
	return p.pattern()
}
