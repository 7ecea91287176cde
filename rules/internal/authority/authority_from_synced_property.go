package authority

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/rules/internal/rule"
)

func authorityFromSyncedProperty() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "authority-from-synced-property", Topic: rule.TopicAuthority, Severity: finding.Error,
		Summary: "`_enter_tree` takes the authority from a property that has not arrived",
		Harm: "On a client, a spawned node gets its spawn properties after its `_enter_tree` has run. " +
			"The call sees the property's default there, so the server and the clients disagree about the owner for good. " +
			"Carry the id in the node's name, or set it in a `spawn_function`.",
		Quiet: "A `spawn_function` or the node itself sets the property; other code, such as the property's setter, sets the authority again.",
		GodotPrints: []string{
			"The MultiplayerSynchronizer at path \"PATH\" is unable to process the pending spawn since it has no network ID. This might happen when changing the multiplayer authority during the \"_ready\" callback. Make sure to only change the authority of multiplayer synchronizers during the \"_enter_tree\" callback of their multiplayer spawner.",
		},
		Example: rule.Example{
			Shared: rule.PlayerScenes,
			Bad: rule.AddsPlayers(rule.NameAfterPeer+"\n\tplayer.peer_id = id") + rule.PlayerScript + `
var peer_id := 1

func _enter_tree() -> void:
	set_multiplayer_authority(peer_id)
`,
			Good: rule.AddsPlayers(rule.NameAfterPeer) + rule.OwnedPlayer,
		},
	}, checkAuthorityFromSyncedProperty, model.Ops, model.Runs)
}

func checkAuthorityFromSyncedProperty(p *pass) {
	for _, handover := range p.Ops.AuthorityCalls() {
		member, missed := p.readAsDefault(handover)
		if member == nil {
			continue
		}
		why := "nothing sends it to them"
		if p.Ops.Replicates(member.Name) {
			why = "spawn properties arrive after `_enter_tree`"
		}
		p.Report(handover.At(), "clients take the authority from the default value of `%s`, because %s", member.Name, why).
			Related(missed.At(), "this sets it only on the peer that spawns the node").
			Help("name the node after its peer and pass `name.to_int()`, or set `%s` in a `spawn_function`", member.Name)
	}
}

// readAsDefault returns the member that a handover reads in _enter_tree while clients still have its default, and a write that they miss.
func (p *pass) readAsDefault(h *netops.SetAuthority) (*resolve.Var, *resolve.Write) {
	member := h.Member()
	if member == nil || member.Getter != nil || p.Runs.During(h.Call, api.EnterTree) == nil || p.Runs.PeersAt(h.Func, h.Syntax)&role.Client == 0 {
		return nil, nil
	}
	// A node further down may enter the tree after the synchronizer that fills it.
	spawnedRoot := slices.ContainsFunc(h.Func.Class.Self().Nodes, func(node *project.Node) bool {
		return node.Parent == nil && node.Scene != nil && p.Ops.SpawnedBy(node.Scene) != nil
	})
	if !spawnedRoot || p.Runs.TriggersOf(h.Func) != api.EnterTree ||
		slices.ContainsFunc(h.Target.Nodes, func(node *project.Node) bool {
			return slices.ContainsFunc(p.rivals(h, node), func(other *netops.SetAuthority) bool {
				return p.Runs.PeersAt(other.Func, other.Syntax)&role.Client != 0
			})
		}) {
		return nil, nil
	}
	var missed *resolve.Write
	for _, write := range p.Writes(member.Name) {
		on := write.On()
		switch {
		case write.Func == member.Setter || !netops.MayBeOfClass(on, member.Func.Class):
		case p.Ops.InSpawnFunction(write.Func), (on.Self || on.Partial) && p.Runs.PeersAt(write.Func, write.Syntax)&role.Client != 0:
			return nil, nil
		case missed == nil && !on.Partial:
			missed = write
		}
	}
	if missed == nil || slices.ContainsFunc(p.Calls("set"), p.setsSpawnData) {
		return nil, nil
	}
	return member, missed
}

// setsSpawnData reports whether a call of `set` is a spawn function's, and may set any member.
func (p *pass) setsSpawnData(set *resolve.Call) bool {
	_, named := set.Arg(0).Text()
	return !named && p.Ops.InSpawnFunction(set.Func)
}
