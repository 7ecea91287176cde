package flow

import (
	"slices"
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// SetterOf returns the function that an assignment to a variable runs, or nil. The variable may be nil.
func SetterOf(v *resolve.Var) *resolve.Func {
	switch {
	case v == nil || !v.Member:
		return nil
	case v.Syntax.SetterName != nil:
		return v.Func.Class.Method(v.Syntax.SetterName.Name)
	}
	return v.Setter
}

// GetterOf returns the function that reading a variable runs, or nil. The variable may be nil.
func GetterOf(v *resolve.Var) *resolve.Func {
	switch {
	case v == nil || !v.Member:
		return nil
	case v.Syntax.GetterName != nil:
		return v.Func.Class.Method(v.Syntax.GetterName.Name)
	}
	return v.Getter
}

// accesses reports whether a function is one of a property's own accessors, in which its name is the bare variable.
func accesses(fn *resolve.Func, property *resolve.Var) bool {
	return fn == SetterOf(property) || fn == GetterOf(property)
}

func writeEdge(write *resolve.Write) *Edge {
	edge := &Edge{From: write.Func, Site: write.Syntax, At: write.At(), Write: write, Sure: true, Same: write.On().Self}
	if call, ok := write.Syntax.(*parser.Call); ok && LastName(call.Fun) == "set_deferred" {
		edge.Kind = Deferred
	}
	return edge
}

func readEdge(read resolve.Expr) *Edge {
	return &Edge{From: read.Func, Site: read.Syntax, At: read.At(), Sure: true, Same: OwnerOfName(read).Self}
}

func (g *CallGraph) setterEdges(property *resolve.Var) []*Edge {
	writes, complete := property.Writes()
	edges := g.engineAccesses(property, complete)
	for _, write := range writes {
		if write.Key == nil && !accesses(write.Func, property) {
			edges = append(edges, writeEdge(write))
		}
	}
	return edges
}

func (g *CallGraph) getterEdges(property *resolve.Var) []*Edge {
	var edges []*Edge
	complete := true
	for _, mention := range g.program.Mentions(property.Name) {
		switch v := mention.Func.Variable(mention.Syntax); {
		case v == nil:
			complete = false
		case v == property && readsProperty(mention, property):
			edges = append(edges, readEdge(mention))
		}
	}
	return append(g.engineAccesses(property, complete), edges...)
}

func readsProperty(mention resolve.Expr, property *resolve.Var) bool {
	assign, _ := mention.Func.Parent(mention.Syntax).(*parser.Assign)
	return !accesses(mention.Func, property) && (assign == nil || assign.Target != mention.Syntax || assign.Op != "=")
}

// engineAccesses returns the ways to a property's accessors other than the code's own reads and writes of it.
func (g *CallGraph) engineAccesses(property *resolve.Var, complete bool) []*Edge {
	at := property.Func.Locate(property.Ident)
	if g.network.Replicates(property.Name) {
		return []*Edge{{Kind: Received, Trigger: api.Replicated, At: at}}
	}
	if !complete || property.Exported() || g.NamedInText(property.Name) {
		return []*Edge{{Kind: Escaped, Trigger: api.Unknown, At: at}}
	}
	return nil
}

// NamedInText reports whether a tween or an animation may reach a property: `tween_property(self, "hp", …)`, `NodePath(".:hp")`.
func (g *CallGraph) NamedInText(property string) bool {
	quoted := func(mention resolve.Expr) bool { _, ok := mention.Syntax.(*parser.String); return ok }
	return slices.ContainsFunc(g.program.Mentions(property), quoted) || slices.ContainsFunc(g.program.Scenes, func(scene *project.Scene) bool {
		return strings.Contains(scene.File.Text, ":"+property+`"`)
	})
}

// accessorIndex spares looking up what each name in a function stands for.
type accessorIndex struct {
	setterNames map[string]bool
	// reads holds each function's mentions of a name that some getter has.
	reads map[*resolve.Func][]resolve.Expr
}

func (f *Flow) indexAccessors() accessorIndex {
	index, getterNames := accessorIndex{map[string]bool{}, map[*resolve.Func][]resolve.Expr{}}, map[string]bool{}
	for _, class := range f.program.Classes {
		for _, v := range class.Vars {
			if SetterOf(v) != nil {
				index.setterNames[v.Name] = true
			}
			if GetterOf(v) != nil && !getterNames[v.Name] {
				getterNames[v.Name] = true
				for _, mention := range f.program.Mentions(v.Name) {
					index.reads[mention.Func] = append(index.reads[mention.Func], mention)
				}
			}
		}
	}
	return index
}

// Written returns the member that a write assigns to, or nil.
func Written(write *resolve.Write) *resolve.Var {
	if write.Local != nil {
		return nil
	}
	return write.On().Class.Var(write.Name)
}

// accessorEdges returns the edges from a function to the setters and getters that it surely runs.
func (f *Flow) accessorEdges(fn *resolve.Func) []*Edge {
	var edges []*Edge
	index := f.accessors.Get(f.indexAccessors)
	for _, write := range fn.Writes {
		if write.Key != nil || !index.setterNames[write.Name] {
			continue
		}
		if property := Written(write); SetterOf(property) != nil && !accesses(fn, property) {
			edges = append(edges, writeEdge(write).to(SetterOf(property)))
		}
	}
	for _, read := range index.reads[fn] {
		if property := fn.Variable(read.Syntax); GetterOf(property) != nil && readsProperty(read, property) {
			edges = append(edges, readEdge(read).to(GetterOf(property)))
		}
	}
	return edges
}

func (e *Edge) to(fn *resolve.Func) *Edge {
	e.To = Vertex{Func: fn}
	return e
}
