package cssyntax

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"testing"

	"gdnetlint/parser"
)

//go:embed testdata/current.cs
var currentSyntax string

func lineOf(source string, offset int) int { return 1 + strings.Count(source[:offset], "\n") }

// asWindowsSavesIt returns a source with a byte order mark and CRLF.
func asWindowsSavesIt(source string) string {
	return "\uFEFF" + strings.ReplaceAll(source, "\n", "\r\n")
}

func TestCurrentSyntax(t *testing.T) {
	plain := strings.ReplaceAll(currentSyntax, "\r\n", "\n")
	for _, source := range []string{plain, asWindowsSavesIt(plain), strings.ReplaceAll(plain, "\n", "\r")} {
		file := Parse(source)
		for _, fault := range file.Errors {
			t.Errorf("line %d: %s", lineOf(source, fault.Start), fault.Message)
		}
		var names []string
		for _, decl := range file.Types {
			names = append(names, fmt.Sprintf("%s.%s:%d", decl.Namespace, decl.Name, len(decl.Members)))
		}
		const want = "Outer.Inner.Layers:3 Outer.Inner.IHit:3 Outer.Inner.Point:2 Outer.Inner.Shot:2 Outer.Inner.Cursor:2 Outer.Inner.Extensions:2 Outer.Inner.Ship:23"
		if got := strings.Join(names, " "); got != want || len(file.Usings) != 4 {
			t.Errorf("got %d usings and %s", len(file.Usings), got)
		}
	}
}

var kindNames = strings.Fields(`bad name number string interpolated select call index unary binary assign choice cast is lambda new collection tuple labelled
	declare pattern pick other block sequence evaluate if if-defined while do for foreach switch case when jump try local`)

