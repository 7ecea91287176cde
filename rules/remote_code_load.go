package rules

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/netmodel"
	"gdnetlint/internal/resolve"
)

func remoteCodeLoad() *Rule {
	return define(Rule{
		Name: "remote-code-load", Topic: topicSender, Severity: finding.Error,
		Summary: "Data from an `any_peer` RPC chooses what is loaded, called or opened",
		Harm: "A peer that chooses a path, a method's name or serialized objects controls more than the game. `load` runs the scripts of " +
			"what it loads, `str_to_var` and `bytes_to_var_with_objects` can build a script from the data, `call` and `set` reach every " +
			"member, and a file path can leave its folder with `..`. Send a key, and look it up in a table of what is allowed. A resource " +
			"path with fixed text around the peer's part gives a warning, or a note if it must end as an image or a sound does.",
		Quiet: "The value is a number, is a key into a local table or is tested against one; a method's name has a fixed part; the sender " +
			"must be the server or another trusted peer.",
		Example: Example{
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
	}, checkRemoteCodeLoad)
}

func checkRemoteCodeLoad(p *pass) {
	reported := map[*resolve.Call]bool{}
	for _, rpc := range p.OpenRPCs() {
		for _, param := range rpc.Func.Params {
			for _, use := range p.TextUsesOf(param) {
				power := netmodel.PowerOf(use)
				if power == netmodel.NoPower || reported[use.Call] || p.Limited(use) || p.SenderRestricted(use) {
					continue
				}
				reported[use.Call] = true
				harm, advice := describePower(power)
				r := p.report(use.Call.At(), "`%s` of `%s` reaches `%s`, so any peer can %s", param.Name, rpc.Name, use.Call.Name, harm).
					because(use.Path()...).
					help("%s", advice)
				if power == netmodel.LoadsMedia {
					r.severity(finding.Note)
				} else if power == netmodel.Loads && use.Joined {
					r.severity(finding.Warning)
				}
			}
		}
	}
}

func describePower(power netmodel.Power) (harm, advice string) {
	const useTable = "send a key, and look it up in a table of what is allowed"
	switch power {
	case netmodel.Loads, netmodel.LoadsMedia:
		return "choose what is loaded", useTable
	case netmodel.Calls:
		return "call any method", useTable
	case netmodel.Sets:
		return "set any property", useTable
	case netmodel.Decodes:
		return "run a script of its own", "send plain values, or decode them with `bytes_to_var` or `JSON`, which make no objects"
	case netmodel.Opens:
		return "choose the file", "pass the name through `validate_filename()`, or " + useTable
	}
	return "choose what is run", useTable
}
