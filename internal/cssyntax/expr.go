package cssyntax

// The precedences of the infix operators, loosest first.
const (
	noPrecedence = iota
	coalescing
	logicalOr
	logicalAnd
	bitwiseOr
	bitwiseXor
	bitwiseAnd
	equality
	relational
	shift
	additive
	multiplicative
	switching
	ranging
)

func precedenceOf(op string) int {
	switch op {
	case "??":
		return coalescing
	case "||":
		return logicalOr
	case "&&":
		return logicalAnd
	case "|":
		return bitwiseOr
	case "^":
		return bitwiseXor
	case "&":
		return bitwiseAnd
	case "==", "!=":
		return equality
	case "<", ">", "<=", ">=", "is", "as":
		return relational
	case "<<", ">>", ">>>":
		return shift
	case "+", "-":
		return additive
	case "*", "/", "%":
		return multiplicative
	case "switch", "with":
		return switching
	case "..":
		return ranging
	}
	return noPrecedence
}

// operator returns the one that starts here, and how many tokens it is made of.
func (p *reader) operator() (op string, count int) {
	if !p.is(">") {
		return p.tok.text, 1
	}
	for count = 1; count < len(">>>=") && p.ahead(count).start == p.ahead(count-1).end && p.ahead(count-1).text == ">"; count++ {
		if next := p.ahead(count).text; next != ">" && next != "=" {
			break
		}
	}
	return p.src[p.tok.start:p.ahead(count-1).end], count
}

func assigns(op string) bool {
	return op != "" && op[len(op)-1] == '=' && op != "==" && op != "!=" && op != "<=" && op != ">="
}

func (p *reader) expr() *Node {
	start := p.offset()
	if !p.nest() {
		return p.finish(start, Node{Kind: Bad})
	}
	x := p.binary(coalescing)
	if op, count := p.operator(); op == "?" {
		p.advance()
		then := p.expr()
		p.expect(":")
		x = p.finish(start, Node{Kind: Choice, X: x, Y: then, Z: p.expr()})
	} else if p.tok.kind == tSymbol && assigns(op) {
		p.moveTo(p.pos + count)
		x = p.finish(start, Node{Kind: Assign, Text: op, X: x, Y: p.initialValue()})
	}
	p.depth--
	return x
}

// initialValue reads an expression, or the braces of an initializer.
func (p *reader) initialValue() *Node {
	if p.is("{") {
		return p.collection("}")
	}
	return p.expr()
}

func (p *reader) binary(least int) *Node {
	start := p.offset()
	x := p.unary()
	for {
		op, count := p.operator()
		precedence := precedenceOf(op)
		if precedence < least || op == "with" && p.ahead(1).text != "{" {
			return x
		}
		p.moveTo(p.pos + count)
		switch op {
		case "is":
			x = p.finish(start, Node{Kind: Is, X: x, Y: p.pattern()})
		case "as":
			x = p.finish(start, Node{Kind: Cast, X: x, Type: p.typeUpTo(p.typeEndBeforeValue())})
		case "switch":
			x = p.finish(start, Node{Kind: Pick, X: x, List: p.arms()})
		case "with":
			x = p.finish(start, Node{Kind: Other, List: []*Node{x, p.collection("}")}})
		case "..":
			x = p.rangeFrom(start, x)
		default:
			x = p.finish(start, Node{Kind: Binary, Text: op, X: x, Y: p.binary(precedence + 1)})
		}
	}
}

func (p *reader) rangeFrom(start int, ends ...*Node) *Node {
	if p.startsExpr(p.pos) {
		ends = append(ends, p.unary())
	}
	return p.finish(start, Node{Kind: Other, List: ends})
}

func isPrefix(op string) bool {
	switch op {
	case "!", "-", "+", "~", "++", "--", "^", "&", "*", "ref", "throw":
		return true
	}
	return false
}

func (p *reader) startsExpr(pos int) bool {
	t := p.token(pos)
	switch t.text {
	case "(", "[", "new", "typeof", "sizeof", "checked", "unchecked", "stackalloc", "delegate", "static":
		return true
	}
	return t.kind == tName || t.kind == tNumber || t.kind == tString || t.kind == tInterpolation || isPrefix(t.text)
}

