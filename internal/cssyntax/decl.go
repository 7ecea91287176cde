package cssyntax

import "strings"

// namespace reads the declarations of a file, or up to a namespace's closing brace.
func (p *reader) namespace(name string, braced bool) {
	for p.skipDirectives(); p.tok.kind != tEnd && (!braced || !p.is("}")); p.skipDirectives() {
		start := p.pos
		switch {
		case p.is("extern") && p.ahead(1).text == "alias":
			p.moveTo(p.pos + len([]string{"extern", "alias", "NAME", ";"}))
		case p.using():
		case p.is("[") && p.ahead(2).text == ":" && (p.ahead(1).text == "assembly" || p.ahead(1).text == "module"):
			p.skipBrackets()
		case p.accept("namespace"):
			name = p.innerNamespace(name)
		case p.declaresType():
			var holder TypeDecl
			p.member(&holder)
			for _, decl := range holder.Types {
				decl.Namespace = name
			}
			p.file.Types = append(p.file.Types, holder.Types...)
			for _, delegate := range holder.Members {
				p.file.Delegates = append(p.file.Delegates, delegate.Name)
			}
		case startsMemberOnly(p.tok.text):
			p.expected("a class")
		default:
			p.statement() // A program's own statements are no part of a game.
		}
		if p.failed {
			p.recoverFrom(start)
		}
	}
}

// innerNamespace returns the namespace of what follows the declaration.
func (p *reader) innerNamespace(outer string) string {
	written := p.typ()
	if !p.nest() {
		return outer
	}
	defer func() { p.depth-- }()
	name := strings.TrimPrefix(outer+"."+written.Dotted(), ".")
	if p.accept(";") {
		return name
	}
	if p.expect("{"); !p.failed {
		p.namespace(name, true)
		p.closeBrace()
	}
	return outer
}

// closeBrace keeps what is read so far if the brace is missing.
func (p *reader) closeBrace() {
	if !p.failed && !p.accept("}") {
		p.report(p.tok.span(), `expected "}", found `+p.found())
	}
}

// using reads a using directive, and reports whether there is one.
func (p *reader) using() bool {
	using, pos := Using{Global: p.is("global")}, p.pos
	if using.Global {
		pos++
	}
	if p.token(pos).text != "using" {
		return false
	}
	for pos++; p.token(pos).text == "static" || p.token(pos).text == "unsafe"; pos++ {
		using.Static = using.Static || p.token(pos).text == "static"
	}
	if p.token(pos+1).text == "=" {
		using.Alias, pos = p.token(pos).text, pos+2
	}
	if end := p.typeEnd(pos); end == 0 || p.token(end).text != ";" {
		return false
	}
	p.moveTo(pos)
	if using.Target = p.typ(); using.Target != nil {
		p.file.Usings = append(p.file.Usings, using)
	}
	p.expect(";")
	return true
}

// declaresType looks past attributes and modifiers.
func (p *reader) declaresType() bool {
	pos := p.pos
	for t := p.token(pos); t.text == "[" && t.link > 0 || p.modifierAt(pos) != 0; t = p.token(pos) {
		pos = max(pos, int(t.link)) + 1
	}
	return p.startsType(pos) || p.token(pos).text == "delegate"
}

func (p *reader) startsType(pos int) bool {
	switch next := p.token(pos + 1); p.token(pos).text {
	case "class", "struct", "interface", "enum":
		return true
	case "record":
		return next.kind == tName || next.text == "class" || next.text == "struct"
	}
	return false
}

