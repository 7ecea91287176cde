package csharp

import (
	"slices"
	"strings"

	"gdnetlint/internal/cssyntax"
	"gdnetlint/parser"
)

func (t *translator) translate(c *class) *Class {
	main := c.parts[0]
	syntax := &parser.Class{Span: main.Span, Name: t.ident(main.NameSpan, c.name)}
	t.out = &Class{Res: c.res, Syntax: &parser.File{Class: syntax}, Flaws: map[parser.Node]Flaw{}}
	for _, p := range c.parts {
		t.scope = t.scopeOf(c, p)
		t.enter(p.file)
		syntax.End = max(syntax.End, t.shifted(p.Span).End)
		t.out.Global = t.out.Global || p.Attribute("GlobalClass") != nil
		syntax.Annotations = append(syntax.Annotations, t.annotations(&p.Head)...)
		if p.extends {
			base, written := t.declaredType(p.Bases[0])
			span := t.shifted(p.Bases[0].Span)
			if syntax.Extends = (&parser.Extends{Span: span}); written == nil || base.class == c {
				syntax.Extends.Names = []*parser.Ident{t.ident(span, "?"+p.Bases[0].Name)}
			} else {
				syntax.Extends.Names = written.Names
			}
		}
		for _, decl := range p.Members {
			if !t.repeatsForOtherBuild(decl) {
				t.member(decl)
			}
		}
	}
	return t.out
}

// enter makes a file the one whose spans are translated, and adds it to the class if it is new.
func (t *translator) enter(file *File) {
	parts := t.out.Parts
	if known := slices.IndexFunc(parts, func(p Part) bool { return p.File == file }); known >= 0 {
		t.shift = parts[known].Start
		return
	}
	syntax := t.out.Syntax
	if len(parts) == 0 {
		syntax.Comments, syntax.Errors = slices.Clip(file.Syntax.Comments), slices.Clip(file.Syntax.Errors)
	} else {
		last := parts[len(parts)-1]
		t.shift = last.Start + len(last.Source) + len(PartSeparator)
		for _, comment := range file.Syntax.Comments {
			syntax.Comments = append(syntax.Comments, t.shifted(comment))
		}
		for _, fault := range file.Syntax.Errors {
			syntax.Errors = append(syntax.Errors, parser.Error{Span: t.shifted(fault.Span), Message: fault.Message})
		}
	}
	t.out.Parts = append(t.out.Parts, Part{file, t.shift})
}

// PartSeparator stands between the texts of a class's parts.
const PartSeparator = "\n"

// repeatsForOtherBuild reports whether a member is what `#else` has in place of an earlier one.
func (t *translator) repeatsForOtherBuild(decl *cssyntax.Member) bool {
	if !decl.Modifiers.Has(cssyntax.Conditional) || decl.Kind == cssyntax.Method {
		return false
	}
	namesakes := t.scope.class.members[decl.Name]
	return len(namesakes) > 1 && namesakes[0].Member != decl
}

func (t *translator) add(member parser.Member) {
	class := t.out.Syntax.Class
	class.Members = append(class.Members, member)
}

func (t *translator) member(decl *cssyntax.Member) {
	name := t.ident(t.shifted(decl.NameSpan), t.scope.class.modelName(decl))
	switch {
	case isSignal(decl):
		t.function = function{}
		t.add(&parser.Signal{Span: t.shifted(decl.Span), Name: name, Params: t.params(decl, typ{})})
	case decl.Kind == cssyntax.Field || decl.Kind == cssyntax.Property:
		t.variable(decl, name)
	case decl.Kind == cssyntax.Delegate, decl.Body == nil && decl.Modifiers.Has(cssyntax.Partial):
	default:
		t.function = function{}
		fn := t.body(decl, typ{})
		fn.Name, fn.Static, fn.Annotations = name, decl.Modifiers.Has(cssyntax.Static), t.methodAnnotations(decl)
		t.add(fn)
		t.noteFlaw(fn, t.methodFlaw(decl))
	}
}

// methodAnnotations includes those on the declaration of a partial method, if that is in the same part of the class.
func (t *translator) methodAnnotations(decl *cssyntax.Member) []*parser.Annotation {
	all := t.annotations(&decl.Head)
	if !decl.Modifiers.Has(cssyntax.Partial) {
		return all
	}
	for _, other := range t.scope.part.Members {
		if other.Name == decl.Name && other.Body == nil && len(other.Params) == len(decl.Params) {
			all = append(all, t.annotations(&other.Head)...)
		}
	}
	return all
}

