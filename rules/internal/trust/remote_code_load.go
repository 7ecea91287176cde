package trust

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/engine"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func remoteCodeLoad() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "remote-code-load", Topic: rule.TopicSender, Severity: finding.Error,
		Summary: "Data from an `any_peer` RPC chooses what is loaded, called or opened",
		Harm: "A peer that chooses a path, a method's name or serialized objects controls more than the game. `load` runs the scripts of " +
			"what it loads, `str_to_var` and `bytes_to_var_with_objects` can build a script from the data, `call` and `set` reach every " +
			"member, and a file path can leave its folder with `..`. Send a key, and look it up in a table of what is allowed. A resource " +
			"path with fixed text around the peer's part gives a warning, or a note if it must end as an image or a sound does.",
		Quiet: "The value is a number, is a key into a local table or is tested against one; a method's name has a fixed part; the sender " +
			"must be the server or another trusted peer. It is a note if `set` only gives plain data to a node that is just seen or heard.",
		Example: rule.Example{
			Bad: `-- armory.gd --
extends Node

@rpc("any_peer")
func preview(path: String) -> void:
	print(load(path))
`,
			Good: `-- armory.gd --
extends Node

const WEAPONS: Dictionary = {"bow": "res://bow.tres"}

@rpc("any_peer")
func preview(weapon: String) -> void:
	if weapon in WEAPONS:
		print(load(WEAPONS[weapon]))
`,
		},
	}, checkRemoteCodeLoad, model.Ops, model.Tree, model.Runs, model.Taint)
}

func checkRemoteCodeLoad(p *pass) {
	var params []taint.Start
	for _, rpc := range p.openRPCs() {
		for _, param := range rpc.Func.Params {
			params = append(params, taint.FromVar(param))
		}
	}
	// Most games have no sink in reach, so guards are read only once one is.
	isSink := func(use *taint.Use) bool { return sinkOf(use) != api.NoSink }
	harmless := func(use *taint.Use) bool { return use.Numeric || use.Kind < taint.Returned && !isSink(use) }
	nearestSink := p.Taint.Trace(taint.Search{Stops: harmless}).Find(isSink)
	if params = lists.Filter(params, func(param taint.Start) bool { return nearestSink(param) != nil }); len(params) == 0 {
		return
	}
	senders := p.senderTests()
	trace := p.Taint.Trace(taint.Search{Stops: func(use *taint.Use) bool {
		return harmless(use) || p.limited(use) || p.limitedAnywhere(use) || senders.restricted(use)
	}})
	reported, notes := map[*resolve.Call]bool{}, map[*resolve.Var]rule.Report{}
	for _, use := range lists.Filter(trace.Uses(params...), isSink) {
		if reported[use.Call] {
			continue
		}
		reported[use.Call] = true
		param, sink := use.Hops()[0].Holder, sinkOf(use)
		media := sink == api.Loads && use.Joined && endsAsMedia(use)
		if first, noted := notes[param]; media && noted {
			first.Related(use.Call.At(), "it chooses this too")
			continue
		}
		harm, advice := describePower(sink)
		r := p.Report(use.Call.At(), "`%s` of `%s` reaches `%s`, so any peer can %s", param.Name, param.Func.Name, use.Call.Name, harm).
			Because(wayOf(use)...).
			Help("%s", advice)
		switch {
		case media:
			notes[param] = r.Severity(finding.Note)
		case sink == api.Loads && use.Joined:
			r.Severity(finding.Warning)
		case sink == api.Sets && onlyRestyles(use.Call):
			r.Severity(finding.Note)
		}
	}
}

// onlyRestyles reports whether a call of `set` gives plain data to a node that is only there to be seen or heard.
func onlyRestyles(call *resolve.Call) bool {
	on, stored := call.On(), call.Arg(1)
	return (taint.Cosmetic(on) || on.Is("AnimationTree")) && engine.IsVariantType(stored.Name)
}

// sinkOf returns what the peer that chooses a value can do through a use of it.
func sinkOf(use *taint.Use) api.Sink {
	if use.Kind != taint.Argument {
		return api.NoSink
	}
	row := api.Values(use.Call)
	chosen := row.Arg == api.AnyArg || row.Arg == use.Index && !use.Nested()
	if !chosen || row.Whole && use.Joined || row.Switched && use.Call.Arg(use.Index+1).Const != true {
		return api.NoSink
	}
	return row.Sink
}

// endsAsMedia reports whether a path is given the ending of an image or a sound on its way.
func endsAsMedia(use *taint.Use) bool {
	return slices.ContainsFunc(use.Hops(), func(hop *taint.Use) bool {
		return flow.Contains(hop.Func, hop.Syntax, func(part resolve.Expr) bool {
			text, ok := part.Syntax.(*parser.String)
			return ok && slices.Contains([]string{".png", ".jpg", ".jpeg", ".svg", ".webp", ".wav", ".ogg", ".mp3"}, project.Ext(text.Value))
		})
	})
}

func describePower(power api.Sink) (harm, advice string) {
	const useTable = "send a key, and look it up in a table of what is allowed"
	switch power {
	case api.Loads:
		return "choose what is loaded", useTable
	case api.Calls:
		return "call any method", useTable
	case api.Sets:
		return "set any property", useTable
	case api.Decodes:
		return "run a script of its own", "send plain values, or decode them with `bytes_to_var` or `JSON`, which make no objects"
	case api.Opens:
		return "choose the file", "pass the name through `validate_filename()`, or " + useTable
	}
	return "choose what is run", useTable
}