func dump(node *Node) string {
	if node.Kind == Name || node.Kind == Number {
		return node.Text + strings.Repeat("<>", len(node.Types))
	}
	parts := []string{kindNames[node.Kind]}
	if node.Text != "" {
		parts[0] = node.Text
	}
	if node.Type != nil {
		parts = append(parts, ":"+node.Type.Name)
	}
	below := slices.Concat([]*Node{node.X, node.Y, node.Z}, node.List)
	if node.Func != nil {
		below = append(below, node.Func.Body)
	}
	for _, inner := range below {
		if inner != nil {
			parts = append(parts, dump(inner))
		}
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func TestAmbiguities(t *testing.T) {
	for source, want := range map[string]string{
		`F(a < b, c > d);`:                            "(evaluate (call F (< a b) (> c d)))",
		`F(a<b, c>(d));`:                              "(evaluate (call F (call a<><> d)))",
		`List<List<int>> a = b >> 1;`:                 "(declare :List (>> b 1) a)",
		`x = (a) - b;`:                                "(evaluate (= x (- a b)))",
		`x = (int) - b;`:                              "(evaluate (= x (cast :int (- b))))",
		`x = (A)b.c;`:                                 "(evaluate (= x (cast :A (select b c))))",
		`x = a is B ? c : d;`:                         "(evaluate (= x (choice (is a B) c d)))",
		`x = a is B b && c;`:                          "(evaluate (= x (&& (is a (pattern :B b)) c)))",
		`x = a ? [b] : c?[d];`:                        "(evaluate (= x (choice a (collection b) (index c d))))",
		`x = a || b && !c == d + e * f;`:              "(evaluate (= x (|| a (&& b (== (! c) (+ d (* e f)))))))",
		`x = a switch { B.C => d, _ when e => f };`:   "(evaluate (= x (pick a (case d (when (select B C))) (case f (when _ e)))))",
		`await F(); `:                                 "(evaluate (await (call F)))",
		`x = $"a{{\t{b:0.0}" + @"\""";`:               "(evaluate (= x (+ (interpolated (a{\t) b) (\\\"))))",
		"#if DEBUG\nA();\n#else\nB();\n#endif":        "(if-defined DEBUG (sequence (evaluate (call A))) (sequence (evaluate (call B))))",
		"#if false\nA(';\n#else\nB();\n#endif":        "(evaluate (call B))",
		"F(\n#if DEBUG\na\n#else\nb\n#endif\n);":      "(evaluate (call F b))",
		"if (a)\n#if !TOOLS\nB();\n#endif\nelse C();": "(if a (evaluate (call B)) (evaluate (call C)))",
	} {
		file := Parse("class A { void M() {\n" + source + "\n} }")
		if len(file.Errors) > 0 {
			t.Errorf("%s: %s", source, file.Errors[0].Message)
		} else if got := dump(file.Types[0].Members[0].Body); got != "(block "+want+")" {
			t.Errorf("%s:\n got %s\nwant (block %s)", source, got, want)
		}
	}
}

func TestRecovery(t *testing.T) {
	for broken, message := range map[string]string{
		"void B() { x = ; Kept(); }":             `expected an expression, found ";"`,
		"void B() { F(a, ; Kept(); }":            `expected an expression, found ";"`,
		"void B() { x = 1\n Kept(); }":           `expected ";", found "Kept"`,
		"void B() { if (a b) { C(); } Kept(); }": `expected ")", found "b"`,
		"void B() { F(\"open);\n Kept(); }":      "expected an expression, found a string that never ends",
		"void B() { if (a) { Kept(); }":          `expected "}", found "public"`,
		"void B( { }":                            `expected a type, found "{"`,
		"[Rpc] void (int a) { }":                 `expected a name, found "("`,
		"int = 3;":                               `expected a name, found "="`,
		"<<<<<<< HEAD":                           `expected a type, found "<<"`,
	} {
		file := Parse("class A {\n[Rpc] void Before() { }\n" + broken + "\npublic void After() { }\n}")
		if len(file.Errors) == 0 || file.Errors[0].Message != message {
			t.Errorf("%s: got %v, want %s", broken, file.Errors, message)
			continue
		}
		members := file.Types[0].Members
		if first, last := members[0], members[len(members)-1]; first.Name != "Before" || last.Name != "After" || first.Broken || last.Broken {
			t.Errorf("%s: the members around it are lost", broken)
		}
		if strings.Contains(broken, "Kept") && (!members[1].Broken || !strings.Contains(dump(members[1].Body), "Kept")) {
			t.Errorf("%s: got %s", broken, dump(members[1].Body))
		}
	}
}

func TestLimits(t *testing.T) {
	const many = 100_000
	inMethod := func(body string) string { return "class A { void M() { " + body + " } }" }
	for name, source := range map[string]string{
		"parentheses":  inMethod("x = " + strings.Repeat("(", many) + "1" + strings.Repeat(")", many) + ";"),
		"blocks":       inMethod(strings.Repeat("{", many) + strings.Repeat("}", many)),
		"sum":          inMethod("x = 1" + strings.Repeat("+1", many) + ";"),
		"comparisons":  inMethod("x = a" + strings.Repeat("<a", many) + ";"),
		"selections":   inMethod("x = a" + strings.Repeat(".a", many) + ";"),
		"prefixes":     inMethod("x = " + strings.Repeat("!", many) + "a;"),
		"lambdas":      inMethod("x = " + strings.Repeat("a => ", many) + "a;"),
		"initializers": inMethod("x = " + strings.Repeat("{", many) + strings.Repeat("}", many) + ";"),
		"patterns":     inMethod("x = a is " + strings.Repeat("not ", many) + "null;"),
		"holes":        inMethod("x = " + strings.Repeat(`$"{`, many) + "a" + strings.Repeat(`}"`, many) + ";"),
		"branches":     inMethod(strings.Repeat("if (a) B(); else ", many) + "B();"),
		"classes":      strings.Repeat("class A {", many) + strings.Repeat("}", many),
		"namespaces":   strings.Repeat("namespace A {", many) + strings.Repeat("}", many),
	} {
		if errors := Parse(source).Errors; len(errors) == 0 || !strings.HasPrefix(errors[0].Message, "expected at most") {
			t.Errorf("%s: got %.200v", name, errors[:min(1, len(errors))])
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(currentSyntax)
	for line := range strings.Lines(currentSyntax) {
		f.Add("class A { void M() { " + line[:len(line)*2/3])
	}
	f.Fuzz(func(t *testing.T, source string) {
		file := Parse(source)
		spans := file.Comments
		for _, fault := range file.Errors {
			spans = append(spans, fault.Span)
		}
		for _, decl := range file.Types {
			spans = append(spans, decl.Span, decl.NameSpan)
		}
		for _, span := range spans {
			if span.Start > span.End || !(parser.Span{End: len(source)}).Contains(span) {
				t.Fatalf("span %v in %d bytes", span, len(source))
			}
		}
		if !slices.IsSortedFunc(file.Errors, func(a, b parser.Error) int { return a.Start - b.Start }) {
			t.Fatalf("errors out of order: %v", file.Errors)
		}
	})
}
