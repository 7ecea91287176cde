package parser

import (
	"fmt"
	"strings"
	"testing"
)

func TestExpressions(t *testing.T) {
	for _, c := range [][2]string{
		{`a + b * c - d`, `(- (+ a (* b c)) d)`},
		{`a || b && !c == d`, `(or a (and b (not (== c d))))`},
		{`a | b ^ c & d << 1`, `(| a (^ b (& c (<< d 1))))`},
		{`-a ** b ** c`, `(- (** (** a b) c))`},
		{`-2 ** 2`, `(** (- 2) 2)`},
		{`not a not in b`, `(not (not in a b))`},
		{`a if b else c if d else null`, `(Ternary a b (Ternary c d (Null)))`},
		{`a + b as Array[A.B]`, `(Cast (+ a b) <Array <A B>>)`},
		{`await a.b() is not C`, `(TypeTest (Await (Call (Selector a b))) <C> Negated)`},
		{`match.class[when](größe, true,)`, `(Call (Index (Selector match class) when) [größe true])`},
		{`[0xFf, 0b11, 1_000, 017, .5, 1., 2e-1]`, `(Array [255 3 1000 17 0.5f 1f 0.2f])`},
		{`[&"a", ^'b', r"\d\"", """c"d""", ""]`, `(Array [&"a" ^"b" "\\d\\\"" "c\"d" ""])`},
		{`"\t\u00e9\ud83d\ude00\U01F600"`, `"\té😀😀"`},
		{"'a\\\nb\nfunc c'", `"ab\nfunc c"`},
		{`[$A/%B/if, $"A b", %C, $/root] % d`, `(% (Array [(GetNode A/%B/if) (GetNode A b) (GetNode %C) (GetNode /root)]) d)`},
		{"{\na = 1,\n'b' = {c: 2},\n}", `(Dict [(Entry &"a" 1) (Entry &"b" (Dict [(Entry c 2)]))])`},
		{"a \\\n# note\n\t.b", `(Selector a b)`},
		{`f(func(a): return a, func g(): return)`, `(Call f [(Func [(Param a)] {(Return a)}) (Func g {(Return)})])`},
		{"f(func():\n\tif a:\n\t\tb\n\t\t)", `(Call f [(Func {(If a {b})})])`},
		{"f(\n\tfunc():\n\t\tg(func():\n\t\t\ta)\n\t\tb,\n\tc\n).d", `(Selector (Call f [(Func {(Call g [(Func {a})]) b}) c]) d)`},
		{"[\nfunc named(): a; b\n]", `(Array [(Func named {a b})])`},
	} {
		assertEqual(t, c[0], dump(parseValid(t, "var x = "+c[0]).Class.Members[0].(*Var).Value), c[1])
	}
}

func TestStatements(t *testing.T) {
	for _, c := range [][2]string{
		{"a.b **= 1; break;", `{(Assign (Selector a b) **= 1) break}`},
		{"if a: b\nelif c:\n\td\nelse: e\nf", `{(If a {b} {(If c {d} {e})}) f}`},
		{"if a:\n\tif b: c\nelse: d", `{(If a {(If b {c})} {d})}`},
		{"for i: int in a:\n\twhile b: continue", `{(For i <int> a {(While b {continue})})}`},
		{"@a(1)\nvar b := 1\n@c\nd\nconst E = 2", `{(Var [(Annotation a [1])] b Inferred 1) d (Var E Const 2)}`},
		{"var a = func():\n\tb\n(c)", `{(Var a (Func {b})) c}`},
		{"remote = sync.tool(export)", `{(Assign remote = (Call (Selector sync tool) [export]))}`},
		{
			"match a:\n\t1, B.C: pass\n\t[var b, ..] when b: pass\n\t{'k': _, 'j', ..}:\n\t\tpass",
			`{(Match a [(Case [1 (Selector B C)] {pass}) (Case [(Array [(Binding b) (Rest)])] b {pass}) ` +
				`(Case [(Dict [(Entry "k" _) (Entry "j") (Entry (Rest))])] {pass})])}`,
		},
	} {
		file := parseValid(t, "func f():\n\t"+strings.ReplaceAll(c[0], "\n", "\n\t"))
		assertEqual(t, c[0], dump(file.Class.Members[0].(*Func).Body), c[1])
	}
}

