package trust

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/taint"
	"gdnetlint/rules/internal/rule"
)

func uncheckedSender() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "unchecked-sender", Topic: rule.TopicSender, Severity: finding.Warning, Profiles: rule.Trust,
		Summary: "An `any_peer` RPC changes the game and never asks who called",
		Harm: "Every connected peer can call an `any_peer` RPC, on any node and at any time. If it moves, spawns, frees or hands over a " +
			"node, changes an amount that the game keeps, or stores the caller's number or entry, a modified client can do so at will. " +
			"`is_server()` and `is_multiplayer_authority()` say where the code runs, not who asked. Compare " +
			"`multiplayer.get_remote_sender_id()` with the peer that may call, or make it an `\"authority\"` RPC. It is a note if little " +
			"shows that the state decides the game, or if only servers on one machine send the script's RPCs to each other. The notes of one script are one finding, unless the script has a suppression. " +
			"Under the `competitive` profile, any change of a script's state counts, and notes are not joined.",
		Quiet: "The RPC is a stub, or only touches controls, sprites, particles or sounds; it, a helper or a signal handler uses the " +
			"sender, even just as a key; `peer-id-from-argument` reports it. Unless the profile is `competitive`, there is also no note " +
			"for a count by ones that is not limited, shown, emitted or replicated; nor, in a game that a player hosts, " +
			"for an RPC with no parameters that clients send to an autoload or to a level's root.",
		Example: rule.Example{
			Bad: `-- player.gd --
extends Node

var health: int = 100

@rpc("any_peer", "call_local")
func take_damage(amount: int) -> void:
	health -= amount
`,
			Good: `-- player.gd --
extends Node

var health: int = 100

@rpc("any_peer", "call_local")
func take_damage(amount: int) -> void:
	if multiplayer.get_remote_sender_id() != 1:
		return
	health -= amount
`,
		},
	}, checkUncheckedSender, model.Ops, model.Pairing, model.Runs, model.Tree, model.Wire, model.Taint)
}

func checkUncheckedSender(p *pass) {
	search, claims := p.unaskedChanges(), p.claims()
	var changes []*taint.Change
	rpcsOf, shown := map[*taint.Change][]*netops.RPC{}, map[*taint.Change]bool{}
	for _, rpc := range p.openRPCs() {
		change, matters := search.by(rpc.Func)
		if change == nil || claims.in(rpc) != nil {
			continue
		}
		if rpcsOf[change] == nil {
			changes = append(changes, change)
		}
		rpcsOf[change], shown[change] = append(rpcsOf[change], rpc), shown[change] || matters
	}
	softened := len(changes) > 0 && rule.Trust.Softens(p.Game)
	var notes []senderNote
	for _, change := range changes {
		rpcs, folded := rpcsOf[change], []*netops.RPC(nil)
		if len(rpcs) > mostAlike {
			rpcs, folded = rpcs[:1], rpcs[1:]
		}
		for _, rpc := range rpcs {
			found := p.Report(rpc.Func.At(), "any peer can call `%s`, which %s without checking the sender", rpc.Name, change.Describe()).
				Related(change.At(), "this %s", change.Describe()).
				Help("return unless `multiplayer.get_remote_sender_id()` is a peer that may do this, " +
					"or use `\"authority\"` if only the node's authority calls it")
			for _, other := range folded {
				found.Related(other.Func.At(), "`%s` leads there too", other.Name)
			}
			found.Competitive = !shown[change]
			if change.SoundsCosmetic || !rule.Competitive.Runs(p.Profile) && (!search.grave(change) || p.betweenServers(rpc.Func.Class)) {
				found.Severity(finding.Note)
			}
			if !found.Competitive && !rule.Competitive.Runs(p.Profile) && (softened || found.Finding.Severity == finding.Note) {
				found.Competitive = search.slight(change) || softened && !slices.ContainsFunc(rpcsOf[change], p.grantsMore)
				notes = append(notes, senderNote{found, rpc, change, search.grave(change)})
			}
		}
	}
	foldNotes(notes)
}

// mostAlike is how many RPCs that lead to one line get a finding each. More become one finding.
const mostAlike = 3