func (p *reader) modifierAt(pos int) Modifiers {
	next := p.token(pos + 1)
	// The words that can also be names are modifiers only before a declaration.
	beforeWord := next.kind == tKeyword && next.text != "in" && next.text != "is" && next.text != "as" && next.text != "switch" ||
		next.kind == tName && (p.token(pos+2).kind != tSymbol || strings.ContainsAny(p.token(pos+2).text, "<.?["))
	switch word := p.token(pos).text; {
	case word == "static":
		return Static
	case word == "const":
		return Const
	case word == "readonly":
		return ReadOnly
	case word == "virtual", word == "abstract", word == "override":
		return Overridable
	case word == "ref":
		return ByReference
	case startsMemberOnly(word), word == "sealed", word == "extern", word == "unsafe", word == "volatile", word == "new", word == "fixed":
		return otherModifier
	case !beforeWord:
	case word == "partial":
		return Partial
	case word == "async":
		return Async
	case word == "required", word == "file", word == "scoped":
		return otherModifier
	}
	return 0
}

// head reads the attributes and the modifiers of a declaration.
func (p *reader) head() Head {
	head := Head{Attributes: p.attributes()}
	for head.Start = p.offset(); !p.failed && p.modifierAt(p.pos) != 0; p.advance() {
		head.Modifiers |= p.modifierAt(p.pos)
	}
	if p.conditional > 0 {
		head.Modifiers |= Conditional
	}
	return head
}

func (p *reader) attributes() (all []*Attribute) {
	for p.is("[") {
		start, first := p.offset(), len(all)
		if p.advance(); p.ahead(1).text == ":" {
			p.moveTo(p.pos + 2)
		}
		for !p.is("]") {
			typ := p.typ()
			if typ == nil {
				return all
			}
			attribute := &Attribute{Name: strings.TrimSuffix(typ.Name, "Attribute")}
			if p.is("(") {
				attribute.Args = p.list(")", p.argument)
			}
			attribute.Span = p.from(typ.Start)
			if all = append(all, attribute); !p.accept(",") {
				break
			}
		}
		if p.expect("]"); len(all) == first+1 {
			all[first].Span = p.from(start)
		}
	}
	return all
}

func (p *reader) typeDecl(head Head) *TypeDecl {
	decl := &TypeDecl{Head: head}
	record := p.accept("record")
	switch {
	case p.accept("struct"):
		decl.Kind = Struct
	case p.accept("interface"):
		decl.Kind = Interface
	case p.accept("enum"):
		decl.Kind = Enum
	default:
		p.accept("class")
	}
	decl.Name, decl.NameSpan = p.name()
	if decl.TypeParams = p.typeParams(); p.is("(") {
		p.primaryConstructor(decl, record)
	}
	for more := p.accept(":"); more; more = p.accept(",") {
		if base := p.typ(); base != nil {
			decl.Bases = append(decl.Bases, base)
		}
		if p.is("(") {
			p.skipBrackets()
		}
	}
	if p.skipConstraints(); !p.accept(";") {
		p.body(decl)
	}
	decl.Span = p.from(head.Start)
	return decl
}

// primaryConstructor declares each parameter as a member, which is how the body sees it.
func (p *reader) primaryConstructor(decl *TypeDecl, record bool) {
	for _, param := range p.params() {
		if param.Kind = Field; record {
			param.Kind = Property
		}
		param.Value = &Node{Span: param.NameSpan, Kind: Other}
		decl.Members = append(decl.Members, param)
	}
}

func (p *reader) body(decl *TypeDecl) {
	if p.expect("{"); !p.nest() {
		return
	}
	for p.skipDirectives(); p.tok.kind != tEnd && !p.is("}"); p.skipDirectives() {
		start := p.pos
		if decl.Kind == Enum {
			p.enumValue(decl)
		} else if !p.accept(";") {
			p.member(decl)
		}
		if p.failed {
			p.recoverFrom(start)
		}
	}
	p.depth--
	p.closeBrace()
}

func (p *reader) enumValue(decl *TypeDecl) {
	value := p.members.New(Member{Head: p.head()})
	if value.Name, value.NameSpan = p.name(); p.accept("=") {
		value.Value = p.expr()
	}
	if value.Span = p.from(value.Start); !p.is("}") {
		p.expect(",")
	}
	decl.Members = append(decl.Members, value)
}