func (p *reader) unary() *Node {
	start := p.offset()
	if !p.nest() {
		return p.finish(start, Node{Kind: Bad})
	}
	var x *Node
	switch op := p.tok.text; {
	case op == "throw":
		p.advance()
		x = p.finish(start, Node{Kind: Unary, Text: op, X: p.binary(coalescing)})
	case isPrefix(op), op == "await" && p.startsExpr(p.pos+1):
		p.advance()
		x = p.finish(start, Node{Kind: Unary, Text: op, X: p.unary()})
	case op == "..":
		p.advance()
		x = p.rangeFrom(start)
	case p.startsLambda():
		x = p.lambda()
	case op == "(" && p.startsCast():
		p.advance()
		typ := p.typ()
		p.expect(")")
		x = p.finish(start, Node{Kind: Cast, Type: typ, X: p.unary()})
	default:
		x = p.postfix(start, p.primary())
	}
	p.depth--
	return x
}

func (p *reader) startsCast() bool {
	closer := int(p.tok.link)
	if closer == 0 || p.typeEnd(p.pos+1) != closer {
		return false
	}
	last, next := p.token(closer-1), p.token(closer+1)
	if last.kind == tSymbol || isBuiltInType(last.text) {
		return p.startsExpr(closer + 1)
	}
	switch next.text {
	case "with", "when", "and", "or":
		return false
	case "!":
		return p.startsExpr(closer+2) && p.token(closer+2).text != "["
	}
	return next.text == "(" || next.text == "~" || next.kind != tSymbol && p.startsExpr(closer+1)
}

func isBuiltInType(name string) bool {
	switch name {
	case "bool", "byte", "sbyte", "short", "ushort", "int", "uint", "long", "ulong", "nint", "nuint", "float", "double", "decimal", "char", "string", "object":
		return true
	}
	return false
}

func (p *reader) postfix(start int, x *Node) *Node {
	for p.tok.kind == tSymbol {
		switch op := p.tok.text; op {
		case ".", "?.", "->", "::":
			if p.advance(); op == "::" {
				x = p.simpleName()
			} else {
				x = p.finish(start, Node{Kind: Select, X: x, Y: p.simpleName()})
			}
		case "(":
			x = p.finish(start, Node{Kind: Call, X: x, List: p.list(")", p.argument)})
		case "[":
			x = p.finish(start, Node{Kind: Index, X: x, List: p.list("]", p.argument)})
		case "++", "--":
			p.advance()
			x = p.finish(start, Node{Kind: Unary, Text: op, X: x})
		case "!":
			p.advance()
		case "?":
			// In `a ? [b] : c` the bracket starts a collection.
			if next := p.ahead(1); next.text != "[" || next.start != p.tok.end || p.token(int(next.link)+1).text == ":" && p.ahead(-1).end != p.tok.start {
				return x
			}
			p.advance()
		default:
			return x
		}
	}
	return x
}

func (p *reader) argument() *Node {
	start := p.offset()
	if p.tok.kind == tName && p.ahead(1).text == ":" {
		label, _ := p.name()
		p.advance()
		return p.finish(start, Node{Kind: Labelled, Text: label, X: p.passed()})
	}
	return p.passed()
}

func (p *reader) passed() *Node {
	start := p.offset()
	if p.accept("out") {
		return p.finish(start, Node{Kind: Unary, Text: "out", X: p.declarationOrValue()})
	}
	p.accept("in")
	return p.expr()
}

// declarationOrValue reads what can declare a variable inside an expression: `out int x`, `(var a, var b)`.
func (p *reader) declarationOrValue() *Node {
	start, end := p.offset(), p.declaredAt()
	if next := p.token(end + 1).text; end == 0 || next != "," && next != ")" && next != "in" || p.token(end-1).text == "*" || p.is("from") {
		return p.expr()
	}
	return p.finish(start, Node{Kind: Declare, Type: p.typeUpTo(end), Y: p.plainName()})
}
