package parser

import (
	"strings"
	"testing"
)

func TestRecovery(t *testing.T) {
	for _, c := range []struct{ source, message, members string }{
		{"func f():\n\ta(1,\n", `expected "," or ")", found the end of the line`, `(Func f {(Call a [1])} Broken)`},
		{"func f():\n\ta(1\n\tb", `expected "," or ")", found "b"`, `(Func f {(Call a [1]) b} Broken)`},
		{"func f():\n\ta('x)\n\tb('y')", `expected a closing quote, found a string that never ends`, `(Func f {(Call a [(BadExpr)]) (Call b ["y"])} Broken)`},
		{"var a = '''x\ny", `expected a closing quote, found a string that never ends`, `(Var a (BadExpr))`},
		{"func f():\n\tif a = 1:\n\t\tb\n\telse: c", `expected ":", found "="`, `(Func f {(If a {b} {c})} Broken)`},
		{"func f(a b,\n\t\tc):\n\td", `expected "," or ")", found "b"`, `(Func f [(Param a)] {d} Broken)`},
		{"func f()\n\ta", `expected ":", found the end of the line`, `(Func f {a} Broken)`},
		{"func f():", `expected an indented block, found none`, `(Func f {} Broken)`},
		{"func f():\n\t? a\n\tb", `expected a statement, found "?"`, `(Func f {(BadStmt) b} Broken)`},
		{"func f():\n\ta(func():\n\t\tb c)\n\td", `expected the end of the statement, found "c"`, `(Func f {(Call a [(Func {b} Broken)]) d} Broken)`},
		{"func f():\n\ta\n\t\tb\n\t\tc", `expected the same indentation as the rest of the block, found more`, `(Func f {a b c} Broken)`},
		{"func f():\n\ta\n    b", `expected tabs for indentation, found a space`, `(Func f {a b} Broken)`},
		{"class A:\n\tvar a = [\n\tfunc f(): pass", `expected "," or "]", found the end of the line`, `(Class A [(Var a (Array)) (Func f {pass})])`},
		{"func ():\n\ta", `expected a function name, found "("`, ``},
		{"remote = 1", `expected a declaration, found "remote"`, ``},
		{"var a = 1x", `expected an expression, found the malformed number "1x"`, `(Var a (BadExpr))`},
		{`var a = "\q"`, `expected an escape such as \n or \u00e9, found a backslash before "q"`, `(Var a "\\q")`},
	} {
		file := parseAny(t, c.source+"\nfunc next(): '''z'''")
		var messages []string
		for _, e := range file.Errors {
			messages = append(messages, e.Message)
		}
		assertEqual(t, c.source, strings.Join(messages, "; "), c.message)
		assertEqual(t, c.source, dumpMembers(file), strings.TrimSpace(c.members+` (Func next {"z"})`))
	}
}

func TestLimits(t *testing.T) {
	const n = 20 * MaxChain
	for name, statement := range map[string]string{
		"brackets":      strings.Repeat("[", n),
		"signs":         strings.Repeat("-", n) + "a",
		"sum":           "a" + strings.Repeat("+a", n),
		"nested chains": strings.Repeat("(", 100) + "a" + strings.Repeat(strings.Repeat(".a", 1000)+")", 100),
		"types":         "a as " + strings.Repeat("A[", n),
		"blocks":        strings.Repeat("if a: ", n) + "pass",
		"lambdas":       "a = " + strings.Repeat("func(): return ", n),
		"patterns":      "match a:\n\t\t" + strings.Repeat("[", n),
		"elif":          "if a: b" + strings.Repeat("\n\telif a: b", n),
	} {
		file := Parse("func f():\n\t" + statement + "\nfunc next(): pass")
		if len(file.Errors) != 1 || !strings.HasPrefix(file.Errors[0].Message, "expected at most") {
			t.Errorf("%s: got %d errors, starting %v", name, len(file.Errors), file.Errors[:min(2, len(file.Errors))])
		}
		if len(file.Class.Members) != 2 {
			t.Errorf("%s: the next function is lost", name)
		}
	}
}

func TestEveryPrefixAndDeletionParses(t *testing.T) {
	for i := range len(sample) {
		parseAny(t, sample[:i])
		parseAny(t, sample[:i]+sample[i+1:])
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	for part := range strings.SplitSeq(sample, "\n\n") {
		f.Add(part)
	}
	f.Add("tool\nexport(int) var a setget b, c\nremote func f(): .f()")
	f.Fuzz(func(t *testing.T, source string) { parseAny(t, source) })
}