func TestDeclarations(t *testing.T) {
	for _, c := range [][2]string{
		{"", `(Class)`},
		{"@tool\n@abstract class_name A extends 'b'.C", `(Class [(Annotation tool) (Annotation abstract)] A (Extends "b" [C]))`},
		{"@abstract class A extends B:\n\t@abstract func f()\n\tpass", `(Class [(Class [(Annotation abstract)] A (Extends [B]) [(Func [(Annotation abstract)] f {})])])`},
		{"'''note'''\n@export_group('a')\n@export\nstatic var a", `(Class [(Var [(Annotation export)] a Static)])`},
		{"signal a(b: int); enum C\n{D, E = 2,}", `(Class [(Signal a [(Param b <int>)]) (Enum C [(EnumValue D) (EnumValue E 2)])])`},
		{"@rpc(any_peer) func f(a := 1, ...b) -> void: pass", `(Class [(Func [(Annotation rpc [any_peer])] f [(Param a Inferred 1) (Param b Variadic)] <void> {pass})])`},
		{"func f(a:, b :): pass", `(Class [(Func f [(Param a) (Param b)] {pass})])`},
		{"var a: int = 1:\n\tset(v): a = v\n\tget():\n\t\treturn a", `(Class [(Var a <int> 1 (Func get {(Return a)}) (Func set [(Param v)] {(Assign a = v)}))])`},
		{"var a:\n\tget = b,\n\tset = c\nvar d: set = e, get = f", `(Class [(Var a GetterName=b SetterName=c) (Var d GetterName=f SetterName=e)])`},
	} {
		file := parseValid(t, c[0])
		assertEqual(t, c[0], dump(file.Class), c[1])
		assertEqual(t, c[0], fmt.Sprint(file.Legacy), "[]")
	}
}

func TestLegacy(t *testing.T) {
	const source = "tool\nexport(int, 0, 9) var a setget b, c\npuppet onready var d setget , e\nremotesync func master(): pass"
	file := parseValid(t, source)
	assertEqual(t, source, dumpMembers(file), `(Var a GetterName=c SetterName=b) (Var d GetterName=e) (Func remotesync master {pass})`)
	var words []string
	for _, legacy := range file.Legacy {
		assertEqual(t, source, source[legacy.Start:legacy.End], legacy.Keyword)
		words = append(words, legacy.Keyword)
	}
	assertEqual(t, source, strings.Join(words, " "), "tool export setget puppet onready setget remotesync")
}

func TestLayoutChangesNothing(t *testing.T) {
	want := dump(parseValid(t, sample).Class)
	for _, source := range []string{
		byteOrderMark + sample,
		strings.ReplaceAll(sample, "\n", "\r\n"),
		strings.ReplaceAll(sample, "\t", "  "),
		strings.TrimSpace(sample),
	} {
		assertEqual(t, source, dump(parseValid(t, source).Class), want)
	}
}

func TestWalkOrderAndSpans(t *testing.T) {
	const function = "static func f(a: T = 1):\r\n\t(b + c).d(e)"
	const source = byteOrderMark + "@rpc('x') # one\r\n" + function + "; # two\r\nvar skipped = 2"
	file := parseValid(t, source)
	var got []string
	Walk(file.Class.Members[0], func(node Node) bool {
		got = append(got, source[node.Range().Start:node.Range().End])
		_, isAnnotation := node.(*Annotation)
		return !isAnnotation
	})
	for _, comment := range file.Comments {
		got = append(got, source[comment.Start:comment.End])
	}
	assertEqual(t, source, strings.Join(got, "|"),
		function+"|@rpc('x')|a: T = 1|T|1|(b + c).d(e)|(b + c).d(e)|(b + c).d(e)|(b + c).d|b + c|b|c|e|# one|# two")
}
