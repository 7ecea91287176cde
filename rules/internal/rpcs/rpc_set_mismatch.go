package rpcs

import (
	"slices"
	"strconv"
	"strings"

	"gdnetlint/internal/engine"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/tree"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func rpcSetMismatch() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rpc-set-mismatch", Topic: rule.TopicRPC, Severity: finding.Error, Needs: rule.NeedsLoading,
		Summary: "Server and client declare different RPCs at one node path",
		Harm: "A call travels as an index into the node's sorted RPC names, inherited ones included. If one side has a name that the other lacks, " +
			"every name that sorts after it has another index there, and calls run the wrong method. " +
			"If no index shifts, the finding is a warning: Godot prints an error, and the next RPC you add may shift them. " +
			"Declare the same names on both sides; an empty stub is enough.",
		Quiet: "Only the order, the signatures or the annotations differ; the scripts are never at the same path; a copy of the script is attached to nothing.",
		GodotPrints: []string{
			"The rpc node checksum failed. Make sure to have the same methods on both nodes. Node path: PATH",
			`Condition "!cache_config.configs.has(p_rpc_method_id)" is true.`,
		},
		Fix: "Adds an empty stub of each missing RPC, with the same annotation and parameters. Unsafe: the indexes change, so both sides must be released together, " +
			"and if an RPC was renamed on one side, a stub hides that. Not offered when the script already has a member of that name.",
		Example: rule.Example{
			Shared: `-- server/project.godot --
config_version=5

[autoload]
Net="*res://net.gd"
-- client/project.godot --
config_version=5

[autoload]
Net="*res://net.gd"
-- server/net.gd --
extends Node

func _ready() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) == OK:
		multiplayer.multiplayer_peer = peer

@rpc("any_peer")
func chat() -> void:
	print("chat")

@rpc("any_peer")
func fire() -> void:
	print("fire")
`,
			Bad: `-- client/net.gd --
extends Node

func _ready() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client("127.0.0.1", 7000) == OK:
		multiplayer.multiplayer_peer = peer
		await multiplayer.connected_to_server
		fire.rpc_id(1)

@rpc("any_peer")
func fire() -> void:
	pass
`,
			Good: `-- client/net.gd --
extends Node

func _ready() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client("127.0.0.1", 7000) == OK:
		multiplayer.multiplayer_peer = peer
		await multiplayer.connected_to_server
		fire.rpc_id(1)

@rpc("any_peer")
func chat() -> void:
	pass

@rpc("any_peer")
func fire() -> void:
	pass
`,
		},
	}, checkRPCSetMismatch, model.Wire)
}

// meetingSide is one of the two scripts at a path.
type meetingSide struct {
	*tree.RPCNode
	role string
	// own holds the RPCs that the other side lacks.
	own []string
}

func newMeetingSide(role string, ours, theirs *tree.RPCNode) meetingSide {
	own := slices.DeleteFunc(slices.Clone(ours.Table.Names), func(name string) bool { return theirs.Table.ByName[name] != nil })
	return meetingSide{ours, role, own}
}

func checkRPCSetMismatch(p *pass) {
	seen := map[[2]*resolve.Class]bool{}
	for _, meeting := range p.Wire.NodePairs() {
		classes := [2]*resolve.Class{meeting.Server.Table.Class, meeting.Client.Table.Class}
		if meeting.Client.Game != p.Tree || seen[classes] || !classes[0].Complete() || !classes[1].Complete() {
			continue
		}
		seen[classes] = true
		server, client := newMeetingSide("server", meeting.Server, meeting.Client), newMeetingSide("client", meeting.Client, meeting.Server)
		if len(server.own)+len(client.own) == 0 {
			continue
		}
		r := reportMismatch(p, server, client).Help("declare the same RPC names on both sides of %s", client.Path)
		r.UnsafeFix("Add the missing RPCs as stubs", slices.Concat(addStubs(server, client), addStubs(client, server))...)
		for _, sides := range [][2]meetingSide{{server, client}, {client, server}} {
			for _, name := range sides[0].own[:min(len(sides[0].own), 4)] {
				r.Related(sides[0].Table.ByName[name].Func.At(), "only the %s declares this RPC", sides[0].role)
			}
		}
	}
}

