package trust

import (
	"gdnetlint/internal/finding"
	"gdnetlint/internal/model"
	"gdnetlint/rules/internal/rule"
)

func peerIDFromArgument() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "peer-id-from-argument", Topic: rule.TopicSender, Severity: finding.Warning, Profiles: rule.Trust,
		Summary: "An `any_peer` RPC takes the caller's identity from a parameter",
		Harm: "The caller chooses every argument, so a modified client can give another player's id and act in their name. Only " +
			"`multiplayer.get_remote_sender_id()` says who really called. Remove the parameter and use that.",
		Quiet: "The RPC, or a helper or signal handler that it runs, reads the sender; the id names a target; it is only printed, or compared other than in a search of a list.",
		Example: rule.Example{
			Bad: `-- lobby.gd --
extends Node

var names: Dictionary = {}

func sign_in(nickname: String) -> void:
	register.rpc_id(1, multiplayer.get_unique_id(), nickname)

@rpc("any_peer", "call_local")
func register(id: int, nickname: String) -> void:
	names[id] = nickname
`,
			Good: `-- lobby.gd --
extends Node

var names: Dictionary = {}

func sign_in(nickname: String) -> void:
	register.rpc_id(1, nickname)

@rpc("any_peer", "call_local")
func register(nickname: String) -> void:
	names[multiplayer.get_remote_sender_id()] = nickname
`,
		},
	}, checkPeerIDFromArgument, model.Ops, model.Pairing, model.Runs, model.Taint)
}

func checkPeerIDFromArgument(p *pass) {
	claims := p.claims()
	for _, rpc := range p.openRPCs() {
		if claim := claims.in(rpc); claim != nil {
			r := p.Report(rpc.Func.At(), "`%s` takes the caller's id from `%s`, so any peer can act as another", rpc.Name, claim.param.Name).
				Because(claim.sent).
				Related(claim.use.At(), "the id is believed here").
				Help("use `multiplayer.get_remote_sender_id()` in place of `%s`, or return when the two differ", claim.param.Name)
			if claim.doubtful {
				r.Severity(finding.Note)
			}
		}
	}
}
