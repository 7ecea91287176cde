package parser

// variable reads a var or a const, or returns nil if it has no name.
func (p *parser) variable(m modifiers, isMember bool) *Var {
	isConst := p.kind == tConst
	p.advance()
	name := p.name("a name to declare")
	if name == nil {
		return nil
	}
	v := p.vars.New(Var{Annotations: m.annotations, Name: name, Const: isConst, Static: m.static})
	p.variableTail(v, isMember && !isConst)
	v.Span = p.from(m.start)
	return v
}

func (p *parser) variableTail(v *Var, allowAccessors bool) {
	if p.accept(tColon) {
		if allowAccessors && (p.kind == tNewline || p.atWord("get") || p.atWord("set")) {
			p.accessors(v)
			return
		}
		v.Type, v.Inferred = p.declaredType()
	}
	if p.accept(tAssign) {
		v.Value = p.expr()
	} else if v.Const {
		p.expected(`"=" and the constant's value`)
	}
	switch {
	case !allowAccessors:
	case p.accept(tColon):
		p.accessors(v)
	case p.atWord("setget"):
		p.setget(v)
	}
}

func (p *parser) accessors(v *Var) {
	p.suite(func() {
		for p.accessor(v) && p.accept(tComma) && p.kind != tNewline {
			continue
		}
	})
}

// accessor reads a getter or a setter, and reports whether it is the "get = name" form.
func (p *parser) accessor(v *Var) (named bool) {
	inline, method := &v.Getter, &v.GetterName
	isSetter := p.atWord("set")
	if isSetter {
		inline, method = &v.Setter, &v.SetterName
	} else if !p.atWord("get") {
		p.expected(`"get" or "set"`)
		return false
	}
	if *inline != nil || *method != nil {
		p.stop(p.tok.Span, "expected one "+quote(p.text())+" in a property, found a second")
		return false
	}
	errorsBefore, word := len(p.errors), p.ident()
	if p.accept(tAssign) {
		*method = p.name("a function name")
		return true
	}
	f := &Func{Name: word, Static: v.Static}
	if isSetter || p.kind == tLParen {
		p.signature(f)
	}
	f.Body = p.block()
	f.Span, f.Broken = p.from(word.Start), len(p.errors) > errorsBefore
	*inline = f
	return false
}
