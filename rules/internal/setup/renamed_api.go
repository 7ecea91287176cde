package setup

import (
	"slices"
	"strings"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func renamedAPI() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "renamed-api", Topic: rule.TopicProject, Severity: finding.Error, Needs: rule.NeedsLoading,
		Summary: "A networking name does not exist in the project's version of Godot 4",
		Harm: "Godot 4.5 renamed `Node.get_rpc_config` to `get_node_rpc_config`, and each name fails in the other's versions. " +
			"`auth_timout` is a misspelling from Godot's multiplayer tutorial: the property has always been `auth_timeout`. " +
			"`close`, `get_connection_status` and the like are methods of `multiplayer.multiplayer_peer`, not of `multiplayer`. " +
			"Three classes are called `SteamMultiplayerPeer`, and a lobby method of one that is not installed is a warning.",
		Quiet: "The call is `Script.get_rpc_config`; the project defines the name or declares no version; the function first tests the version or `has_method`.",
		Fix:   "Writes the name that exists. It is safe unless the project defines that name too.",
		GodotPrints: []string{
			"Invalid assignment of property or key 'auth_timout' with value of type 'TYPE' on a base object of type 'SceneMultiplayer'.",
			"Invalid call. Nonexistent function 'get_rpc_config' in base 'CLASS'.",
			"Invalid call. Nonexistent function 'METHOD' in base 'SceneMultiplayer'.",
		},
		CSharp: rule.CSharp{Never: "The compiler rejects a name that does not exist."},
		Example: rule.Example{
			Bad: `-- net.gd --
extends Node

func _ready() -> void:
	multiplayer.auth_timout = 10.0
`,
			Good: `-- net.gd --
extends Node

func _ready() -> void:
	multiplayer.auth_timeout = 10.0
`,
		},
	}, checkRenamedAPI, model.Ops)
}

func checkRenamedAPI(p *pass) {
	for _, write := range p.Writes("auth_timout") {
		if on := write.On(); write.Local == nil && on.Is("MultiplayerAPI") && !p.Declares(write.Name) && !write.Func.Class.IsCSharp() {
			p.Report(write.Func.Locate(write.NameSpan), "`auth_timout` does not exist, so the timeout is never set").Help("the property is `auth_timeout`").
				Fix("Use `auth_timeout`", respell(write.Func, write.NameSpan, write.Name, "auth_timeout"))
		}
	}
	p.checkPeerMethods()
	p.checkPeerReleases()
	if p.Version.Minor < 0 {
		return
	}
	missing, present := "get_rpc_config", "get_node_rpc_config"
	if p.Predates(netops.NodeRPCConfigGetter) {
		missing, present = present, missing
	}
	for _, call := range p.uncheckedCalls(missing) {
		if !call.On().Is("Node") || p.Declares(missing) || call.Receiver != nil && slices.ContainsFunc(call.Func.Calls, probesEngine) {
			continue
		}
		found := p.Report(call.NameAt(), "a node has no `%s` in Godot %s, so this call fails", missing, p.Version)
		if p.Predates(netops.RPCConfigGetter) {
			found.Help("it needs Godot 4.5 or later")
			continue
		}
		found.Help("use `%s`: the method was renamed in Godot 4.5", present).
			FixSafeIf(!p.Declares(present), "Use `"+present+"`", respell(call.Func, call.NameSpan, missing, present))
	}
}

// checkPeerMethods finds the methods of a peer that are called on the MultiplayerAPI.
func (p *pass) checkPeerMethods() {
	ofAnyPeer := []string{"close", "get_connection_status", "generate_unique_id", "set_target_peer", "set_transfer_mode", "set_transfer_channel"}
	ofTransport := []string{"create_server", "create_client", "create_mesh", "get_peer", "get_host", "set_bind_ip", "get_peer_address"}
	for _, call := range p.uncheckedCalls(slices.Concat(ofAnyPeer, ofTransport)...) {
		if call.Receiver == nil || !call.On().Is("MultiplayerAPI") || slices.ContainsFunc(call.Func.Calls, probesEngine) {
			continue
		}
		if slices.ContainsFunc(p.Methods(call.Name), func(method *resolve.Func) bool { return method.Class.Instance().Is("MultiplayerAPI") }) {
			continue
		}
		found := p.Report(call.NameAt(), "`%s` is a method of the peer, not of the MultiplayerAPI, so this call fails", call.Name)
		if !slices.Contains(ofAnyPeer, call.Name) {
			found.Help("call it on the peer object, such as an `ENetMultiplayerPeer`, that is assigned to `multiplayer_peer`")
			continue
		}
		found.Help("call it on `multiplayer.multiplayer_peer`").
			Fix("Call it on `multiplayer_peer`", rule.InsertAt(call.Func.Class.Script, call.Receiver.Range().End, ".multiplayer_peer"))
	}
}

// checkPeerReleases finds a method of an addon's peer that belongs to another class of the same name than the installed one.
func (p *pass) checkPeerReleases() {
	for _, endpoint := range p.Ops.Endpoints() {
		if p.API.Call(endpoint.Call).Addon == nil || slices.ContainsFunc(endpoint.Func.Calls, probesEngine) {
			continue
		}
		if installed := p.API.InPlaceOf(p.Program, endpoint.Service); installed != nil {
			p.Report(endpoint.NameAt(), "`%s` is a method of %s, but the project has %s, so this call fails", endpoint.Name, endpoint.Service.Release, installed.Release).
				Severity(finding.Warning).Help("use the methods of the `%s` in `addons/%s`", installed.Class, installed.Folder)
		}
	}
}

// uncheckedCalls leaves out the calls in C#, whose compiler rejects a name that does not exist.
func (p *pass) uncheckedCalls(names ...string) []*resolve.Call {
	return lists.Filter(p.Calls(names...), func(call *resolve.Call) bool { return !call.Func.Class.IsCSharp() })
}

func probesEngine(call *resolve.Call) bool {
	return call.Name == "has_method" || call.Name == "get_version_info"
}

// respell changes a name where it is written out, bare or in quotes.
func respell(fn *resolve.Func, span parser.Span, from, to string) rule.Edit {
	written := fn.Text(span)
	if !strings.Contains(written, from) {
		return rule.Edit{}
	}
	return rule.Replace(fn.Class.Script, span, strings.Replace(written, from, to, 1))
}
