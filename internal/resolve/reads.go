package resolve

import (
	"slices"

	"gdnetlint/parser"
)

// read is a name that stands for a local or a parameter.
type read struct {
	name  *parser.Ident
	local *Var
	// parent and start spare a descent from the top of the function, since most climbs start at a read.
	parent parser.Node
	start  int
}

// Reads returns the places that name a local or a parameter after its declaration, those in lambdas last.
func (v *Var) Reads() []Expr {
	const fewReads = 128
	owner := v.Func
	if len(owner.reads) > fewReads || len(owner.Lambdas) > 0 {
		return slices.Clip(owner.readsByLocal.Get(func() map[*Var][]Expr {
			byLocal := map[*Var][]Expr{}
			owner.sortReads(owner, byLocal)
			return byLocal
		})[v])
	}
	var reads []Expr
	for _, read := range owner.reads {
		if read.local == v {
			reads = append(reads, Expr{owner, read.name})
		}
	}
	return reads
}

// sortReads adds the reads of the owner's variables in the function and its lambdas.
func (f *Func) sortReads(owner *Func, byLocal map[*Var][]Expr) {
	for _, read := range f.reads {
		if read.local.Func == owner {
			byLocal[read.local] = append(byLocal[read.local], Expr{f, read.name})
		}
	}
	for _, lambda := range f.Lambdas {
		lambda.sortReads(owner, byLocal)
	}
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
