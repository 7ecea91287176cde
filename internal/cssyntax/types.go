package cssyntax

// maxTypeDepth bounds the look ahead for a type, which `a < b < c` would otherwise repeat at each name.
const maxTypeDepth = 24

// typeEnd returns the position after the type that starts at pos, or 0 if none does.
func (p *reader) typeEnd(pos int) int { return p.scanType(pos, 0) }

func (p *reader) scanType(pos, depth int) int {
	switch first := p.token(pos); {
	case depth > maxTypeDepth:
		return 0
	case first.text == "(":
		pos = p.scanTupleType(pos, depth)
	case first.text == "delegate" && p.token(pos+1).text == "*":
		pos = p.scanFunctionPointer(pos+2, depth)
	default:
		pos = p.scanTypeName(pos, depth)
	}
	for suffixes := 0; pos > 0 && suffixes < maxTypeDepth; suffixes++ {
		switch t := p.token(pos); {
		case t.text == "?" || t.text == "*":
			pos++
		case p.isRank(pos):
			pos = int(t.link) + 1
		default:
			return pos
		}
	}
	return 0
}

// isRank reports whether the token starts "[]" or "[,]".
func (p *reader) isRank(pos int) bool {
	t, next := p.token(pos), p.token(pos+1).text
	return t.text == "[" && t.link > 0 && (next == "]" || next == ",")
}

func (p *reader) scanTypeName(pos, depth int) int {
	for range maxTypeDepth {
		if p.token(pos).kind != tName {
			return 0
		}
		if pos++; p.token(pos).text == "<" {
			pos = p.scanTypeArgs(pos, depth)
		}
		if next := p.token(pos).text; pos == 0 || next != "." && next != "::" || p.token(pos+1).kind != tName {
			return pos
		}
		pos++
	}
	return 0
}

func (p *reader) scanTypeArgs(pos, depth int) int {
	for {
		if pos = p.scanType(pos+1, depth+1); pos == 0 {
			return 0
		}
		switch p.token(pos).text {
		case ">":
			return pos + 1
		case ",":
		default:
			return 0
		}
	}
}

func (p *reader) scanTupleType(pos, depth int) int {
	for count := 1; ; count++ {
		if pos = p.scanType(pos+1, depth+1); pos == 0 {
			return 0
		}
		if p.token(pos).kind == tName {
			pos++
		}
		if next := p.token(pos).text; next == ")" && count > 1 {
			return pos + 1
		} else if next != "," {
			return 0
		}
	}
}

func (p *reader) scanFunctionPointer(pos, depth int) int {
	if p.token(pos).kind == tName {
		pos++
	}
	if t := p.token(pos); t.text == "[" && t.link > 0 {
		pos = int(t.link) + 1
	}
	if p.token(pos).text != "<" {
		return 0
	}
	return p.scanTypeArgs(pos, depth)
}

// typ reads a type. It returns nil after an error.
func (p *reader) typ() *Type { return p.typeUpTo(p.typeEnd(p.pos)) }

// typeEndBeforeValue is typeEnd where an expression may go on, so that a last "?" or "*" can be an operator.
func (p *reader) typeEndBeforeValue() int {
	end := p.typeEnd(p.pos)
	if end > 0 && (p.token(end-1).text == "?" || p.token(end-1).text == "*") && p.startsExpr(end) {
		return end - 1
	}
	return end
}

// typeUpTo reads the type that has been found to end at a position.
func (p *reader) typeUpTo(end int) *Type {
	if end == 0 || p.failed {
		p.expected("a type")
		return nil
	}
	start := p.offset()
	var typ *Type
	switch {
	case p.is("("):
		p.moveTo(p.scanTupleType(p.pos, 0))
		typ = p.typeNodes.New(Type{Span: p.from(start)})
	case p.is("delegate"):
		p.moveTo(end)
		typ = p.typeNodes.New(Type{Span: p.from(start)})
	default:
		typ = p.typeName(end)
	}
	for p.pos < end && !p.failed {
		switch {
		case p.accept("?"):
			typ.Nullable = true
		case p.accept("*"):
			typ = p.typeNodes.New(Type{})
		default:
			typ = p.typeNodes.New(Type{Element: typ, Grid: p.ahead(1).text == ","})
			p.skipBrackets()
		}
		typ.Span = p.from(start)
	}
	return typ
}

func (p *reader) typeName(end int) (typ *Type) {
	for start := p.offset(); ; {
		typ = p.typeNodes.New(Type{Qualifier: typ})
		if typ.Name, _ = p.name(); p.is("<") && p.pos < end {
			typ.Args = p.typeArgs()
		}
		switch typ.Span = p.from(start); {
		case p.pos >= end:
			return typ
		case p.accept("::"):
			typ = nil
		case !p.accept("."):
			return typ
		}
	}
}

func (p *reader) typeArgs() (args []*Type) {
	for p.advance(); ; {
		if arg := p.typ(); arg != nil {
			args = append(args, arg)
		}
		if !p.accept(",") {
			p.expect(">")
			return args
		}
	}
}

// typeParams reads the `<T, U>` of a declaration, if it has one.
func (p *reader) typeParams() (names []string) {
	if !p.is("<") {
		return nil
	}
	for p.advance(); ; {
		if p.attributes(); !p.accept("in") {
			p.accept("out")
		}
		name, _ := p.name()
		if names = append(names, name); !p.accept(",") {
			p.expect(">")
			return names
		}
	}
}

// skipConstraints passes over `where T : Node, new()`.
func (p *reader) skipConstraints() {
	for constrained := p.is("where"); constrained && p.tok.kind != tEnd && !p.is("{") && !p.is("=>") && !p.is(";"); {
		p.advance()
	}
}
