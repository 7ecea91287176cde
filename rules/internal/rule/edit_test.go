package rule

import (
	"testing"

	"gdnetlint/internal/project"
	"gdnetlint/parser"
	"gdnetlint/tscn"
)

func applied(e Edit) string {
	if e == (Edit{}) {
		return "withheld"
	}
	return e.At.File.Text[:e.At.Start] + e.Text + e.At.File.Text[e.At.End:]
}

func TestScriptEdits(t *testing.T) {
	type change func(*project.Script, *parser.Func) Edit
	before := func(s *project.Script, fn *parser.Func) Edit {
		return InsertBefore(s, fn.Body.Stmts[0], "if x:", "\ty")
	}
	after := func(s *project.Script, fn *parser.Func) Edit { return InsertAfter(s, fn.Body.Stmts[0], "y") }
	above := func(s *project.Script, fn *parser.Func) Edit { return AddLineAbove(s, fn, "@rpc") }
	argument := func(s *project.Script, fn *parser.Func) Edit {
		return AppendArgument(s, fn.Body.Stmts[0].(*parser.ExprStmt).X.(*parser.Call), "y")
	}
	for _, test := range []struct {
		change       change
		source, want string
	}{
		{before, "func f():\r\n  # why\r\n  a()", "func f():\r\n  if x:\r\n    y\r\n  # why\r\n  a()"},
		{before, "func f(): a()\n", "withheld"},
		{after, "func f():\r\n\ta() # why", "func f():\r\n\ta() # why\r\n\ty"},
		{after, "func f():\n\ta(); b()\n", "withheld"},
		{above, project.BOM + "func f(): a()", project.BOM + "@rpc\nfunc f(): a()"},
		{argument, "func f(): a()", "func f(): a(y)"},
		{argument, "func f(): a((b), # :)\n)", "func f(): a((b), y, # :)\n)"},
	} {
		script := &project.Script{File: &project.File{Text: test.source}, Source: test.source, Syntax: parser.Parse(test.source)}
		if got := applied(test.change(script, script.Syntax.Class.Members[0].(*parser.Func))); got != test.want {
			t.Errorf("%q becomes %q, want %q", test.source, got, test.want)
		}
	}
}

func TestSetProperty(t *testing.T) {
	for _, test := range []struct{ path, source, want string }{
		{"a.tscn", "[node]\nk = 0\n", "[node]\nk = 1\n"},
		{"a.tscn", "[node]\r\na = 0\r\nscript = null", "[node]\r\na = 0\r\nk = 1\r\nscript = null"},
		{"export_presets.cfg", "[node]", "[node]\n\nk=1"},
		{"project.godot", "[node]\n\na=0\n\n[b]\n", "[node]\n\na=0\nk=1\n\n[b]\n"},
	} {
		file := &project.File{Path: test.path, Text: test.source}
		if got := applied(SetProperty(file, tscn.ParseConfig(test.source).Section("node"), "k", "1")); got != test.want {
			t.Errorf("%q becomes %q, want %q", test.source, got, test.want)
		}
	}
}

func TestSetSettingAddsItsSection(t *testing.T) {
	settings := &project.Settings{File: &project.File{Text: "config_version=5\n"}}
	if got := applied(SetSetting(settings, "application", "run/max_fps", "60")); got != "config_version=5\n\n[application]\n\nrun/max_fps=60\n" {
		t.Errorf("got %q", got)
	}
}
