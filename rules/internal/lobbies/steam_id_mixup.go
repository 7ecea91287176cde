package lobbies

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/taint"
	"gdnetlint/rules/internal/rule"
)

func steamIDMixup() *rule.Rule {
	example := func(host string) string {
		return `-- net.gd --
extends Node

func _ready() -> void:
	Steam.lobby_joined.connect(on_joined)

func on_joined(lobby: int, _permissions: int, _locked: bool, _response: int) -> void:
	var peer := SteamMultiplayerPeer.new()
	if peer.create_client(` + host + `, 0) == OK:
		multiplayer.multiplayer_peer = peer
`
	}
	return rule.Define(rule.Rule{
		Name: "steam-id-mixup", Topic: rule.TopicLobbies, Severity: finding.Warning,
		Summary: "A lobby's id, a Steam id and a peer id are taken for one another",
		Harm: "All three are integers, so nothing rejects the wrong one. `create_client` takes the host's Steam id, and with a lobby's id it never connects. " +
			"`joinLobby` and `connect_to_lobby` take a lobby's id. `rpc_id` and `set_multiplayer_authority` take a peer id, which the peer draws at random: " +
			"with a Steam id the call reaches nobody, and nobody owns the node.",
		Quiet:    "The value went through `getLobbyOwner` or the peer's conversion; it can also come from somewhere else; a peer written in a script chooses the ids.",
		CSharp:   rule.CSharp{Never: wrappers},
		Unproved: unproved,
		Example:  rule.Example{Bad: example("lobby"), Good: example("Steam.getLobbyOwner(lobby)")},
	}, checkSteamIDMixup, model.Ops, model.Taint)
}

// peerID stands for Godot's own id, beside the service's kinds.
const peerID api.ID = 0

func checkSteamIDMixup(p *pass) {
	library := p.Ops.LobbyService()
	if library == nil {
		return
	}
	nouns := map[api.ID]string{peerID: "a peer id", api.LobbyID: "a lobby's id", api.AccountID: "a player's " + library.Name + " id"}
	advice := map[api.ID]string{
		peerID:        "use `multiplayer.get_unique_id()` or the id that `peer_connected` gives, or have the peer convert the id",
		api.LobbyID:   "pass the id that the lobby's signals give",
		api.AccountID: "pass `" + p.nameOf(api.ReadsOwner) + "(lobby)`",
	}
	kindOf := p.idKinds()
	expect := func(taker string, id resolve.Expr, wanted api.ID) {
		if id.Syntax == nil || flow.IsTestOrEditorCode(id.Func) {
			return
		}
		if given := kindOf(id); given != 0 && given != wanted {
			p.Report(id.At(), "`%s` takes %s, but %s is %s", taker, nouns[wanted], rule.Code(id.Text()), nouns[given]).Help("%s", advice[wanted])
		}
	}
	first := func(call *resolve.Call, wanted api.ID) {
		if len(call.Args) > 0 && wanted != 0 {
			expect(call.Name, resolve.Expr{Func: call.Func, Syntax: call.Args[0]}, wanted)
		}
	}
	for _, call := range append(p.Ops.LobbyCalls(api.JoinsLobby), p.Ops.LobbyCalls(api.ReadsOwner)...) {
		first(call, p.Ops.LobbyUse(call).Arg(0))
	}
	for _, endpoint := range p.Ops.Endpoints() {
		if use := p.Ops.LobbyUse(endpoint.Call); use.Arg(0) != 0 {
			first(endpoint.Call, use.Arg(0))
		} else if endpoint.Transport == library.Name && !endpoint.Serves {
			first(endpoint.Call, api.AccountID)
		}
	}
	if len(p.Ops.Endpoints()) == 0 || len(p.Methods("_get_unique_id")) > 0 {
		return
	}
	for _, send := range p.Ops.Sends() {
		if send.Peer != nil && !send.Doubtful {
			expect("rpc_id", send.To(), peerID)
		}
	}
	for _, handover := range p.Ops.AuthorityCalls() {
		expect(handover.Name, handover.ID(), peerID)
	}
}

// idKinds returns a function that gives the one kind of the service's ids that a value is, or 0.
func (p *pass) idKinds() func(resolve.Expr) api.ID {
	sources := map[api.ID]*taint.Source{}
	for _, kind := range []api.ID{api.AccountID, api.LobbyID} {
		sources[kind] = p.Taint.Source(taint.Computed, func(origin taint.Origin) bool {
			if origin.Edge != nil {
				return p.signalUse(origin.Edge.Connection).Arg(origin.Index) == kind
			}
			return p.Ops.LobbyUse(origin.Call()).Result == kind
		})
	}
	return func(id resolve.Expr) api.ID {
		if kind := p.handedBySignal(flow.Source(id.Func, id.Syntax)); kind != 0 {
			return kind
		}
		for kind, source := range sources {
			if source.Only(id) {
				return kind
			}
		}
		if p.joinedAsLobby(id) && !sources[api.AccountID].May(id) {
			return api.LobbyID
		}
		return 0
	}
}

// joinedAsLobby reports whether a value is held in a variable that the same function has just asked to join as a lobby.
func (p *pass) joinedAsLobby(id resolve.Expr) bool {
	holder := id.Func.Variable(id.Syntax)
	if holder == nil {
		return false
	}
	if writes, _ := holder.Writes(); slices.ContainsFunc(writes, func(write *resolve.Write) bool { return write.Func == id.Func }) {
		return false
	}
	return slices.ContainsFunc(p.Ops.LobbyCalls(api.JoinsLobby), func(join *resolve.Call) bool {
		return join.Func == id.Func && len(join.Args) > 0 && join.Func.Variable(join.Args[0]) == holder && p.Flow.Graph(id.Func).Reaches(join.Syntax, id.Syntax)
	})
}

// handedBySignal returns the kind of a parameter that only one of the service's signals fills, or 0.
// The flow of values loses it where the game relays the signal under the same name.
func (p *pass) handedBySignal(id resolve.Expr) api.ID {
	param := id.Func.LocalIn(id.Syntax)
	if param == nil || param.Param == nil {
		return 0
	}
	edges := p.CallGraph.Into(param.Func)
	if writes, _ := param.Writes(); len(writes) > 0 || len(edges) != 1 {
		return 0
	}
	return p.signalUse(edges[0].Connection).Arg(slices.Index(param.Func.Params, param))
}
