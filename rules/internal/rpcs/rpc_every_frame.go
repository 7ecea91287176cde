package rpcs

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func rpcEveryFrame() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "rpc-every-frame", Topic: rule.TopicRPC, Severity: finding.Note,
		Summary: "An RPC is sent on every frame, or reliably on every physics tick",
		Harm: "`_process` runs as often as the sender's machine can draw, so a 240 Hz screen sends four times as much as a 60 Hz one. A reliable RPC on every tick " +
			"makes each lost packet hold up all that follow it, though they would have replaced it. Send from `_physics_process` or a timer with " +
			"`\"unreliable_ordered\"`, send only on a change, or use a MultiplayerSynchronizer. " +
			"Steam's peers send `\"unreliable_ordered\"` reliably, so use `\"unreliable\"` there.",
		Quiet: "A timer, a counter or a test for a change stands in the way; the callback is switched on and off; an unreliable RPC is sent on each physics tick.",
		Example: rule.Example{
			Bad: `-- ball.gd --
extends Node2D

func _process(_delta: float) -> void:
	if is_multiplayer_authority():
		place.rpc(position)

@rpc
func place(at: Vector2) -> void:
	position = at
`,
			Good: `-- ball.gd --
extends Node2D

func _physics_process(_delta: float) -> void:
	if is_multiplayer_authority():
		place.rpc(position)

@rpc("unreliable_ordered")
func place(at: Vector2) -> void:
	position = at
`,
		},
	}, checkRPCEveryFrame, model.Ops, model.Runs)
}

func checkRPCEveryFrame(p *pass) {
	// The same callback, or the same RPC from a callback of the same kind, is one thing to change.
	type sentFrom struct {
		method  string
		trigger api.Trigger
	}
	paths, reported := p.onEveryTick(), folds{}
	for _, send := range p.Ops.Sends() {
		if send.Call == nil || flow.IsTestOrEditorCode(send.Func) {
			continue
		}
		path := paths.To(send.Func, send.Syntax)
		callback := path.Start()
		if callback == nil || p.switched(callback) {
			continue
		}
		trigger, rpc := path.First().Trigger, p.Ops.Delivery(send)
		service := p.Ops.OrderedAsReliable()
		reliable := rpc != nil && (rpc.Transfer == "reliable" || rpc.Transfer == "unreliable_ordered" && service != "")
		if trigger != api.Frame && (!reliable || p.Ops.AlwaysReliable()) {
			continue
		}
		causes := []any{callback}
		if send.Method != "" {
			causes = append(causes, sentFrom{send.Method, trigger})
		}
		if reported.repeat(send.At(), send.Label()+" is sent as often here", causes...) {
			continue
		}
		var found rule.Report
		if trigger == api.Frame {
			found = p.Report(send.At(), "%s is sent on every frame, so the traffic grows with the sender's frame rate", send.Label()).
				Help("send it from `_physics_process` or a timer, or only when something changes")
		} else {
			found = p.Report(send.At(), "%s is sent reliably on every physics tick, so one lost packet holds up all that follow", send.Label()).
				Related(rpc.Func.At(), "it is %s", rpc.Transfer).
				Help("add `\"unreliable_ordered\"` to its `@rpc`, or send it only when something changes")
			if service != "" {
				found.Help("make it `\"unreliable\"`, since %s sends `\"unreliable_ordered\"` reliably, or send it only when something changes", service)
			}
		}
		if callback != send.Func {
			found.Related(callback.At(), "it is called from here")
		}
		reported.add(found, causes...)
	}
}

// onEveryTick returns the paths that some peer takes on each frame or physics tick: their tests only ask who the peer is, or whether a node is set up.
func (p *pass) onEveryTick() *flow.Paths {
	return p.CallGraph.Paths(flow.Search{
		From: api.Tick, Avoid: flow.Unsure | flow.Remote,
		Starts:  func(edge *flow.Edge) bool { return edge.Connection == nil || !edge.Connection.OneShot },
		Through: p.Flow.Unguarded(func(fn *resolve.Func, test *flow.Test) bool { return !p.lasts(fn, test, true) }),
	})
}

// lasts reports whether a test that passes once keeps passing. It looks into a getter of one line only if getters is set.
func (p *pass) lasts(fn *resolve.Func, test *flow.Test, getters bool) bool {
	if p.Runs.TestsRole(fn, test) || p.Runs.TestsOwnPlayer(fn, test) {
		return true
	}
	if test.Case != nil || !test.Holds {
		return false
	}
	holds := func(in *resolve.Func, cond parser.Expr, getters bool) bool {
		return p.lasts(in, &flow.Test{Cond: cond, Holds: true}, getters)
	}
	if binary, ok := test.Cond.(*parser.Binary); ok {
		_, null := binary.Y.(*parser.Null)
		return binary.Op == "and" && holds(fn, binary.X, getters) && holds(fn, binary.Y, getters) || binary.Op == "!=" && null && staysSet(fn.Variable(binary.X))
	}
	member := fn.Variable(test.Cond)
	if !getters || member == nil || member.Getter == nil || len(member.Getter.Returns) != 1 {
		return false
	}
	result := member.Getter.Returns[0].Value
	return result != nil && holds(member.Getter, result, false)
}

// staysSet reports whether a variable is a member that holds a node, and that nothing is known to clear.
func staysSet(member *resolve.Var) bool {
	if member == nil || member.Func != member.Func.Class.Init || member.Getter != nil || !member.Declared().Is("Node") {
		return false
	}
	writes, _ := member.Writes()
	return !slices.ContainsFunc(writes, func(write *resolve.Write) bool { return write.Assigned().IsNull() })
}

// switched reports whether code turns a frame callback on or off, so that it may run only now and then.
func (p *pass) switched(callback *resolve.Func) bool {
	return slices.ContainsFunc(p.Calls(p.API.Callback(callback.Name).SetBy), func(call *resolve.Call) bool {
		stops := call.On().Class.Related(callback.Class) && call.Arg(0).Const == false
		return stops && !p.Runs.OnStart(call.Func) && p.Runs.PeersAt(call.Func, call.Syntax) != 0
	})
}
