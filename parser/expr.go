package parser

import "strings"

// precedence orders operators from the loosest to the tightest.
type precedence uint8

const (
	precNone precedence = iota
	precCast
	precTernary
	precOr
	precAnd
	precNot
	precIn
	precCompare
	precBitOr
	precBitXor
	precBitAnd
	precShift
	precSum
	precProduct
	precSign
	precBitNot
	precPower
	precIs
	precAwait
	precPostfix
)

// infixPrecedence is how tightly each kind of token binds after an operand.
var infixPrecedence = [256]precedence{
	tDot: precPostfix, tLParen: precPostfix, tLBracket: precPostfix,
	tIs:    precIs,
	tPower: precPower,
	tStar:  precProduct, tSlash: precProduct, tPercent: precProduct,
	tPlus: precSum, tMinus: precSum,
	tShift:     precShift,
	tAmpersand: precBitAnd,
	tCaret:     precBitXor,
	tPipe:      precBitOr,
	tCompare:   precCompare,
	tIn:        precIn, tNot: precIn,
	tAnd: precAnd, tAndAnd: precAnd,
	tOr: precOr, tOrOr: precOr,
	tIf: precTernary,
	tAs: precCast,
}

const anExpression = "an expression"

func (p *parser) expr() Expr { return p.exprAt(precCast, anExpression) }

func (p *parser) bad() Expr { return &BadExpr{p.here()} }

// exprAt reads an expression whose operators bind at least as tightly as
// lowest. If there is none, the error says that what was expected.
func (p *parser) exprAt(lowest precedence, what string) Expr {
	if !p.nest() {
		return p.bad()
	}
	start, isLambda, siblingLinks := p.tok.Start, p.kind == tFunc, p.links
	p.links = 0
	x := p.operand(what)
	for !isLambda && infixPrecedence[p.kind] >= lowest {
		if p.links >= MaxChain {
			p.tooMany(MaxChain, "chained operations")
			break
		}
		x = p.infix(start, x)
		p.links++
	}
	p.links = max(p.links, siblingLinks)
	p.depth--
	return x
}

// infix extends x, which starts at start, by one operation.
func (p *parser) infix(start int, x Expr) Expr {
	if p.kind == tLParen {
		args := p.exprList(tRParen)
		return p.calls.New(Call{p.from(start), x, args})
	}
	if p.kind == tLBracket {
		outer := p.open()
		index := p.expr()
		p.close(outer, tRBracket, `"]"`)
		return p.indexes.New(Index{p.from(start), x, index})
	}
	k, op := p.kind, p.text()
	p.advance()
	switch k {
	case tDot:
		if !p.kind.isWord() {
			p.expected(`a name after "."`)
			return &BadExpr{p.from(start)}
		}
		name := p.ident()
		return p.selectors.New(Selector{p.from(start), x, name})
	case tAs, tIs:
		return p.typeOperation(start, x, k)
	case tIf:
		cond := p.exprAt(precTernary, anExpression)
		p.expect(tElse, `"else"`)
		otherwise := p.exprAt(precTernary, anExpression)
		return &Ternary{p.from(start), x, cond, otherwise}
	case tNot:
		p.expect(tIn, `"in" after "not"`)
		op = "not in"
	case tAndAnd:
		op = "and"
	case tOrOr:
		op = "or"
	default:
	}
	y := p.exprAt(infixPrecedence[k]+1, anExpression)
	return p.binaries.New(Binary{p.from(start), op, x, y})
}

func (p *parser) typeOperation(start int, x Expr, k kind) Expr {
	negated := k == tIs && p.accept(tNot)
	t := p.typeName()
	switch {
	case t == nil:
		return &BadExpr{p.from(start)}
	case k == tAs:
		return &Cast{p.from(start), x, t}
	default:
		return &TypeTest{p.from(start), x, t, negated}
	}
}

func (p *parser) operand(what string) Expr {
	span := p.tok.Span
	switch p.kind {
	case tName, tMatch:
		return p.ident()
	case tInt, tFloat:
		return p.numberLiteral()
	case tString:
		return p.stringLiteral()
	case tBool:
		value := p.text() == "true"
		p.advance()
		return p.bools.New(Bool{span, value})
	case tNull:
		p.advance()
		return &Null{span}
	case tLParen:
		outer := p.open()
		x := p.expr()
		p.close(outer, tRParen, `")"`)
		return x
	case tLBracket:
		elems := p.exprList(tRBracket)
		return &Array{p.from(span.Start), elems}
	case tLBrace:
		return p.dict()
	case tDollar, tPercent:
		return p.getNode()
	case tFunc:
		return p.lambda()
	case tMinus, tPlus:
		return p.unary(p.text(), precSign)
	case tTilde:
		return p.unary("~", precBitNot)
	case tNot, tBang:
		return p.unary("not", precNot)
	case tAwait:
		p.advance()
		x := p.exprAt(precAwait, anExpression)
		return &Await{p.from(span.Start), x}
	default:
		p.expected(what)
		return p.bad()
	}
}

func (p *parser) unary(op string, lowest precedence) Expr {
	start := p.tok.Start
	// Godot reads a sign that touches a digit as part of the number: -2 ** 2 is 4.
	if lowest == precSign && isDigit(p.at(p.tok.End)) {
		lowest = precPostfix
	}
	p.advance()
	x := p.exprAt(lowest, anExpression)
	return p.unaries.New(Unary{p.from(start), op, x})
}

func (p *parser) exprList(closer kind) []Expr {
	mark := p.exprs.Mark()
	p.list(closer, func() { p.exprs.Push(p.expr()) })
	return p.exprs.Take(mark)
}

func (p *parser) dict() Expr {
	start, mark := p.tok.Start, p.entries.Mark()
	p.list(tRBrace, func() {
		key := p.expr()
		if name := keyName(key, p.kind); name != nil {
			key = name
			p.advance()
		} else {
			p.expect(tColon, `":"`)
		}
		p.entries.Push(Entry{key, p.expr()})
	})
	return &Dict{p.from(start), p.entries.Take(mark)}
}

// keyName returns the StringName that the key of "key = value" stands for, or nil for any other entry.
func keyName(key Expr, next kind) *String {
	if next != tAssign {
		return nil
	}
	switch key := key.(type) {
	case *Ident:
		return &String{key.Span, StringName, key.Name}
	case *String:
		return &String{key.Span, StringName, key.Value}
	}
	return nil
}

func (p *parser) getNode() Expr {
	start := p.tok.Start
	var path strings.Builder
	if p.accept(tDollar) && p.accept(tSlash) {
		path.WriteByte('/')
	}
	for {
		if p.accept(tPercent) {
			path.WriteByte('%')
		}
		switch {
		case p.kind == tString:
			path.WriteString(p.stringLiteral().Value)
		case p.kind.isWord():
			path.WriteString(p.text())
			p.advance()
		default:
			p.expected("a node name")
			return &BadExpr{p.from(start)}
		}
		if !p.accept(tSlash) {
			return &GetNode{p.from(start), path.String()}
		}
		path.WriteByte('/')
	}
}
