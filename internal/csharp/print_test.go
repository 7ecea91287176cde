package csharp

import (
	"fmt"
	"strings"

	"gdnetlint/parser"
)

// show writes a tree on one line, much as GDScript would, with braces for blocks and "?" for what is unknown.
func show(node parser.Node) string {
	switch n := node.(type) {
	case nil:
		return ""
	case *parser.Ident:
		return n.Name[strings.LastIndexAny(n.Name, "/:")+1:]
	case *parser.Int:
		return fmt.Sprint(n.Value)
	case *parser.Float:
		return fmt.Sprint(n.Value)
	case *parser.Bool:
		return fmt.Sprint(n.Value)
	case *parser.Null:
		return "null"
	case *parser.String:
		return "'" + n.Value + "'"
	case *parser.Array:
		return "[" + showAll(n.Elems, ", ") + "]"
	case *parser.Dict:
		var entries []string
		for _, entry := range n.Entries {
			entries = append(entries, show(entry.Key)+": "+show(entry.Value))
		}
		return "{" + strings.Join(entries, ", ") + "}"
	case *parser.Unary:
		return n.Op + " " + show(n.X)
	case *parser.Binary:
		return "(" + show(n.X) + " " + n.Op + " " + show(n.Y) + ")"
	case *parser.Ternary:
		return "(" + show(n.Then) + " if " + show(n.Cond) + " else " + show(n.Else) + ")"
	case *parser.Cast:
		return "(" + show(n.X) + " as " + show(n.Type.Names[0]) + ")"
	case *parser.TypeTest:
		return show(n.X) + " is " + show(n.Type.Names[0])
	case *parser.Await:
		return "await " + show(n.X)
	case *parser.Selector:
		return show(n.X) + "." + n.Name.Name
	case *parser.Index:
		return show(n.X) + "[" + show(n.Index) + "]"
	case *parser.Call:
		return show(n.Fun) + "(" + showAll(n.Args, ", ") + ")"
	case *parser.Lambda:
		return "func " + show(n.Func.Body)
	case *parser.Block:
		return "{" + showAll(n.Stmts, "; ") + "}"
	case *parser.ExprStmt:
		return show(n.X)
	case *parser.Var:
		return "var " + n.Name.Name + " = " + show(n.Value)
	case *parser.Assign:
		return show(n.Target) + " " + n.Op + " " + show(n.Value)
	case *parser.Return:
		return strings.TrimSpace("return " + show(n.Value))
	case *parser.Keyword:
		return n.Word
	case *parser.If:
		if n.Else != nil {
			return "if " + show(n.Cond) + " " + show(n.Then) + " else " + show(n.Else)
		}
		return "if " + show(n.Cond) + " " + show(n.Then)
	case *parser.While:
		return "while " + show(n.Cond) + " " + show(n.Body)
	case *parser.For:
		return "for " + n.Name.Name + " in " + show(n.In) + " " + show(n.Body)
	case *parser.Match:
		return "match " + show(n.Subject) + " {" + showAll(n.Cases, "; ") + "}"
	case *parser.Case:
		return strings.TrimSpace(showAll(n.Patterns, ", ")+" "+show(n.Guard)) + " " + show(n.Body)
	}
	return "?"
}

func showAll[N parser.Node](nodes []N, separator string) string {
	var shown []string
	for _, node := range nodes {
		shown = append(shown, show(node))
	}
	return strings.Join(shown, separator)
}
