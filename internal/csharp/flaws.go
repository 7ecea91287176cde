package csharp

import (
	"slices"

	"gdnetlint/internal/cssyntax"
	"gdnetlint/parser"
)

// Flaw is why Godot's source generators leave a member out, or why it is no RPC. The compiler says nothing of it.
type Flaw struct {
	Kind FlawKind
	// At is the part of the declaration that is to blame. For [Hidden] it is the name of the other overload.
	At parser.Span
}

// FlawKind is a kind of [Flaw].
type FlawKind uint8

// The kinds of flaw.
const (
	_ FlawKind = iota
	// Static is for a member of no object. Such a method can be called, but is not among the RPCs.
	Static
	Generic
	// ResultType, ParameterType and ValueType are for a type that is certainly no Variant.
	ResultType
	ParameterType
	ValueType
	// ByReference is for a ref, out or in parameter.
	ByReference
	// Hidden is for a method after an overload with as many parameters, which the engine calls instead.
	Hidden
	// ReadOnly is for a variable that the engine can read, but not write.
	ReadOnly
)

func (t *translator) noteFlaw(member parser.Node, flaw Flaw) {
	if flaw.Kind != 0 {
		t.out.Flaws[member] = flaw
	}
}

func (t *translator) methodFlaw(decl *cssyntax.Member) Flaw {
	if decl.Kind != cssyntax.Method || decl.Broken || t.scope.class.engineBase() == "" {
		return Flaw{}
	}
	if flaw, _ := t.signatureFlaw(decl); flaw.Kind != 0 {
		return flaw
	}
	if decl.Modifiers.Has(cssyntax.Static) {
		return Flaw{Static, t.shifted(decl.NameSpan)}
	}
	// The order of the parts of a class is not known.
	for _, other := range t.scope.class.members[decl.Name] {
		if other.Member == decl || (other.Modifiers | decl.Modifiers).Has(cssyntax.Conditional) {
			break
		}
		if len(other.Params) != len(decl.Params) || other.Body == nil || !slices.Contains(t.scope.part.Members, other.Member) {
			continue
		}
		if flaw, sure := t.signatureFlaw(other.Member); sure && flaw.Kind == 0 {
			return Flaw{Hidden, t.shifted(other.NameSpan)}
		}
	}
	return Flaw{}
}

// signatureFlaw is not sure if it finds none, but a type is unknown.
func (t *translator) signatureFlaw(decl *cssyntax.Member) (flaw Flaw, sure bool) {
	if len(decl.TypeParams) > 0 {
		return Flaw{Generic, t.shifted(decl.NameSpan)}, true
	}
	result := t.scope.resolve(decl.Type).variant
	if sure = result == yes; result == no {
		return Flaw{ResultType, t.shifted(decl.Type.Span)}, true
	}
	for _, param := range decl.Params {
		switch variant := t.scope.resolve(param.Type).variant; {
		case param.Modifiers.Has(cssyntax.ByReference):
			return Flaw{ByReference, t.shifted(param.Span)}, true
		case variant == no:
			return Flaw{ParameterType, t.shifted(param.Type.Span)}, true
		case variant == maybe:
			sure = false
		}
	}
	return Flaw{}, sure
}

func (t *translator) variableFlaw(decl *cssyntax.Member, of typ) Flaw {
	settable := decl.Kind == cssyntax.Field || slices.ContainsFunc(decl.Accessors, func(accessor *cssyntax.Member) bool { return accessor.Name == "set" })
	switch {
	case t.scope.class.engineBase() == "":
	case decl.Modifiers.Has(cssyntax.Static | cssyntax.Const):
		return Flaw{Static, t.shifted(decl.NameSpan)}
	case of.variant == no:
		return Flaw{ValueType, t.shifted(decl.Type.Span)}
	case decl.Modifiers.Has(cssyntax.ReadOnly) || !settable:
		return Flaw{ReadOnly, t.shifted(decl.NameSpan)}
	}
	return Flaw{}
}
