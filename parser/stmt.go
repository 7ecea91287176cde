package parser

// block reads a colon and the statements after it.
func (p *parser) block() *Block {
	mark, annotations := p.stmts.Mark(), p.annotations.Mark()
	p.body(func() { p.blockItem(annotations) })
	return p.endBlock(mark, annotations)
}

func (p *parser) endBlock(mark, annotations int) *Block {
	p.annotations.Take(annotations)
	b := p.blocks.New(Block{p.here(), p.stmts.Take(mark)})
	if len(b.Stmts) > 0 {
		b.Start = b.Stmts[0].Range().Start
	}
	return b
}

// blockItem reads a statement. Its annotations may be on earlier lines, so
// they wait on the stack from firstAnnotation. Only a Var keeps them.
func (p *parser) blockItem(firstAnnotation int) {
	for p.kind == tAnnotation {
		if a := p.annotation(); !isStandalone(a.Name) {
			p.annotations.Push(a)
		}
	}
	if p.atStatementEnd() {
		return
	}
	start := p.tok.Start
	s := p.statement(p.annotations.Take(firstAnnotation))
	if s == nil {
		p.skipStatement()
		s = &BadStmt{p.from(start)}
	}
	p.stmts.Push(s)
}

func (p *parser) atStatementEnd() bool { return p.kind == tSemicolon || p.atLineEnd() }

// statement returns nil when an error leaves nothing to keep.
func (p *parser) statement(annotations []*Annotation) Stmt {
	start := p.tok.Start
	switch p.kind {
	case tVar, tConst:
		if v := p.variable(modifiers{start: start, annotations: annotations}, false); v != nil {
			return v
		}
		return nil
	case tIf:
		return p.ifStmt()
	case tWhile:
		p.advance()
		s := &While{Cond: p.expr(), Body: p.block()}
		s.Span = p.from(start)
		return s
	case tFor:
		return p.forStmt()
	case tMatch:
		return p.matchStmt()
	case tReturn:
		p.advance()
		s := p.returns.New(Return{})
		if !p.atStatementEnd() {
			s.Value = p.expr()
		}
		s.Span = p.from(start)
		return s
	case tPass, tJump:
		s := &Keyword{p.tok.Span, p.text()}
		p.advance()
		return s
	default:
		return p.simpleStmt()
	}
}

// simpleStmt reads an expression or an assignment.
func (p *parser) simpleStmt() Stmt {
	start := p.tok.Start
	x := p.exprAt(precCast, "a statement")
	switch x.(type) {
	case *BadExpr:
		return nil
	case *Lambda:
		p.report(Span{start, start + len("func")}, "expected a statement, found a function that is never assigned or called")
	case *Ident, *Selector, *Index:
		if p.kind == tAssign || p.kind == tCompoundAssign {
			s := p.assigns.New(Assign{Target: x, Op: p.text()})
			p.advance()
			s.Value = p.expr()
			s.Span = p.from(start)
			return s
		}
	}
	return p.exprStmts.New(ExprStmt{p.from(start), x})
}

// ifStmt reads from an "if" or an "elif".
func (p *parser) ifStmt() *If {
	start := p.tok.Start
	p.advance()
	s := p.ifs.New(If{Cond: p.expr(), Then: p.block()})
	if p.kind == tNewline && p.tok.indent == p.indent && (p.tok.kind == tElif || p.tok.kind == tElse) {
		p.enterLine()
	}
	switch {
	case p.accept(tElse):
		s.Else = p.block()
	case p.kind != tElif:
	case p.elifs >= MaxChain:
		p.tooMany(MaxChain, `"elif" branches`)
		for p.skipStatement(); p.tok.indent == p.indent && (p.tok.kind == tElif || p.tok.kind == tElse); p.skipStatement() {
			p.advance()
		}
	default:
		p.elifs++
		elif := p.ifStmt()
		p.elifs--
		s.Else = p.blocks.New(Block{elif.Span, []Stmt{elif}})
	}
	s.Span = p.from(start)
	return s
}

func (p *parser) forStmt() Stmt {
	start := p.tok.Start
	p.advance()
	s := &For{Name: p.name("a loop variable")}
	if s.Name == nil {
		return nil
	}
	if p.accept(tColon) {
		s.Type = p.typeName()
	}
	p.expect(tIn, `"in"`)
	s.In = p.expr()
	s.Body = p.block()
	s.Span = p.from(start)
	return s
}

// lambda reads a function in an expression. Line breaks count in its body even
// inside brackets, and its indentation is measured against the statement's.
func (p *parser) lambda() Expr {
	start, errorsBefore := p.tok.Start, len(p.errors)
	p.advance()
	f := &Func{}
	if p.kind.isName() {
		f.Name = p.ident()
	}
	p.signature(f)
	if p.kind != tColon {
		p.expected(`":"`)
	}
	mark, annotations := p.stmts.Mark(), p.annotations.Mark()
	inBrackets, inLambda := p.inBrackets, p.inLambda
	p.inBrackets, p.inLambda = false, true
	if p.accept(tColon) {
		p.suite(func() { p.blockItem(annotations) })
	}
	p.inBrackets, p.inLambda = inBrackets, inLambda
	p.refresh()
	f.Body = p.endBlock(mark, annotations)
	f.Span, f.Broken = p.from(start), len(p.errors) > errorsBefore
	return &Lambda{f.Span, f}
}
