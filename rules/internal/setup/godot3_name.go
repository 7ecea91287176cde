package setup

import (
	"slices"
	"strings"

	"gdnetlint/internal/engine"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func godot3Name() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "godot3-name", Topic: rule.TopicProject, Severity: finding.Error, Needs: rule.NeedsLoading,
		Summary: "A networking name from Godot 3 is used in Godot 4",
		Harm: "Godot 4 renamed or removed most of the multiplayer API. Old keywords and classes stop the script from loading. " +
			"Old methods, properties and signals on `get_tree()`, `multiplayer` or a peer compile, and fail only when the line runs: in a release build, silently.",
		Quiet: "The project defines that name itself; it is a variable, a dictionary key or a comment. A Godot 3 project is skipped, unless you pass `--godot 4` to get a porting list.",
		GodotPrints: []string{
			`The "KEYWORD" keyword was removed in Godot 4.`,
			"Invalid call. Nonexistent function 'NAME' in base 'SceneTree'.",
			"Invalid call. Nonexistent function 'NAME' in base 'SceneMultiplayer'.",
			"In Object of type 'SceneTree': Attempt to connect nonexistent signal 'NAME' to callable 'CALLABLE'.",
			`Identifier "NetworkedMultiplayerENet" not declared in the current scope.`,
		},
		Fix: "Writes the Godot 4 name or annotation where there is exactly one, and moves a call from `get_tree()` to `multiplayer`. " +
			"Safe, unless the receiver's class is unknown, the member moves off a peer, an extension may define the class, or the project is still a Godot 3 one.",
		CSharp: rule.CSharp{Never: "The compiler rejects the old names."},
		Example: rule.Example{
			Bad: `-- match.gd --
extends Node

func start() -> void:
	if get_tree().is_network_server():
		print("starting")
`,
			Good: `-- match.gd --
extends Node

func start() -> void:
	if multiplayer.is_server():
		print("starting")
`,
		},
	}, checkGodot3Name)
}

// oldNameUse is a place that spells a Godot 3 name.
type oldNameUse struct {
	fn   *resolve.Func
	name string
	span parser.Span
	// receiver is nil for a bare name.
	receiver parser.Expr
	kinds    []engine.RenameKind
}

func checkGodot3Name(p *pass) {
	for _, script := range p.Scripts {
		for _, legacy := range script.Syntax.Legacy {
			for _, rename := range engine.Godot3(legacy.Keyword) {
				p.Report(script.Locate(legacy), "the keyword `%s` was removed in Godot 4, so this script does not load", legacy.Keyword).Help("%s", rename.Advice).
					FixSafeIf(ported(p), "Use `"+rename.New+"`", replaceKeyword(script, legacy, rename.New))
			}
		}
	}
	for _, name := range engine.Godot3Names() {
		for _, call := range p.Calls(name) {
			checkOldName(p, oldNameUse{call.Func, name, call.NameSpan, call.Receiver, []engine.RenameKind{engine.OldMethod}})
		}
		for _, mention := range p.Mentions(name) {
			if use, ok := mentionedUse(mention, name); ok {
				checkOldName(p, use)
			}
		}
	}
	for _, call := range p.Calls("rpc_config") {
		if call.Engine("Node") && call.Arg(1).Name == "int" && !call.Func.Class.IsCSharp() {
			p.Report(call.At(), "`rpc_config` takes a Dictionary in Godot 4, so this call configures nothing").
				Help("annotate the method with `@rpc`, or pass a Dictionary with the key `rpc_mode`")
		}
	}
}

func mentionedUse(mention resolve.Expr, name string) (use oldNameUse, ok bool) {
	use = oldNameUse{fn: mention.Func, name: name, span: mention.Syntax.Range()}
	use.kinds = []engine.RenameKind{engine.OldMethod, engine.OldProperty, engine.OldSignal, engine.OldConstant}
	switch syntax := mention.Syntax.(type) {
	case *parser.Ident:
		use.kinds = append(use.kinds, engine.OldClass)
	case *parser.Selector:
		use.receiver, use.span = syntax.X, syntax.Name.Span
	default:
		parent, isCall := mention.Func.Parent(syntax).(*parser.Call)
		if !isCall {
			return use, false
		}
		call := mention.Func.CallAt(parent)
		use.receiver = call.Receiver
		switch {
		case len(call.Args) == 0 || call.Args[0] != syntax:
			return use, false
		case slices.Contains([]string{"connect", "disconnect", "is_connected"}, call.Name):
			use.kinds = []engine.RenameKind{engine.OldSignal}
		case slices.Contains([]string{"set", "set_deferred", "get"}, call.Name):
			use.kinds = []engine.RenameKind{engine.OldProperty}
		default:
			return use, false
		}
	}
	return use, true
}

func checkOldName(p *pass, use oldNameUse) {
	if use.fn.Class.IsCSharp() {
		return
	}
	for _, rename := range engine.Godot3(use.name) {
		if !slices.Contains(use.kinds, rename.Kind) || !misuses(p, use, rename) {
			continue
		}
		harm := "so this line fails when it runs"
		if use.receiver == nil || rename.Kind == engine.OldConstant {
			harm = "so this script does not load"
		}
		edits, safe := renameEdits(p, use, rename)
		p.Report(use.fn.Locate(use.span), "`%s` is from Godot 3 and does not exist here in Godot 4, %s", use.name, harm).Help("%s", rename.Advice).
			FixSafeIf(safe && ported(p), "Use `"+rename.New+"`", edits...)
		return
	}
}

