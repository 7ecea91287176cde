package authority

import (
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/runs"
	"gdnetlint/rules/internal/rule"
)

func authorityNameNotID() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "authority-name-not-id", Topic: rule.TopicAuthority, Severity: finding.Warning,
		Summary: "A node takes its authority from a name that is no peer id",
		Harm: "`to_int()` reads whatever digits a name has: `Player` gives 0, `Player2` gives 2 and `Player-42` gives -42. " +
			"No peer has that id, so nobody controls the node and nothing syncs. " +
			"Name the node after its peer before it enters the tree.",
		Quiet:      "The name is, or may be, a peer's id, also after a prefix such as `Player_`; the script takes the name apart or tests it first; the instance is a preview or is for offline play.",
		CSharp:     rule.CSharp{Differs: "`int.Parse` and `ToInt` throw on a name that is not all digits, so a prefix such as `Player_` is reported too."},
		AlsoPrints: []string{"System.FormatException: The input string 'NAME' was not in a correct format."},
		Example: rule.Example{
			Shared: rule.PlayerScenes + rule.OwnedPlayer,
			Bad:    rule.AddsPlayers(`player.name = "Player"`),
			Good:   rule.AddsPlayers(rule.NameAfterPeer),
		},
	}, checkAuthorityNameNotID, model.Ops, model.Runs)
}

func checkAuthorityNameNotID(p *pass) {
	for _, wrong := range p.misnamings() {
		root := wrong.Scene.Root().Name
		var found rule.Report
		switch {
		case wrong.Write == nil:
			found = p.Report(wrong.At, "`%s` takes its authority from its name, but is not named after a peer, so no player owns it", root)
		case wrong.Late:
			found = p.Report(wrong.At, "`%s` is named after it is added, when it has already taken its authority from its old name", root)
		default:
			found = p.Report(wrong.At, "`%s` takes its authority from its name, but %s does not read as a peer's id", root, rule.Code(wrong.Write.Func.Text(wrong.Write.Value)))
		}
		reading := "the name is read as a peer's id here"
		if wrong.Handover.Func.Class.IsCSharp() {
			reading += ", which throws unless it is all digits"
		}
		found.Related(wrong.Handover.At(), "%s", reading).Help("set its `name` to `str(peer_id)` before it enters the tree")
	}
	for _, add := range p.Ops.Adds() {
		if write, handover := p.namedAfterServer(add); write != nil {
			p.Report(write.At(), "the server names a joining peer's node after its own id, so that peer does not own it").
				Related(handover.At(), "the name is read as a peer's id here").Help("name it after the id that `peer_connected` passes")
		}
	}
}

// namedAfterServer finds `player.name = str(multiplayer.get_unique_id())` in the server's handler of `peer_connected`.
func (p *pass) namedAfterServer(add *netops.Add) (*resolve.Write, *netops.SetAuthority) {
	if len(add.Scenes) != 1 {
		return nil, nil
	}
	handover := p.Ops.AuthorityFromName(add.Scenes[0])
	if handover == nil || !slices.Contains(p.Ops.HandlersOf("peer_connected"), add.Func) || p.Ops.SpawnerFor(add, add.Scenes[0]) == nil {
		return nil, nil
	}
	write := p.Ops.Naming(add).Write
	if write == nil || write.Func != add.Func || !p.Ops.IsOwnID(resolve.Expr{Func: write.Func, Syntax: write.Value}) {
		return nil, nil
	}
	if !handover.IsName() || p.Runs.GuardAt(add.Func, add.Syntax) != runs.Understood || p.Runs.PeersAt(add.Func, add.Syntax)&role.Client != 0 {
		return nil, nil
	}
	return write, handover
}

// misnamings returns the places that add or spawn a node whose name will be taken for a peer id, and is none.
func (p *pass) misnamings() []*runs.Misnaming {
	adds := slices.Clone(p.Ops.Adds())
	for _, call := range p.Calls("instantiate") {
		if p.isSpawnFunction(call.Func) {
			adds = append(adds, &netops.Add{Call: call, Child: call.Func.Eval(call.Syntax), Scenes: call.On().Scenes})
		}
	}
	var found []*runs.Misnaming
	for _, add := range adds {
		if misnaming := p.Runs.Misnamed(add); misnaming != nil {
			found = append(found, misnaming)
		}
	}
	return found
}
