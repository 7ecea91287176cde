package cssyntax

import "strings"

// member reads one declaration into a type.
func (p *reader) member(decl *TypeDecl) {
	head := p.head()
	switch {
	case p.failed:
		return
	case p.startsType(p.pos):
		if inner := p.typeDecl(head); inner.Name != "" {
			decl.Types = append(decl.Types, inner)
		}
		return
	case p.is("extension") && (p.ahead(1).text == "(" || p.ahead(1).text == "<"):
		p.advance()
		p.typeParams()
		p.params()
		p.skipConstraints()
		p.body(decl)
		return
	}
	m := p.members.New(Member{Head: head})
	if p.signature(m, decl.Name); m.Name == "" {
		return
	}
	decl.Members = append(decl.Members, m)
	switch {
	case p.is("(") || p.is("<"):
		if m.Kind == Field {
			m.Kind = Method
		}
		p.function(m)
	case p.is("{") || p.is("=>") || m.Name == "this":
		p.property(m)
	default:
		p.fields(decl, m)
	}
}

// signature reads up to and with the member's name.
func (p *reader) signature(m *Member, class string) {
	switch {
	case p.accept("event"):
		m.Kind = Event
	case p.is("delegate") && p.ahead(1).text != "*":
		m.Kind = Delegate
		p.advance()
	case p.accept("~"):
		_, m.NameSpan = p.name()
		m.Name = "Finalize"
		return
	case p.tok.kind == tName && strings.TrimPrefix(p.tok.text, "@") == class && p.ahead(1).text == "(":
		m.Kind = Constructor
		m.Name, m.NameSpan = p.name()
		return
	}
	if !p.accept("implicit") && !p.accept("explicit") {
		m.Type = p.typ()
	}
	// The name of an interface may stand before that of its member.
	for !p.is("operator") {
		m.Name, m.NameSpan = p.name()
		if p.is("<") {
			if end := p.scanTypeArgs(p.pos, 0); end > 0 && p.token(end).text == "." {
				p.moveTo(end)
			}
		}
		if !p.accept(".") {
			return
		}
	}
	m.Name, m.NameSpan = p.tok.text, p.tok.span()
	for p.tok.kind != tEnd && !p.is("(") && !p.is("{") && !p.is(";") {
		p.advance()
	}
}

// function reads what follows the name of a method or a local function.
func (p *reader) function(m *Member) {
	errors := len(p.file.Errors)
	m.TypeParams, m.Params = p.typeParams(), p.params()
	if m.Kind == Constructor && p.accept(":") {
		m.Value = p.unary()
	}
	p.skipConstraints()
	p.functionBody(m)
	m.Broken = p.failed || len(p.file.Errors) > errors
}

func (p *reader) functionBody(m *Member) {
	errors := len(p.file.Errors)
	switch {
	case p.is("{"):
		m.Body = p.block()
	case p.accept("=>"):
		m.Body = p.expr()
		p.expect(";")
	case !p.accept(";"):
		p.expected(`"{"`)
	}
	m.Span, m.Broken = p.from(m.Start), p.failed || len(p.file.Errors) > errors
}

func (p *reader) params() (params []*Member) {
	closer := ")"
	if p.is("[") {
		closer = "]"
	} else if !p.is("(") {
		p.expected(`"("`)
	}
	for p.advance(); !p.is(closer) && p.tok.kind != tEnd; {
		if param := p.param(); param.Name != "" {
			params = append(params, param)
		}
		if !p.accept(",") {
			break
		}
	}
	p.expect(closer)
	return params
}

// param reads one whose type may be left out, as in a lambda.
func (p *reader) param() *Member {
	param := p.members.New(Member{Kind: Parameter, Head: Head{Attributes: p.attributes()}})
	for param.Start = p.offset(); p.paramModifier() != 0; p.advance() {
		param.Modifiers |= p.paramModifier()
	}
	if next := p.ahead(1).text; next != "," && next != ")" {
		param.Type = p.typ()
	}
	if param.Name, param.NameSpan = p.name(); p.accept("=") {
		param.Value = p.expr()
	}
	param.Span = p.from(param.Start)
	return param
}

func (p *reader) paramModifier() Modifiers {
	switch word := p.tok.text; {
	case word == "ref", word == "out", word == "in":
		return ByReference
	case word == "this":
		return This
	case word == "params":
		return Params
	case word == "readonly", word == "scoped" && p.ahead(1).kind != tSymbol:
		return otherModifier
	}
	return 0
}

func (p *reader) property(m *Member) {
	if m.Kind != Event {
		m.Kind = Property
	}
	if p.is("[") {
		m.Params = p.params()
	}
	if p.is("=>") {
		getter := p.members.New(Member{Kind: Method, Head: Head{Span: p.tok.span(), Name: "get", NameSpan: m.NameSpan}})
		p.functionBody(getter)
		m.Accessors, m.Span = []*Member{getter}, p.from(m.Start)
		return
	}
	p.expect("{")
	for p.skipDirectives(); p.tok.kind != tEnd && !p.is("}"); p.skipDirectives() {
		accessor := p.members.New(Member{Kind: Method, Head: p.head()})
		accessor.Name, accessor.NameSpan = p.name()
		p.functionBody(accessor)
		m.Accessors = append(m.Accessors, accessor)
	}
	if p.expect("}"); p.accept("=") {
		m.Value = p.initialValue()
		p.expect(";")
	}
	m.Span = p.from(m.Start)
}

// fields reads the rest of `int a = 1, b;`.
func (p *reader) fields(decl *TypeDecl, m *Member) {
	for {
		if p.is("[") {
			p.skipBrackets()
		}
		if p.accept("=") {
			m.Value = p.initialValue()
		}
		if !p.is(",") {
			p.expect(";")
			m.Span = p.from(m.Start)
			return
		}
		m.Span = p.from(m.Start)
		p.advance()
		m = p.members.New(Member{Head: m.Head, Kind: m.Kind, Type: m.Type})
		if m.Name, m.NameSpan = p.name(); p.failed {
			return
		}
		m.Start, decl.Members = m.NameSpan.Start, append(decl.Members, m)
	}
}
