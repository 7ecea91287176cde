package parser

import "slices"

// classBody is a class whose members are being read.
type classBody struct {
	*Class
	isScript bool
	// Where this class's items start on the parser's stacks.
	firstMember, firstAnnotation int
}

// modifiers is what precedes the keyword of a declaration.
type modifiers struct {
	start       int
	annotations []*Annotation
	netKeyword  *Ident
	static      bool
}

func (p *parser) script() *Class {
	c := classBody{Class: &Class{Span: Span{0, len(p.src)}}, isScript: true}
	p.lines(0, func() { p.classItem(c) })
	c.Members = p.members.Take(0)
	if unused := p.annotations.Take(0); len(c.Members) == 0 {
		c.Annotations = append(c.Annotations, unused...)
	} else if len(unused) > 0 {
		p.report(unused[0].Span, "expected a declaration after the annotation, found the end of the file")
	}
	return c.Class
}

// classItem reads one member, or anything else that a class body allows.
func (p *parser) classItem(c classBody) {
	p.memberIndent = p.indent
	for p.kind == tAnnotation {
		a := p.annotation()
		if c.isScript && (a.Name == "tool" || a.Name == "icon" || a.Name == "static_unload") {
			c.Annotations = append(c.Annotations, p.annotations.Take(c.firstAnnotation)...)
			c.Annotations = append(c.Annotations, a)
		} else if !isStandalone(a.Name) {
			p.annotations.Push(a)
		}
	}
	switch {
	case p.kind == tNewline, p.kind == tSemicolon:
	case p.kind == tString:
		p.stringLiteral()
	case p.kind == tPass:
		p.advance()
	case p.kind == tExtends, p.kind == tClassName && c.isScript:
		c.Annotations = append(c.Annotations, p.annotations.Take(c.firstAnnotation)...)
		p.classHeader(c.Class)
	case p.atWord("tool"):
		p.legacyKeyword()
	default:
		p.member(p.modifiers(p.annotations.Take(c.firstAnnotation)))
	}
}

// isStandalone reports whether an annotation belongs to no declaration. The tree leaves those out.
func isStandalone(name string) bool {
	switch name {
	case "export_category", "export_group", "export_subgroup", "warning_ignore_start", "warning_ignore_restore":
		return true
	}
	return false
}

func (p *parser) annotation() *Annotation {
	a := &Annotation{Span: p.tok.Span, Name: p.text()[1:]}
	p.advance()
	if p.kind == tLParen {
		a.Args = p.exprList(tRParen)
	}
	a.End = p.prevEnd
	return a
}

// classHeader reads class_name, extends, or both.
func (p *parser) classHeader(c *Class) {
	if p.kind == tClassName {
		if c.Name != nil {
			p.stop(p.tok.Span, `expected one "class_name" in a script, found a second`)
			return
		}
		p.advance()
		c.Name = p.name("a class name")
	}
	if p.kind == tExtends {
		if c.Extends != nil {
			p.stop(p.tok.Span, `expected one "extends" in a class, found a second`)
			return
		}
		c.Extends = p.extends()
	}
}

func (p *parser) extends() *Extends {
	e := &Extends{Span: p.tok.Span}
	p.advance()
	if p.kind == tString {
		e.Path = p.stringLiteral()
	}
	if e.Path == nil || p.accept(tDot) {
		e.Names = p.dottedNames("a class to extend")
	}
	if e.Path == nil && e.Names == nil {
		return nil
	}
	e.End = p.prevEnd
	return e
}

func (p *parser) modifiers(annotations []*Annotation) modifiers {
	m := modifiers{annotations: annotations}
	m.netKeyword = p.legacyModifiers()
	m.start = p.tok.Start
	m.static = p.accept(tStatic)
	if m.static && p.kind != tFunc && p.kind != tVar {
		p.expected(`"func" or "var"`)
	}
	return m
}

func (p *parser) member(m modifiers) {
	switch p.kind {
	case tVar, tConst:
		if v := p.variable(m, true); v != nil {
			p.members.Push(v)
		}
	case tFunc:
		p.method(m)
	case tSignal:
		p.signal(m)
	case tEnum:
		p.enum(m)
	case tClass:
		p.innerClass(m)
	default:
		p.expected("a declaration")
	}
}

