package parser

// legacyKeyword reads the next token as a Godot 3 keyword.
func (p *parser) legacyKeyword() *Ident {
	word := p.ident()
	p.legacy = append(p.legacy, Legacy{word.Span, word.Name})
	return word
}

func (p *parser) atLegacyModifier() bool {
	return p.kind == tName && (p.text() == "onready" || p.text() == "export" || isNetKeyword(p.text()))
}

// legacyModifiers reads the Godot 3 words before a declaration, and returns the networking one.
func (p *parser) legacyModifiers() (netKeyword *Ident) {
	for p.atLegacyModifier() {
		word := p.legacyKeyword()
		if isNetKeyword(word.Name) {
			netKeyword = word
		}
		if word.Name == "export" && p.kind == tLParen {
			p.exprList(tRParen)
		}
		// Godot 3 allows a line break after export.
		if word.Name == "export" && p.reach(tVar) {
			break
		}
		if p.kind != tFunc && p.kind != tVar && p.kind != tStatic && !p.atLegacyModifier() {
			p.legacy = p.legacy[:len(p.legacy)-1]
			p.stop(word.Span, "expected a declaration, found "+quote(word.Name))
		}
	}
	return netKeyword
}

// setget reads "setget setter, getter", in which either name may be left out.
func (p *parser) setget(v *Var) {
	p.legacyKeyword()
	if p.kind != tComma {
		v.SetterName = p.name("a function name")
	}
	if p.accept(tComma) && p.kind.isName() {
		v.GetterName = p.ident()
	}
}
