package trust

import (
	"slices"
	"sort"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func uncheckedValue() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "unchecked-value", Topic: rule.TopicSender, Severity: finding.Warning, Profiles: rule.Competitive,
		Summary: "A number or vector from a client is applied with no test or clamp",
		Harm: "A modified client can send any number: a step of a thousand metres, negative damage, or NaN. Knowing who sent it does not " +
			"make it fair. Clamp the value or reject it when it is out of range, or send the player's input and let the server work out " +
			"the result.",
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
	}, checkUncheckedValue, model.Ops, model.Tree, model.Runs, model.Wire, model.Taint)
}

func checkUncheckedValue(p *pass) {
	for _, rpc := range p.openRPCs() {
		reported := map[*taint.Change]bool{}
		for _, param := range rpc.Func.Params {
			if use, change := p.appliedUnchecked(param); use != nil && !reported[change] {
				reported[change] = true
				p.Report(use.At(), "`%s` comes from a client and changes `%s` with no test or clamp", param.Name, change.Name).
					Because(wayOf(use)...).
					Help("clamp `%s` to what an honest client can send, or return when it is out of range", param.Name)
			}
		}
	}
}

// appliedUnchecked returns where the server changes state by a number or a vector in an RPC's parameter that nothing limits; nil if it does not.
func (p *pass) appliedUnchecked(param *resolve.Var) (*taint.Use, *taint.Change) {
	if typ := param.Declared(); typ.Name != "" && !taint.IsNumeric(typ) || namesChoice(param) || !p.Ops.Serves() && len(p.Ops.Endpoints()) > 0 {
		return nil, nil
	}
	for _, use := range p.usesOf(taint.FromVar(param)) {
		for _, change := range p.changesAt(use) {
			stores := use.Kind == taint.Stored && use.Write != nil && use.Write == change.Write
			if !stores && (use.Kind != taint.Argument || use.Index != 0 || change.Site != use.Call.Syntax || change.Kind != taint.ChangesPosition) {
				continue
			}
			measured := use.Numeric && (change.Kind != taint.ChangesOther || namesAmount(change.Name)) || change.Kind == taint.ChangesHealth || change.Kind == taint.ChangesScore || change.Kind == taint.ChangesPosition
			onServer := !slices.ContainsFunc(use.Hops(), func(hop *taint.Use) bool { return p.Runs.Passing(hop.Func, hop.Syntax)&role.Server == 0 })
			if measured && onServer && !slices.ContainsFunc(use.Hops(), p.limited) && !slices.ContainsFunc(use.Hops(), p.fromServerOnly) && (!stores || !bounded(use.Write)) {
				return use, change
			}
		}
	}
	return nil, nil
}

// changesAt returns the changes that start where the assignment or the call of a use does.
func (p *pass) changesAt(use *taint.Use) []*taint.Change {
	var start int
	switch {
	case use.Write != nil:
		start = use.Write.Syntax.Range().Start
	case use.Call != nil:
		start = use.Call.Syntax.Start
	default:
		return nil
	}
	changes := p.Taint.OwnChanges(use.Func)
	from := func(offset int) int {
		return sort.Search(len(changes), func(i int) bool { return changes[i].Site.Range().Start >= offset })
	}
	return changes[from(start):from(start+1)]
}

// namesAmount reports whether a variable's name says that a larger value is an advantage.
func namesAmount(name string) bool {
	parts := netops.WordsOf(name)
	return len(parts) > 0 && slices.Contains([]string{
		"speed", "direction", "dir", "motion", "movement", "velocity", "force", "damage", "strength", "power", "range", "cooldown", "mana", "stamina", "energy", "level",
	}, parts[len(parts)-1])
}

// namesChoice reports whether a parameter picks one of several things, so that its size means nothing.
func namesChoice(param *resolve.Var) bool {
	if typ := param.Param.Type; typ != nil && param.Declared().Name == "int" && typ.Names[0].Name != "int" {
		return true
	}
	parts := netops.WordsOf(param.Name)
	return len(parts) > 0 && slices.Contains([]string{"id", "peer", "index", "idx", "slot", "type", "kind", "state", "mode", "team", "seed", "tick", "seq", "sequence", "frame"}, parts[len(parts)-1])
}

// fromServerOnly reports whether the sender is compared with the server's id, or left to a helper, on the way to a use.
func (p *pass) fromServerOnly(use *taint.Use) bool {
	return p.anyTestBefore(use, func(fn *resolve.Func, test *flow.Test) bool {
		return p.comparesSenderToServer(fn, test.Cond, netops.MaxAliases/2)
	})
}

func (p *pass) comparesSenderToServer(fn *resolve.Func, cond parser.Expr, depth int) bool {
	return flow.Contains(fn, cond, func(part resolve.Expr) bool {
		switch syntax := part.Syntax.(type) {
		case *parser.Binary:
			server := func(id parser.Expr) bool {
				call := flow.CallIn(part.Func, id)
				return part.Func.Eval(id).Const == int64(1) || call != nil && call.Name == "get_multiplayer_authority" && p.trustedPeer(part.Func, id)
			}
			return p.isSender(part.Func, syntax.X) && server(syntax.Y) || p.isSender(part.Func, syntax.Y) && server(syntax.X)
		case *parser.Call:
			return depth > 0 && slices.ContainsFunc(taint.LikelyCallees(part.Func.CallAt(syntax)), func(callee *resolve.Func) bool {
				return slices.ContainsFunc(callee.Returns, func(stmt *parser.Return) bool { return p.comparesSenderToServer(callee, stmt.Value, depth-1) })
			})
		}
		return false
	})
}

// bounded reports whether the variable that a write stores to is limited elsewhere: by a setter, a clamp or a comparison that corrects it.
func bounded(write *resolve.Write) bool {
	class := write.On().Class
	if v := class.Var(write.Name); v != nil && (v.Setter != nil || v.Syntax != nil && v.Syntax.SetterName != nil) && write.Op == "=" {
		return true
	}
	calls := write.Func.Program().Calls("clamp", "clampi", "clampf", "min", "mini", "minf", "limit_length", "normalized", "sign", "signf")
	return slices.ContainsFunc(calls, func(call *resolve.Call) bool {
		// A clamp elsewhere helps an input that is applied later, but not health that is already lost.
		_, vital := taint.VitalKind(write.Name)
		near := call.Func == write.Func || !vital && call.Func.Class == write.Func.Class
		return near && flow.Contains(call.Func, call.Syntax, func(part resolve.Expr) bool { return flow.LastName(part.Syntax) == write.Name })
	})
}