func (p *parser) innerClass(m modifiers) {
	p.advance()
	class := &Class{Annotations: m.annotations, Name: p.name("a class name")}
	if class.Name == nil {
		return
	}
	if p.kind == tExtends {
		class.Extends = p.extends()
	}
	c := classBody{Class: class, firstMember: p.members.Mark(), firstAnnotation: p.annotations.Mark()}
	p.body(func() { p.classItem(c) })
	class.Members = p.members.Take(c.firstMember)
	class.Span = p.from(m.start)
	p.members.Push(class)
}

func (p *parser) signal(m modifiers) {
	p.advance()
	s := &Signal{Annotations: m.annotations, Name: p.name("a signal name")}
	if s.Name == nil {
		return
	}
	if p.kind == tLParen {
		s.Params = p.paramList()
	}
	s.Span = p.from(m.start)
	p.members.Push(s)
}

func (p *parser) enum(m modifiers) {
	p.advance()
	e := &Enum{Annotations: m.annotations}
	if p.kind.isName() {
		e.Name = p.ident()
	}
	if !p.reach(tLBrace) {
		p.expected(`"{"`)
		return
	}
	p.list(tRBrace, func() {
		name := p.name("a constant name")
		if name == nil {
			return
		}
		value := &EnumValue{Name: name}
		if p.accept(tAssign) {
			value.Value = p.expr()
		}
		value.Span = p.from(name.Start)
		e.Values = append(e.Values, value)
	})
	e.Span = p.from(m.start)
	p.members.Push(e)
}

func (p *parser) method(m modifiers) {
	errorsBefore := len(p.errors)
	p.advance()
	name := p.name("a function name")
	if name == nil {
		return
	}
	f := p.funcs.New(Func{Annotations: m.annotations, NetKeyword: m.netKeyword, Name: name, Static: m.static})
	p.signature(f)
	isAbstract := func(a *Annotation) bool { return a.Name == "abstract" }
	if p.kind != tColon && slices.ContainsFunc(m.annotations, isAbstract) {
		f.Body = &Block{Span: p.here()}
	} else {
		f.Body = p.block()
	}
	f.Span, f.Broken = p.from(m.start), len(p.errors) > errorsBefore
	p.members.Push(f)
}

func (p *parser) signature(f *Func) {
	if !p.reach(tLParen) {
		p.expected(`"("`)
		return
	}
	f.Params = p.paramList()
	if p.accept(tArrow) {
		f.Result = p.typeName()
	}
}

func (p *parser) paramList() []*Param {
	mark := p.params.Mark()
	p.list(tRParen, func() {
		start := p.tok.Start
		variadic := p.accept(tEllipsis)
		name := p.name("a parameter name")
		if name == nil {
			return
		}
		param := p.parameters.New(Param{Name: name, Variadic: variadic})
		// Godot lets a parameter's colon stand with no type after it.
		if p.accept(tColon) && p.kind != tComma && p.kind != tRParen {
			param.Type, param.Inferred = p.declaredType()
		}
		if p.accept(tAssign) {
			param.Default = p.expr()
		}
		param.Span = p.from(start)
		p.params.Push(param)
	})
	return p.params.Take(mark)
}

// declaredType reads what follows the colon after a declared name.
func (p *parser) declaredType() (t *Type, inferred bool) {
	if p.kind == tAssign {
		return nil, true
	}
	return p.typeName(), false
}

// typeName reads a type, or returns nil after an error.
func (p *parser) typeName() *Type {
	names := p.dottedNames("a type")
	if names == nil {
		return nil
	}
	t := p.types.New(Type{Names: names})
	if p.kind == tLBracket && p.nest() {
		outer := p.open()
		for more := true; more; more = p.accept(tComma) {
			if arg := p.typeName(); arg != nil {
				t.Args = append(t.Args, arg)
			}
		}
		p.close(outer, tRBracket, `"]"`)
		p.depth--
	}
	t.Span = p.from(names[0].Start)
	return t
}

func (p *parser) dottedNames(what string) []*Ident {
	mark := p.names.Mark()
	for more := true; more; more = p.accept(tDot) {
		if name := p.name(what); name != nil {
			p.names.Push(name)
		}
	}
	return p.names.Take(mark)
}
