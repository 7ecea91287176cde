package lint

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"gdnetlint/internal/project"
)

const (
	sendsTooMany = `Rpc(nameof(Ping), 1);`
	ignoreCount  = "gdnetlint: ignore rpc-arg-count"
)

// csharpNet is a class with an RPC, and more members from its line 5.
func csharpNet(members string) string {
	return "using Godot;\npublic partial class Net : Node\n{\n[Rpc] void Ping() { }\n" + members + "\n}\n"
}

func inReady(statements string) string {
	return csharpNet("public override void _Ready() {\n" + statements + "\n}")
}

// checkCSharp returns the findings about counts, suppressions and syntax.
func checkCSharp(t *testing.T, sources files) (result Result, places string) {
	t.Helper()
	all := files{}
	for name, text := range sources {
		all["g/"+name] = text
	}
	options := optionsFor(t, all, "g")
	result = Run(options)
	for _, failure := range result.Failures {
		t.Error(failure)
	}
	var found []string
	kept := result.Findings[:0]
	for _, one := range result.Findings {
		if slices.Contains([]string{"rpc-arg-count", "rpc-unknown-method", "unused-suppression", "syntax-error"}, one.Rule) {
			kept, found = append(kept, one), append(found, fmt.Sprintf("%s:%d", one.Rule, one.At.Line()))
		}
	}
	result.Findings = kept
	return result, strings.Join(found, " ")
}

