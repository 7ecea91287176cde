package netops

import (
	"slices"
	"strings"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

func (s *AddonSynchronizer) setUp(node *project.Node, root step) *Setup {
	setup := &Setup{Synchronizer: s, Node: node, Root: root.node}
	for _, kind := range s.Kind.Lists {
		list := &List{kind, Config{Node: node, Complete: root.node != nil && !s.Hidden()}}
		reader := listReader{s, root, list}
		reader.readScene()
		reader.readUses()
		reader.readAdders()
		if len(s.game.Methods(kind.Hook)) > 0 && FindBelow(root.node, func(below *project.Node) bool { return s.game.ClassAt(below).Method(kind.Hook) != nil }) {
			list.Complete = false
		}
		setup.Lists = append(setup.Lists, list)
	}
	return setup
}

// listReader fills one list of a setup.
type listReader struct {
	*AddonSynchronizer
	root step
	list *List
}

func (r listReader) add(path string, at project.Location, built bool) {
	property := &Replicated{Path: path, At: at, Mode: Always, Built: built, elsewhere: r.root.elsewhere}
	_, property.Name, _ = strings.Cut(path, ":")
	if property.lacksColon() {
		property.Gap = &Gap{Kind: NoColon}
	} else if r.root.node != nil {
		r.paths().resolveFrom(r.root.node, property)
	}
	r.list.Properties = append(r.list.Properties, property)
}

func (r listReader) readScene() {
	if r.list.Node == nil {
		return
	}
	if setting, ok := r.list.Node.Property(r.list.Name); ok {
		for _, item := range setting.Value.Items {
			r.add(item.Text, setting.Scene.Locate(item.Span), false)
		}
	}
}

// readUses follows the code that assigns to the list or appends to it. Any other use of the array may change it too.
func (r listReader) readUses() {
	for _, write := range r.game.Writes(r.list.Name) {
		sure, maybe := r.Named(write.Func, write.Receiver)
		if !maybe || write.Local != nil {
			continue
		}
		for _, property := range r.list.Properties {
			if write.Op != "+=" {
				property.Gap = nil
			}
		}
		known := sure && write.Key == nil && r.addWritten(write.Func, write.Value)
		r.list.Complete = r.list.Complete && known
	}
	for _, mention := range r.game.Mentions(r.list.Name) {
		var receiver parser.Expr
		if selector, ok := mention.Syntax.(*parser.Selector); ok {
			receiver = selector.X
		}
		if sure, maybe := r.Named(mention.Func, receiver); maybe {
			known := sure && r.addAppended(mention)
			r.list.Complete = r.list.Complete && known
		}
	}
}

// addAppended reports whether a mention of the array is understood: it is assigned to, or given known paths.
func (r listReader) addAppended(array resolve.Expr) bool {
	parent := array.Func.Parent(array.Syntax)
	if assign, ok := parent.(*parser.Assign); ok {
		return assign.Target == array.Syntax
	}
	call := flow.CallAt(array.Func, array.Func.Parent(parent))
	return call != nil && call.Receiver == array.Syntax && len(call.Args) == 1 &&
		slices.Contains([]string{"append", "push_back", "append_array", "assign"}, call.Name) && r.addWritten(call.Func, call.Args[0])
}

// addWritten adds a path or an array of them, and reports whether all are known.
func (r listReader) addWritten(fn *resolve.Func, expr parser.Expr) bool {
	switch source := flow.Source(fn, expr); syntax := source.Syntax.(type) {
	case *parser.Cast:
		return r.addWritten(source.Func, syntax.X)
	case *parser.Array:
		known := syntax == expr // An array in a variable may have grown.
		for _, element := range syntax.Elems {
			known = r.addWritten(source.Func, element) && known
		}
		return known
	}
	path, known := fn.Eval(expr).Text()
	if known {
		r.add(path, fn.Locate(expr), true)
	}
	return known
}

func (r listReader) readAdders() {
	for _, call := range r.game.Calls(r.list.Adder) {
		if sure, maybe := r.Named(call.Func, call.Receiver); maybe && len(call.Args) == 2 {
			known := sure && r.addCalled(call)
			r.list.Complete = r.list.Complete && known
		}
	}
}

// addCalled adds the entry of a call that takes a node or its path, and a property. It reports whether both are known.
func (r listReader) addCalled(call *resolve.Call) bool {
	name, known := call.Arg(1).Text()
	if !known || r.root.node == nil {
		return false
	}
	at, on := call.Func.Locate(call.Args[1]), call.Arg(0)
	if path, known := on.Text(); known {
		r.add(path+":"+name, at, true)
		return true
	}
	var nodes []*project.Node
	FindBelow(r.root.node, func(node *project.Node) bool {
		if slices.ContainsFunc(on.Nodes, node.Overlaps) {
			nodes = append(nodes, node)
		}
		return false
	})
	for _, node := range nodes {
		r.add(PathDown(r.root.node, node)+":"+name, at, true)
	}
	return len(nodes) == 1
}

// PathDown returns the path from a node to one below it; "" to itself.
func PathDown(from, to *project.Node) string {
	if to == from {
		return ""
	}
	return strings.TrimPrefix(PathDown(from, to.Parent)+"/"+to.Name, "/")
}
