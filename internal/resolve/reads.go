package resolve

import "gdnetlint/parser"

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
	switch owner := v.Func; {
	case owner.readsSorted || v.reads != nil:
	case len(owner.reads) <= fewReads && len(owner.Lambdas) == 0:
		for _, read := range owner.reads {
			if read.local == v {
				v.reads = append(v.reads, Expr{owner, read.name})
			}
		}
	default:
		owner.readsSorted = true
		owner.sortReads(owner)
	}
	return v.reads
}

// sortReads hands the owner's variables their reads.
func (f *Func) sortReads(owner *Func) {
	for _, read := range f.reads {
		if read.local.Func == owner {
			read.local.reads = append(read.local.reads, Expr{f, read.name})
		}
	}
	for _, lambda := range f.Lambdas {
		lambda.sortReads(owner)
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
