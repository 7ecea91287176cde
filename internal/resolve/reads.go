package resolve

import "gdnetlint/parser"

// Reads returns the places that name a local or a parameter after its declaration, lambdas included, in source order.
func (v *Var) Reads() []Expr {
	if owner := v.Func; !v.Member && !owner.readsKnown {
		owner.readsKnown = true
		owner.collectReads(owner)
	}
	return v.reads
}

func (f *Func) collectReads(owner *Func) {
	parser.Walk(f.Syntax.Body, func(node parser.Node) bool {
		switch node := node.(type) {
		case *parser.Lambda:
			if lambda := f.LambdaAt(node); lambda != nil {
				lambda.collectReads(owner)
			}
			return false
		case *parser.Ident:
			if local := f.Local(node); local != nil && local.Func == owner {
				local.reads = append(local.reads, Expr{f, node})
			}
		}
		return true
	})
}

// FirstReads returns the reads, in the variable's own function, that can only see the value which it starts with.
func (v *Var) FirstReads() []Expr {
	var reads []Expr
	for _, read := range v.Reads() {
		if writes, _ := v.Reaching(read.Syntax.Range()); read.Func == v.Func && len(writes) == 0 {
			reads = append(reads, read)
		}
	}
	return reads
}

// DeclaredBy returns the local that a name in a var statement or a for loop declares, or nil.
func (f *Func) DeclaredBy(name *parser.Ident) *Var {
	for _, local := range f.candidates(name.Name) {
		if local.Ident == name {
			return local
		}
	}
	return nil
}