func TestCSharpSuppressions(t *testing.T) {
	const part = "public partial class Net {\nvoid More() {\n%s\n} }\n"
	for name, test := range map[string]struct{ net, other, want string }{
		"none":                {net: inReady(sendsTooMany), want: "rpc-arg-count:6"},
		"after":               {net: inReady(sendsTooMany + " // " + ignoreCount + " -- see https://example.com")},
		"above":               {net: inReady("// " + ignoreCount + "\n// More words.\n#pragma warning disable\n" + sendsTooMany)},
		"a block before":      {net: inReady("/* " + ignoreCount + " */ " + sendsTooMany)},
		"a block above":       {net: inReady("/*\n * " + ignoreCount + "\n */\n" + sendsTooMany)},
		"a later line":        {net: inReady("Rpc(\nnameof(Ping),\n1); // " + ignoreCount)},
		"a declaration":       {net: inReady("// " + ignoreCount + "\nvar error =\n" + sendsTooMany)},
		"a condition":         {net: inReady("// " + ignoreCount + "\nif (Visible &&\nRpc(nameof(Ping), 1) == Error.Ok)\n{\n}")},
		"above attributes":    {net: csharpNet("// " + ignoreCount + "\n[Rpc]\nvoid Pong() =>\n" + sendsTooMany)},
		"not a method's body": {net: csharpNet("// " + ignoreCount + "\nvoid F()\n{\n" + sendsTooMany + "\n}"), want: "unused-suppression:5 rpc-arg-count:8"},
		"not a branch":        {net: inReady("// " + ignoreCount + "\nif (Visible)\n" + sendsTooMany), want: "unused-suppression:6 rpc-arg-count:8"},
		"not a lambda's body": {net: inReady("// " + ignoreCount + "\nReady += () => {\n" + sendsTooMany + "\n};"), want: "unused-suppression:6 rpc-arg-count:8"},
		"not in a string":     {net: inReady(`GD.Print("// ` + ignoreCount + `"); ` + sendsTooMany), want: "rpc-arg-count:6"},
		"commented out":       {net: inReady("// F(); // " + ignoreCount + "\n" + sendsTooMany), want: "rpc-arg-count:7"},
		"the file":            {net: inReady(sendsTooMany) + "// gdnetlint: ignore-file rpc-arg-count"},
		"in another part":     {net: csharpNet(""), other: fmt.Sprintf(part, sendsTooMany+" // "+ignoreCount)},
		"only its own file":   {net: csharpNet("// gdnetlint: ignore-file rpc-arg-count"), other: fmt.Sprintf(part, sendsTooMany), want: "unused-suppression:5 rpc-arg-count:3"},
		"several classes":     {net: inReady(sendsTooMany+" // "+ignoreCount) + "class A { class B { } }\n// " + ignoreCount, want: "unused-suppression:10"},
		"no class":            {net: csharpNet(""), other: "// gdnetlint: ignroe\nenum Kind { A }\n", want: "unused-suppression:1"},
	} {
		if _, got := checkCSharp(t, files{"Net.cs": test.net, "Other.cs": test.other}); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestCSharpIdentity(t *testing.T) {
	digests := map[string]bool{}
	for _, test := range []struct{ net, other, symbol string }{
		{net: inReady(sendsTooMany), symbol: "_Ready"},
		{net: "class First { }\n" + inReady("Rpc( // Why.\r\n  nameof( Ping ) , /* One. */ 1\r\n);"), symbol: "_Ready"},
		{net: csharpNet("// A comment."), other: "partial class Net { void More() { Rpc(nameof(Ping), /* One. */ 1); } }", symbol: "More"},
		{net: csharpNet("partial class Inner : Net { void Go() { " + sendsTooMany + " } }\nvoid Last() { }"), symbol: "Inner.Go"},
	} {
		result, places := checkCSharp(t, files{"Net.cs": test.net, "Other.cs": test.other})
		if len(result.Findings) != 1 || result.Findings[0].Symbol != test.symbol {
			t.Fatalf("got %s, want one finding in %s: %+v", places, test.symbol, result.Findings)
		}
		digests[result.Findings[0].Digest] = true
	}
	if len(digests) != 1 {
		t.Errorf("the same call has %d digests", len(digests))
	}
}

func TestCSharpAsUsersSaveIt(t *testing.T) {
	clean := inReady("// Café, " + ignoreCount + "\n" + sendsTooMany + " // " + ignoreCount + "\n" + sendsTooMany)
	wide := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean)
		return text
	}
	const same = "rpc-arg-count:8"
	for name, test := range map[string]struct{ text, want string }{
		"clean":        {clean, same},
		"BOM":          {project.BOM + clean, same},
		"CRLF":         {strings.ReplaceAll(clean, "\n", "\r\n"), same},
		"CR":           {strings.ReplaceAll(clean, "\n", "\r"), same},
		"Windows-1252": {strings.ReplaceAll(clean, "é", "\xe9"), same},
		"UTF-16 LE":    {wide(unicode.LittleEndian), same},
		"UTF-16 BE":    {wide(unicode.BigEndian), same},
		"a conflict":   {inReady("<<<<<<< ours\nHide();\n=======\nShow();\n>>>>>>> theirs"), "syntax-error:6"},
		"a typo":       {inReady("Rpc(nameof(Ping), ;\nRpc(\"Pong\");\n}\n[Rpc] void Pong() {"), "syntax-error:6"},
	} {
		if _, got := checkCSharp(t, files{"Net.cs": test.text}); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestGeneratedCSharp(t *testing.T) {
	const broken = "partial class Made { void F( }"
	result, got := checkCSharp(t, files{
		"Net.cs":               inReady(`Rpc("Made");`),
		"Net.g.cs":             "partial class Net { [Rpc] void Made() { " + sendsTooMany + " } }",
		"Tool.cs":              "/*\n * <auto-generated/>\n */\n" + broken,
		"obj/Debug/net8/A.cs":  broken,
		"bin/ExportDebug/A.cs": broken,
		"obj/Door.cs":          "public partial class Door : Godot.Node { }",
	})
	if got != "" || result.Scripts != 2 {
		t.Errorf("got %q in %d scripts, want nothing in 2", got, result.Scripts)
	}
}

func TestUnusedCSharp(t *testing.T) {
	const sends = `GetNode("/root/Link").Rpc("ping", 1);`
	const main = "using Godot;\npublic partial class Main : Node { public override void _Ready() { Greet(); } }"
	for name, test := range map[string]struct{ part, want string }{
		"a method of another part":  {"partial class Main { void Greet() { " + sends + " } void Old() { } }", "stays"},
		"one that nothing calls":    {"partial class Main { void Greet() { } void Old() { " + sends + " } }", "function"},
		"a class that nothing uses": {"partial class Old : Godot.Node { public override void _Ready() { " + sends + " } }", "script"},
	} {
		if got := judged(t, "rpc-arg-count", files{"main.tscn": sceneWith("Main.cs"), "Main.cs": main, "More.cs": test.part}); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
