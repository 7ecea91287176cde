package cssyntax

func (p *reader) primary() *Node {
	start := p.offset()
	switch t := p.tok; t.kind {
	case tName:
		switch {
		case t.text == "from" && p.startsQuery():
			return p.query()
		case t.text == "var" && p.ahead(1).text == "(":
			p.advance()
			return p.designation()
		case t.text == "default" && p.ahead(1).text == "(":
			return p.ofType()
		}
		return p.simpleName()
	case tNumber:
		p.advance()
		return p.finish(start, Node{Kind: Number, Text: t.text})
	case tString:
		p.advance()
		return p.finish(start, Node{Kind: String, Text: p.values[t.link]})
	case tInterpolation:
		return p.interpolation()
	}
	switch p.tok.text {
	case "(":
		return p.parenthesized()
	case "[":
		return p.collection("]")
	case "new", "stackalloc":
		return p.creation()
	case "typeof", "sizeof":
		return p.ofType()
	case "checked", "unchecked":
		p.advance()
		return p.inParentheses()
	}
	p.expected("an expression")
	return p.finish(start, Node{Kind: Bad})
}

// ofType reads `typeof(T)` and the like.
func (p *reader) ofType() *Node {
	start := p.offset()
	if p.advance(); !p.is("(") {
		p.expected(`"("`)
	}
	p.skipBrackets()
	return p.finish(start, Node{Kind: Other})
}

func (p *reader) plainName() *Node {
	name, span := p.name()
	if name == "" {
		return p.nodes.New(Node{Kind: Bad, Span: span})
	}
	return p.nodes.New(Node{Kind: Name, Text: name, Span: span})
}

// simpleName takes "<" for the start of type arguments where the language does: by the token after them.
func (p *reader) simpleName() *Node {
	name := p.plainName()
	if !p.is("<") {
		return name
	}
	if end := p.scanTypeArgs(p.pos, 0); end > 0 {
		switch p.token(end).text {
		case "(", ")", "]", "}", ":", ";", ",", ".", "?", "?.", "==", "!=", "|", "^", "&&", "||", "&", "[":
			name.Types = p.typeArgs()
		}
	}
	return name
}

// designation reads the `(a, (b, c))` after var, or a name in it.
func (p *reader) designation() *Node {
	start := p.offset()
	if !p.is("(") || !p.nest() {
		return p.finish(start, Node{Kind: Declare, Y: p.plainName()})
	}
	defer func() { p.depth-- }()
	return p.finish(start, Node{Kind: Tuple, List: p.list(")", p.designation)})
}

func (p *reader) parenthesized() *Node {
	start := p.offset()
	items := p.list(")", func() *Node {
		if p.ahead(1).text == ":" {
			return p.argument()
		}
		return p.declarationOrValue()
	})
	if len(items) == 1 {
		return items[0]
	}
	return p.finish(start, Node{Kind: Tuple, List: items})
}

func (p *reader) collection(closer string) *Node {
	start := p.offset()
	if !p.nest() {
		return p.finish(start, Node{Kind: Bad})
	}
	defer func() { p.depth-- }()
	return p.finish(start, Node{Kind: Collection, List: p.list(closer, p.initialValue)})
}

func (p *reader) creation() *Node {
	start := p.offset()
	created := Node{Kind: New}
	p.advance()
	afterParentheses := p.token(int(p.tok.link) + 1).text
	if p.tok.kind == tName || p.is("(") && afterParentheses == "[" && p.typeEnd(p.pos) > 0 {
		created.Type = p.typeUpTo(p.typeEnd(p.pos))
	}
	switch {
	case p.is("("):
		created.List = p.list(")", p.argument)
	case p.is("["):
		created.Type = &Type{Element: created.Type, Span: p.from(start)}
		if created.Type.Element == nil {
			created.Type.Element = &Type{Name: "var"}
		}
		for p.is("[") {
			if p.isRank(p.pos) {
				p.skipBrackets()
			} else {
				created.List = append(created.List, p.list("]", p.expr)...)
			}
		}
	case !p.is("{"):
		p.expected(`"(" or "{"`)
	}
	if p.is("{") {
		created.X = p.collection("}")
	}
	return p.finish(start, created)
}

func (p *reader) interpolation() *Node {
	start, mark := p.offset(), p.lists.Mark()
	for p.advance(); p.tok.kind == tString || p.is("{"); {
		if !p.accept("{") {
			p.lists.Push(p.primary())
			continue
		}
		if p.lists.Push(p.expr()); p.accept(",") {
			p.expr()
		}
		p.expect("}")
	}
	if p.tok.kind != tInterpolationEnd {
		p.expected("a closing quote")
	}
	p.advance()
	return p.finish(start, Node{Kind: Interpolated, List: p.lists.Take(mark)})
}

// lambdaParams returns the position of the parameters of a lambda that starts here, after its attributes, modifiers and result.
func (p *reader) lambdaParams() int {
	pos := p.pos
	for t := p.tok; t.text == "static" || t.text == "async" && p.token(pos+1).text != "=>" || t.text == "[" && t.link > 0 && pos == p.pos; t = p.token(pos) {
		pos = max(pos, int(t.link)) + 1
	}
	if next := p.token(pos + 1); p.token(pos).kind == tName && next.text == "(" && next.link > 0 {
		return pos + 1
	}
	return pos
}

func (p *reader) startsLambda() bool {
	pos := p.lambdaParams()
	t := p.token(pos)
	if t.text == "(" {
		pos = int(t.link)
	} else if t.kind != tName {
		return t.text == "delegate"
	}
	return pos > 0 && p.token(pos+1).text == "=>" && pos+1 != p.arrowAt
}

func (p *reader) lambda() *Node {
	start, errors := p.offset(), len(p.file.Errors)
	fn := p.members.New(Member{Kind: Method})
	if p.is("async") {
		fn.Modifiers = Async
	}
	p.moveTo(p.lambdaParams())
	anonymous := p.accept("delegate")
	if p.is("(") {
		fn.Params = p.params()
	} else if !anonymous {
		param := p.members.New(Member{Kind: Parameter})
		param.Name, param.NameSpan = p.name()
		param.Span, fn.Params = param.NameSpan, []*Member{param}
	}
	if !anonymous {
		p.expect("=>")
	}
	if p.is("{") || anonymous {
		fn.Body = p.block()
	} else {
		fn.Body = p.expr()
	}
	fn.Span, fn.Broken = p.from(start), p.failed || len(p.file.Errors) > errors
	return p.finish(start, Node{Kind: Lambda, Func: fn})
}

func (p *reader) startsQuery() bool {
	end := p.typeEnd(p.pos + 1)
	return end > 0 && (p.token(end).text == "in" || p.token(end).kind == tName && p.token(end+1).text == "in")
}

// query keeps the expressions of a query, and drops its variables.
func (p *reader) query() *Node {
	start := p.offset()
	var parts []*Node
	for {
		switch p.tok.text {
		case "from", "join", "let":
			for p.tok.kind != tEnd && !p.accept("in") && !p.accept("=") {
				p.advance()
			}
		case "where", "select", "orderby", "group", "by", "on", "equals":
			p.advance()
		case "into":
			p.moveTo(p.pos + 2)
			continue
		default:
			return p.finish(start, Node{Kind: Other, List: parts})
		}
		for sorts := p.ahead(-1).text == "orderby"; ; {
			if parts = append(parts, p.expr()); !p.accept("ascending") {
				p.accept("descending")
			}
			if !sorts || !p.accept(",") {
				break
			}
		}
	}
}
