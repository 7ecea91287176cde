package trust

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/taint"
	"gdnetlint/rules/internal/rule"
)

func uncheckedValue() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "unchecked-value", Topic: rule.TopicSender, Severity: finding.Warning, Profiles: rule.Competitive,
		Summary: "A number or vector from a client is applied with no test or clamp",
		Harm: "A modified client can send any number: a step of a thousand metres, negative damage, or NaN. Knowing who sent it does not " +
			"make it fair. Clamp the value or reject it when it is out of range, or send the player's input and let the server work out " +
			"the result. It is a note if little shows that the value decides the game.",
		Quiet: "The value is compared, clamped, normalized or given to a function that tests it; it is an id or an index; only the server may " +
			"send it; the server does not apply it.",
		Example: rule.Example{
			Shared: `-- gdnetlint.toml --
profile = "competitive"
`,
			Bad: `-- player.gd --
extends CharacterBody2D

@rpc("any_peer")
func steer(direction: Vector2) -> void:
	if multiplayer.get_remote_sender_id() == name.to_int():
		velocity = direction * 200.0
`,
			Good: `-- player.gd --
extends CharacterBody2D

@rpc("any_peer")
func steer(direction: Vector2) -> void:
	if multiplayer.get_remote_sender_id() == name.to_int():
		velocity = direction.limit_length(1.0) * 200.0
`,
		},
	}, checkUncheckedValue, model.Ops, model.Pairing, model.Tree, model.Runs, model.Taint)
}

func checkUncheckedValue(p *pass) {
	if !p.Ops.Serves() && len(p.Ops.Endpoints()) > 0 {
		return
	}
	senders, stakes := p.senderTests(), p.stakes()
	applied := p.Taint.Trace(taint.Search{Avoid: taint.Kept, Stops: func(use *taint.Use) bool {
		return use.Nested() || p.Runs.Passing(use.Func, use.Syntax)&role.Server == 0 || p.limited(use) || senders.serverOnly(use)
	}}).Find(stakes.appliesAmount)
	chooses := p.traceOfID().Find(func(use *taint.Use) bool { return use.Kind == taint.Key || p.addresses(use.Call, use.Syntax) })
	reported := map[*taint.Change]bool{}
	for _, rpc := range p.openRPCs() {
		for index, param := range rpc.Func.Params {
			if typ := param.Declared(); typ.Name != "" && !taint.IsNumeric(typ) || isEnum(param, param.Param.Type) {
				continue
			}
			use := applied(taint.FromVar(param))
			if use == nil {
				continue
			}
			change := p.Taint.ChangeBy(use)
			isID := !stakes.matters(change) && (chooses(taint.FromVar(param)) != nil || p.ownIDSent(rpc, index) != nil)
			if isID || reported[change] {
				continue
			}
			reported[change] = true
			r := p.Report(use.At(), "`%s` comes from a client and changes `%s` with no test or clamp", param.Name, change.Name).
				Because(wayOf(use)...).
				Help("clamp `%s` to what an honest client can send, or return when it is out of range", param.Name)
			weighty := ofWorld(change) || stakes.proven(change.Member) || soundsVital(change.Name) || soundsLikeAmount(change.Name)
			if !weighty || change.SoundsCosmetic || soundsLikeChoice(param.Name) {
				r.Severity(finding.Note)
			}
		}
	}
}

// appliesAmount reports whether a use changes state by the size of a number or a vector, and nothing limits the result.
func (s *stakes) appliesAmount(use *taint.Use) bool {
	change := s.Taint.ChangeBy(use)
	switch {
	case change == nil:
		return false
	case use.Kind == taint.Argument:
		return use.Index == 0 && change.Kind == taint.ChangesPosition && change.Member == nil
	case use.Kind != taint.Stored:
		return false
	}
	t := s.of(change.Member)
	measured := s.matters(change) || !t.chooses && (use.Numeric || t.number)
	return measured && !s.bounded(change)
}

// bounded reports whether what a change stores is limited elsewhere: by a setter or a clamp.
func (s *stakes) bounded(change *taint.Change) bool {
	write := change.Write
	if flow.SetterOf(change.Member) != nil && write.Op == "=" {
		return true
	}
	clamps := func(fn *resolve.Func) bool {
		return slices.ContainsFunc(fn.Calls, func(call *resolve.Call) bool {
			return api.Values(call).Transfer == api.Clamps && flow.MentionsName(fn, call.Syntax, write.Name)
		})
	}
	// A clamp elsewhere helps an input that is applied later, but not health that is already lost.
	isInput := !s.matters(change) && write.Func.Eval(write.Value).Name != "int"
	return clamps(write.Func) || isInput && slices.ContainsFunc(write.Func.Class.Methods, clamps)
}
