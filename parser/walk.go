package parser

// Walk calls visit on node and then, unless visit returns false, on everything
// inside it in source order. An [Ident] is visited only where it is an
// expression: not as a declared name, a [Selector]'s name or part of a type.
// A nil node is not visited.
func Walk(node Node, visit func(Node) bool) {
	if node == nil || !visit(node) {
		return
	}
	// One switch on concrete types is a jump table; a case for an interface would be a search.
	switch n := node.(type) {
	case *Array:
		walkAll(n.Elems, visit)
	case *Dict:
		for _, entry := range n.Entries {
			Walk(entry.Key, visit)
			Walk(entry.Value, visit)
		}
	case *Unary:
		Walk(n.X, visit)
	case *Binary:
		Walk(n.X, visit)
		Walk(n.Y, visit)
	case *Ternary:
		Walk(n.Then, visit)
		Walk(n.Cond, visit)
		Walk(n.Else, visit)
	case *Cast:
		Walk(n.X, visit)
		Walk(n.Type, visit)
	case *TypeTest:
		Walk(n.X, visit)
		Walk(n.Type, visit)
	case *Await:
		Walk(n.X, visit)
	case *Selector:
		Walk(n.X, visit)
	case *Index:
		Walk(n.X, visit)
		Walk(n.Index, visit)
	case *Call:
		Walk(n.Fun, visit)
		walkAll(n.Args, visit)
	case *Lambda:
		Walk(n.Func, visit)
	case *ExprStmt:
		Walk(n.X, visit)
	case *Assign:
		Walk(n.Target, visit)
		Walk(n.Value, visit)
	case *If:
		Walk(n.Cond, visit)
		Walk(n.Then, visit)
		walkOptional(n.Else, visit)
	case *While:
		Walk(n.Cond, visit)
		Walk(n.Body, visit)
	case *For:
		walkOptional(n.Type, visit)
		Walk(n.In, visit)
		Walk(n.Body, visit)
	case *Match:
		Walk(n.Subject, visit)
		walkAll(n.Cases, visit)
	case *Return:
		Walk(n.Value, visit)
	case *Class:
		walkAll(n.Annotations, visit)
		walkOptional(n.Extends, visit)
		walkAll(n.Members, visit)
	case *Var:
		walkAll(n.Annotations, visit)
		walkOptional(n.Type, visit)
		Walk(n.Value, visit)
		first, second := n.Getter, n.Setter
		if first != nil && second != nil && second.Start < first.Start {
			first, second = second, first
		}
		walkOptional(first, visit)
		walkOptional(second, visit)
	case *Func:
		walkAll(n.Annotations, visit)
		walkAll(n.Params, visit)
		walkOptional(n.Result, visit)
		Walk(n.Body, visit)
	case *Signal:
		walkAll(n.Annotations, visit)
		walkAll(n.Params, visit)
	case *Enum:
		walkAll(n.Annotations, visit)
		walkAll(n.Values, visit)
	case *Block:
		walkAll(n.Stmts, visit)
	case *Case:
		walkAll(n.Patterns, visit)
		Walk(n.Guard, visit)
		Walk(n.Body, visit)
	case *Annotation:
		walkAll(n.Args, visit)
	case *Type:
		walkAll(n.Args, visit)
	case *Extends:
		walkOptional(n.Path, visit)
	case *Param:
		walkOptional(n.Type, visit)
		Walk(n.Default, visit)
	case *EnumValue:
		Walk(n.Value, visit)
	}
}

func walkAll[N Node](nodes []N, visit func(Node) bool) {
	for _, node := range nodes {
		Walk(node, visit)
	}
}

// walkOptional keeps a nil pointer from becoming a Node that is not nil.
func walkOptional[N interface {
	Node
	comparable
}](node N, visit func(Node) bool) {
	var none N
	if node != none {
		Walk(node, visit)
	}
}