func misuses(p *pass, use oldNameUse, rename engine.Rename) bool {
	if rename.Kind == engine.OldClass {
		return !p.Declares(use.name) && (!mayBeForeignClass(p) || rename.New != "")
	}
	// A written type is far cheaper to learn than a value, and most such names are members of it.
	if _, exists := engine.Lookup(resolve.Expr{Func: use.fn, Syntax: use.receiver}.Declared().Name, use.name); exists {
		return false
	}
	on := use.fn.Receiver(use.receiver)
	_, exists := engine.Lookup(on.Name, use.name)
	switch {
	case exists || on.Class != nil && (on.Class.Has(use.name) || !on.Class.Complete() && !rename.Distinctive):
		return false
	case on.Is("Node") || on.Name == "" || on.Name == "Object":
		// It can be any script's node, or a subclass's.
		own := p.Declares(use.name) && !on.Exact && use.receiver != nil
		return !own && (rename.Distinctive && !p.Declares(use.name) || slices.ContainsFunc(rename.On, on.Is) && (on.Exact || use.receiver == nil))
	}
	return slices.ContainsFunc(rename.On, on.Is) || rename.Distinctive && !p.Declares(use.name) && on.IsObject() ||
		on.Name == "MultiplayerPeer" && !p.Declares(use.name) && rename.Kind == engine.OldMethod && slices.ContainsFunc(rename.On, on.MayBe)
}

// mayBeForeignClass reports whether a native extension can bring an old name back.
func mayBeForeignClass(p *pass) bool { return len(p.FilesEnding(".gdextension")) > 0 }

// ported is false for a project that still runs in Godot 3, where the old names work.
func ported(p *pass) bool { return p.Settings.Version().Major != 3 }

// replaceKeyword turns the keyword before a function into an annotation above it. A variable's has no match.
func replaceKeyword(script *project.Script, keyword parser.Legacy, annotation string) (result rule.Edit) {
	indent, first := rule.IndentAt(script, keyword.Start)
	parser.Walk(script.Syntax.Class, func(node parser.Node) bool {
		fn, ok := node.(*parser.Func)
		if ok && first && annotation != "" && fn.NetKeyword != nil && fn.NetKeyword.Span == keyword.Span &&
			keyword.End <= fn.Start && resolve.Annotation(fn.Annotations, "rpc") == nil {
			result = rule.Replace(script, parser.Span{Start: keyword.Start, End: fn.Start}, annotation+rule.LineEnd(script.File)+indent)
		}
		return !ok
	})
	return result
}

func renameEdits(p *pass, use oldNameUse, rename engine.Rename) (edits []rule.Edit, safe bool) {
	script := use.fn.Class.Script
	old := script.Text(use.span)
	if rename.New == "" || !strings.Contains(old, use.name) || connectsByMethodName(use) || passesDelay(use) {
		return nil, false
	}
	edits = []rule.Edit{rule.Replace(script, use.span, strings.Replace(old, use.name, rename.New, 1))}
	if rename.Kind == engine.OldClass {
		return edits, !mayBeForeignClass(p)
	}
	on := use.fn.Receiver(use.receiver)
	if !rename.OnMultiplayer || on.Is("MultiplayerAPI") {
		return edits, slices.ContainsFunc(rename.On, on.Is)
	}
	return append(edits, toMultiplayer(use, on)), on.Is("SceneTree")
}

// connectsByMethodName spots connect("signal", target, "method"), which a new name alone does not repair.
func connectsByMethodName(use oldNameUse) bool {
	return slices.ContainsFunc(use.fn.Calls, func(call *resolve.Call) bool {
		return len(call.Args) > 2 && call.Args[0].Range() == use.span && call.Arg(2).Name != "int"
	})
}

// passesDelay spots close_connection(wait), whose successor takes no argument.
func passesDelay(use oldNameUse) bool {
	return use.name == "close_connection" && slices.ContainsFunc(use.fn.Calls, func(call *resolve.Call) bool {
		return call.NameSpan == use.span && len(call.Args) > 0
	})
}

// toMultiplayer replaces a tree or a peer with the multiplayer API.
func toMultiplayer(use oldNameUse, on *resolve.Value) rule.Edit {
	fn, script := use.fn, use.fn.Class.Script
	shadowed := fn.Local(&parser.Ident{Span: use.span, Name: "multiplayer"}) != nil
	switch receiver := use.receiver.(type) {
	case *parser.Call:
		if call := fn.CallAt(receiver); call.Name == "get_tree" && !shadowed && script.Text(call.NameSpan) == call.Name && on.Is("SceneTree") {
			return rule.Replace(script, parser.Span{Start: call.NameSpan.Start, End: receiver.End}, "multiplayer")
		}
	case *parser.Ident:
		if on.Is("MultiplayerPeer") && !shadowed && fn.Class.Self().Is("Node") && !fn.Outermost().Syntax.Static {
			return rule.Replace(script, receiver, "multiplayer")
		}
	default:
		return rule.Edit{}
	}
	if on.Is("SceneTree") {
		return rule.InsertAt(script, use.receiver.Range().End, ".get_multiplayer()")
	}
	return rule.Edit{}
}