func (t *translator) variable(decl *cssyntax.Member, name *parser.Ident) {
	of, written := t.declaredType(decl.Type)
	v := &parser.Var{Span: t.shifted(decl.Span), Name: name, Type: written, Annotations: t.annotations(&decl.Head)}
	v.Const, v.Static = decl.Modifiers.Has(cssyntax.Const), decl.Modifiers.Has(cssyntax.Static)
	t.function = function{backed: decl.Name}
	// Another value may come from an override, from another build, or from a library that an attribute tells to fill the member.
	open := decl.Modifiers.Has(cssyntax.Overridable|cssyntax.Conditional) ||
		slices.ContainsFunc(v.Annotations, func(annotation *parser.Annotation) bool { return !strings.HasPrefix(annotation.Name, "export") })
	if decl.Value != nil {
		v.Value = t.initializer(decl.Value, of)
	}
	if open && v.Value != nil {
		v.Value = either(v.Value.Range(), v.Value, t.opaque(endOf(v.Value.Range())))
	} else if open {
		v.Value = t.opaque(endOf(name.Span))
	}
	for _, accessor := range decl.Accessors {
		if accessor.Body != nil {
			t.accessor(v, decl, accessor, of)
		}
	}
	t.add(v)
	t.noteFlaw(v, t.variableFlaw(decl, of))
}

// initializer translates a member's value. It has no statements before it, so what they would evaluate becomes an operand.
func (t *translator) initializer(node *cssyntax.Node, of typ) parser.Expr {
	mark := t.stmts.Mark()
	expr := t.typed(node, of).expr
	var operands []parser.Expr
	for _, stmt := range t.stmts.Take(mark) {
		switch stmt := stmt.(type) {
		case *parser.Var:
			operands = append(operands, stmt.Value)
		case *parser.Assign:
			operands = append(operands, stmt.Value)
		}
	}
	if operands == nil {
		return expr
	}
	return t.opaque(t.at(node), append(operands, expr)...)
}

func (t *translator) accessor(v *parser.Var, property, accessor *cssyntax.Member, of typ) {
	t.function = function{backed: property.Name}
	method := *accessor
	if method.Params = property.Params; accessor.Name == "get" {
		method.Type = property.Type
	} else {
		method.Params = append([]*cssyntax.Member{{Head: cssyntax.Head{Span: endOf(accessor.NameSpan), Name: "value", NameSpan: endOf(accessor.NameSpan)}}}, method.Params...)
	}
	fn := t.body(&method, of)
	if fn.Name = t.ident(t.shifted(accessor.NameSpan), "set"); accessor.Name != "get" {
		v.Setter = fn
		return
	}
	if v.Getter, fn.Name.Name = fn, "get"; property.Modifiers.Has(cssyntax.Overridable) {
		// It is never reached, but counts among the results, as an override's would.
		fn.Body.Stmts = append(fn.Body.Stmts, &parser.Return{Span: endOf(fn.Span), Value: t.opaque(endOf(fn.Span))})
	}
}

func (t *translator) annotations(head *cssyntax.Head) (all []*parser.Annotation) {
	for _, attribute := range head.Attributes {
		annotation := &parser.Annotation{Span: t.shifted(attribute.Span), Name: attribute.Name}
		switch name := attribute.Name; name {
		case "Rpc", "RPC":
			annotation.Name, annotation.Args = "rpc", t.rpcArguments(attribute)
		case "Export", "Tool":
			annotation.Name = strings.ToLower(name)
		case "ExportGroup", "ExportSubgroup", "ExportCategory", "Obsolete":
			continue
		}
		all = append(all, annotation)
	}
	return all
}

// rpcWords has GDScript's word for each value that [Rpc] can be given.
var rpcWords = map[string]string{
	"AnyPeer": "any_peer", "Authority": "authority", "true": "call_local", "false": "call_remote",
	"Reliable": "reliable", "Unreliable": "unreliable", "UnreliableOrdered": "unreliable_ordered",
}

func (t *translator) rpcArguments(attribute *cssyntax.Attribute) (args []parser.Expr) {
	t.function = function{}
	for _, arg := range attribute.Args {
		given := arg
		switch {
		case arg.Kind == cssyntax.Assign && arg.X.IsName("TransferChannel"):
			args = append(args, t.initializer(arg.Y, builtIn("int")))
			continue
		case arg.Kind == cssyntax.Assign:
			given = arg.Y
		case arg.Kind == cssyntax.Labelled:
			given = arg.X
		}
		if given.Kind == cssyntax.Select {
			given = given.Y
		}
		if word, known := rpcWords[given.Text]; known {
			args = append(args, text(t.at(arg), word).expr)
		} else {
			args = append(args, t.opaque(t.at(arg)))
		}
	}
	return args
}