// reportMismatch tells of the worst consequence: a call that is made and lands elsewhere, then one that would, then none.
func reportMismatch(p *pass, server, client meetingSide) rule.Report {
	for _, mustBeSent := range []bool{true, false} {
		for _, sides := range [][2]meetingSide{{client, server}, {server, client}} {
			from, to := sides[0], sides[1]
			for index, name := range from.Table.Names {
				sent := len(from.Game.Ops.SendsOf(from.Table.Class, name)) > 0
				shared := to.Table.ByName[name] != nil
				at := from.Table.ByName[name].Func.At()
				switch {
				case sent != mustBeSent || !sent && !shared:
				case index >= len(to.Table.Names) && shared:
					return p.Report(at, "the %s's call to `%s` is dropped by the %s, which has fewer RPCs", from.role, name, to.role)
				case index < len(to.Table.Names) && to.Table.Names[index] != name:
					return p.Report(at, "the %s's call to `%s` runs `%s` on the %s", from.role, name, to.Table.Names[index], to.role)
				}
			}
		}
	}
	has, lacks := server, client
	if len(has.own) == 0 {
		has, lacks = client, server
	}
	return p.Report(has.Table.ByName[has.own[0]].Func.At(), "only the %s declares %s at %s, so Godot's RPC checksum fails", has.role, rule.List(has.own), client.Path).
		Related(lacks.Table.Class.At(), "the %s's script at that path", lacks.role).
		Severity(finding.Warning)
}

// addStubs gives one side the RPCs that only the other has.
func addStubs(has, lacks meetingSide) []rule.Edit {
	class := lacks.Table.Class
	// An older Godot may not know the other side's types, or rest parameters.
	older := lacks.Game.Version.Minor < has.Game.Version.Minor
	var lines []string
	for _, name := range has.own {
		rpc := has.Table.ByName[name]
		if !rpc.Certain || slices.ContainsFunc(class.Family(), func(c *resolve.Class) bool { return rule.HasMember(c, name) }) {
			return []rule.Edit{{}}
		}
		var params []string
		for _, param := range rpc.Func.Syntax.Params {
			if older && param.Variadic {
				return []rule.Edit{{}}
			}
			params = append(params, stubParam(rpc.Func, param, !older && param.Type != nil && knowsType(class, param.Type)))
		}
		lines = append(lines, "", stubAnnotation(rpc), "func "+name+"("+strings.Join(params, ", ")+") -> void:", "\tpass")
	}
	if len(lines) == 0 {
		return nil
	}
	return []rule.Edit{rule.AppendMethod(class, lines[1:]...)}
}

// stubAnnotation spells out constants, which the other script may lack.
func stubAnnotation(rpc *netops.RPC) string {
	var args []string
	for _, arg := range rpc.Spelling.Annotation.Args {
		if word, ok := rpc.Marked.Class.Init.Eval(arg).Text(); ok {
			args = append(args, strconv.Quote(word))
		} else {
			args = append(args, strconv.Itoa(rpc.Channel))
		}
	}
	if len(args) == 0 {
		return "@rpc"
	}
	return "@rpc(" + strings.Join(args, ", ") + ")"
}

func stubParam(from *resolve.Func, param *parser.Param, typed bool) string {
	text := param.Name.Name
	if param.Variadic {
		return "..." + text
	}
	if param.Default != nil && !rule.IsLiteral(param.Default) {
		return text + " = null"
	}
	if typed {
		text += ": " + from.Text(param.Type)
	}
	switch {
	case param.Inferred:
		text += " := " + from.Text(param.Default)
	case param.Default != nil:
		text += " = " + from.Text(param.Default)
	}
	return text
}

func knowsType(class *resolve.Class, typ *parser.Type) bool {
	name := typ.Names[0].Name
	known := name == "Variant" || engine.IsVariantType(name) || engine.IsClass(name) || class.Type(typ).Class != nil
	return known && !slices.ContainsFunc(typ.Args, func(arg *parser.Type) bool { return !knowsType(class, arg) })
}
