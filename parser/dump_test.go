package parser

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

// dump prints a node as an s-expression of its fields, leaving out spans and zero values.
func dump(node any) string {
	switch n := node.(type) {
	case *Ident:
		return n.Name
	case *Int:
		return fmt.Sprint(n.Value)
	case *Float:
		return fmt.Sprintf("%gf", n.Value)
	case *Bool:
		return fmt.Sprint(n.Value)
	case *String:
		return fmt.Sprintf("%s%q", []string{"", "&", "^"}[n.Kind], n.Value)
	case *Keyword:
		return n.Word
	case *ExprStmt:
		return dump(n.X)
	case *Lambda:
		return dump(n.Func)
	case *Block:
		return "{" + dumpItems(reflect.ValueOf(n.Stmts)) + "}"
	case *Binary:
		return "(" + n.Op + " " + dump(n.X) + " " + dump(n.Y) + ")"
	case *Unary:
		return "(" + n.Op + " " + dump(n.X) + ")"
	case *Type:
		return "<" + strings.TrimSpace(dumpItems(reflect.ValueOf(n.Names))+" "+dumpItems(reflect.ValueOf(n.Args))) + ">"
	case string:
		return n
	}
	value := reflect.Indirect(reflect.ValueOf(node))
	if value.Kind() == reflect.Slice {
		return "[" + dumpItems(value) + "]"
	}
	parts := []string{value.Type().Name()}
	for field, v := range value.Fields() {
		switch {
		case field.Anonymous || v.IsZero():
		case v.Kind() == reflect.Bool:
			parts = append(parts, field.Name)
		case strings.HasSuffix(field.Name, "etterName"):
			parts = append(parts, field.Name+"="+dump(v.Interface()))
		default:
			parts = append(parts, dump(v.Interface()))
		}
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func dumpItems(list reflect.Value) string {
	var parts []string
	for i := range list.Len() {
		parts = append(parts, dump(list.Index(i).Interface()))
	}
	return strings.Join(parts, " ")
}

func dumpMembers(file *File) string { return dumpItems(reflect.ValueOf(file.Class.Members)) }

func parseValid(t *testing.T, source string) *File {
	t.Helper()
	file := parseAny(t, source)
	if len(file.Errors) > 0 {
		t.Fatalf("%q: unexpected errors %v", source, file.Errors)
	}
	return file
}

// parseAny parses source and checks what holds for every tree, broken or not.
func parseAny(t *testing.T, source string) *File {
	t.Helper()
	file := Parse(source)
	checkNode(t, source, file.Class, Span{0, len(source)})
	previous := 0
	for _, e := range file.Errors {
		if e.Start < previous || e.End < e.Start || e.End > len(source) {
			t.Fatalf("%q: misplaced error in %v", source, file.Errors)
		}
		previous = e.Start
	}
	return file
}

func checkNode(t *testing.T, source string, node Node, parent Span) {
	span := node.Range()
	if _, precedesParent := node.(*Annotation); precedesParent {
		parent = Span{0, len(source)}
	}
	if span.Start > span.End || !parent.Contains(span) {
		t.Fatalf("%q: %T at %v is outside %v", source, node, span, parent)
	}
	for field, v := range reflect.ValueOf(node).Elem().Fields() {
		if k := v.Kind(); (k == reflect.Pointer || k == reflect.Interface) && v.IsNil() && !isOptional(node, field.Name) {
			t.Fatalf("%q: %T has no %s", source, node, field.Name)
		}
	}
	Walk(node, func(child Node) bool {
		if child != node {
			checkNode(t, source, child, span)
		}
		return child == node
	})
}

func isOptional(node Node, field string) bool {
	const optional = " Class.Name Class.Extends Extends.Path Enum.Name EnumValue.Value" +
		" Var.Type Var.Value Var.Getter Var.Setter Var.GetterName Var.SetterName" +
		" Func.NetKeyword Func.Name Func.Result Param.Type Param.Default If.Else For.Type Case.Guard Return.Value "
	return strings.Contains(optional, " "+reflect.TypeOf(node).Elem().Name()+"."+field+" ")
}

func assertEqual(t *testing.T, source, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%q\n got %s\nwant %s", source, got, want)
	}
}
