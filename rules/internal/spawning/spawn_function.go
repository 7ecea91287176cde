package spawning

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func spawnFunction() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "spawn-function", Topic: rule.TopicSpawners, Severity: finding.Error,
		Summary: "`spawn()` has no `spawn_function` that can work",
		Harm: "`spawn()` calls the `spawn_function` on every peer, with exactly one argument. The function must return at once a node that is not yet in " +
			"the tree. Otherwise the node is missing on clients, or everywhere. Set the function on every peer, and leave the adding to the spawner.",
		Quiet: "The function or the spawner is not known; further parameters are optional or bound; the `await` is skipped once some state is set.",
		GodotPrints: []string{
			"Custom spawn requires the 'spawn_function' property to be a valid callable.",
			"Custom spawn requires a valid 'spawn_function'.",
			"The 'spawn_function' callable must return a valid node.",
			"The spawn function must return a Node.",
			"Failed to call spawn function.",
		},
		Example: rule.Example{
			Shared: netAutoloaded + hostsOrJoins + spawnerScene + unitScene,
			Bad: `-- main.gd --
extends Node

const UNIT := preload("res://unit.tscn")

func _unhandled_key_input(_event: InputEvent) -> void:
	if multiplayer.is_server():
		$Spawner.spawn_function = make
		$Spawner.spawn()

func make(_data: Variant) -> Node:
	return UNIT.instantiate()
`,
			Good: `-- main.gd --
extends Node

const UNIT := preload("res://unit.tscn")

func _ready() -> void:
	$Spawner.spawn_function = make

func _unhandled_key_input(_event: InputEvent) -> void:
	if multiplayer.is_server():
		$Spawner.spawn()

func make(_data: Variant) -> Node:
	return UNIT.instantiate()
`,
		},
	}, checkSpawnFunction, model.Ops, model.Tree, model.Runs)
}

func checkSpawnFunction(p *pass) {
	for _, spawn := range p.Ops.Spawns() {
		if spawn.Add != nil || spawn.On().Partial {
			continue
		}
		if spawner := spawn.Spawner; len(spawner.FunctionWrites())+len(spawner.Calls("set_spawn_function")) == 0 && !spawner.Hidden() {
			p.Report(spawn.At(), "%s has no `spawn_function`, so `spawn()` makes nothing and returns null", spawner.Label()).
				Related(spawner.At(), "the spawner").
				Help("set `spawn_function` on every peer, or add a listed scene with `add_child` instead")
		}
	}
	checked := map[*resolve.Func]bool{}
	for _, write := range p.Writes("spawn_function") {
		if !write.On().Is("MultiplayerSpawner") || flow.IsTestOrEditorCode(write.Func) {
			continue
		}
		if p.setOnServerOnly(write) {
			p.Report(write.At(), "only the server sets `spawn_function`, so clients cannot make the nodes that it spawns").
				Because(p.Runs.Trail(write.Func, write.Syntax, role.Server)...).
				Help("set it on every peer, outside the server check")
		}
		if funcs, sure := write.Assigned().Funcs(); sure && len(funcs) == 1 && !checked[funcs[0]] && !funcs[0].Syntax.Broken {
			checked[funcs[0]] = true
			checkSpawnCallable(p, write, funcs[0])
		}
	}
}

func checkSpawnCallable(p *pass, write *resolve.Write, fn *resolve.Func) {
	const role = "it is made the `spawn_function` here"
	given, counted := 1, fn.Kind == resolve.Lambda
	if member := write.Assigned().Member; member != nil {
		given, counted = 1+len(member.Bound), !member.Reshaped
	}
	if least, most := fn.Arity(); counted && (given < least || most >= 0 && given > most) {
		p.Report(fn.At(), "%s cannot take the one argument that `spawn()` passes, so nothing is spawned", fn.Describe()).
			Related(write.At(), role).Help("give it exactly one parameter, and pass several values in an array or a dictionary")
		return
	}
	if await := p.certainWait(fn); await != nil {
		p.Report(fn.Locate(await), "%s awaits, so the spawner gets no node from it", fn.Describe()).
			Related(write.At(), role).Help("return the node at once, and wait in the node's own `_ready`")
		return
	}
	returns := slices.ContainsFunc(fn.Returns, func(stmt *parser.Return) bool { return stmt.Value != nil })
	if result := fn.Result(); !returns && len(fn.Class.Subclasses) == 0 || returns && !result.IsNull() && !result.MayBe("Node") {
		p.Report(fn.At(), "%s returns no node, so nothing is spawned", fn.Describe()).
			Related(write.At(), role).Help("return the result of `instantiate()`")
		return
	}
	for _, call := range p.addsOfResult(fn) {
		p.Report(call.At(), "%s adds the node that it returns, which the spawner adds too, so one of the two fails", fn.Describe()).
			Related(write.At(), role).Help("remove this call")
	}
}

// certainWait returns an await that suspends a function whatever state the game is in, or nil.
// `if not loaded: await finished` is none, since the game can see to it that `loaded` is set first.
func (p *pass) certainWait(fn *resolve.Func) *parser.Await {
	find := func(fn *resolve.Func, waits func(*resolve.Func) bool) *parser.Await {
		for _, await := range fn.Awaits {
			if !p.Flow.Suspends(fn, await) || p.dependsOnState(fn, await) {
				continue
			}
			call := flow.CallIn(fn, await.X)
			if call == nil || fn.Eval(await.X).Name == "Signal" {
				return await
			}
			if callees, _ := call.Callees(); slices.ContainsFunc(callees, waits) {
				return await
			}
		}
		return nil
	}
	return find(fn, flow.NewBoolSolver(func(fn *resolve.Func, waits func(*resolve.Func) bool) bool { return find(fn, waits) != nil }).Get)
}

// dependsOnState reports whether a test on the way to a place is about neither the peer's role nor a parameter.
func (p *pass) dependsOnState(fn *resolve.Func, site parser.Node) bool {
	isParameter := func(part resolve.Expr) bool { return slices.Contains(fn.Params, part.Func.LocalIn(part.Syntax)) }
	return slices.ContainsFunc(p.Flow.Graph(fn).Tests(site), func(test *flow.Test) bool {
		return !p.Runs.TestsRole(fn, test) && !flow.Contains(fn, test.Cond, isParameter)
	})
}

// addsOfResult returns the calls by which a function, or a helper of it, puts the node that it returns into the tree.
func (p *pass) addsOfResult(fn *resolve.Func) []*resolve.Call {
	var adds []*resolve.Call
	for _, runner := range p.Flow.RunFrom(fn) {
		adds = append(adds, lists.Filter(runner.Calls, func(call *resolve.Call) bool {
			if !p.API.Does(call, api.AddsNode) || len(call.Args) == 0 {
				return false
			}
			return slices.ContainsFunc(fn.Returns, func(stmt *parser.Return) bool {
				if runner == fn {
					return flow.SameVariable(fn, stmt.Value, call.Args[0]) && p.Flow.Graph(fn).Reaches(call.Syntax, stmt)
				}
				return p.Runs.OnlyRoleTests(runner, call.Syntax) && p.passesThrough(resolve.Expr{Func: fn, Syntax: stmt.Value}, call)
			})
		})...)
	}
	return adds
}

// passesThrough reports whether a node comes from the helper that makes an add, or is handed to that helper as the node to add.
func (p *pass) passesThrough(node resolve.Expr, add *resolve.Call) bool {
	helper := add.Func
	if maker := makerOf(node); maker != nil && slices.Contains(p.Flow.Runs(maker), helper) {
		return slices.ContainsFunc(helper.Returns, func(stmt *parser.Return) bool { return flow.SameVariable(helper, stmt.Value, add.Args[0]) })
	}
	index := slices.Index(helper.Params, helper.LocalIn(add.Args[0]))
	return index >= 0 && slices.ContainsFunc(p.CallGraph.CallSites(helper), func(edge *flow.Edge) bool {
		given, known := flow.ArgumentFor(edge, index)
		return known && given.Func == node.Func && flow.SameVariable(node.Func, given.Syntax, node.Syntax)
	})
}

// setOnServerOnly reports whether a write gives a spawn_function to a spawner in use that clients never give one.
func (p *pass) setOnServerOnly(write *resolve.Write) bool {
	return p.Tree.HostsAndJoins() && slices.ContainsFunc(p.Ops.Spawns(), func(spawn *netops.Spawn) bool {
		return spawn.Add == nil && spawn.Spawner.Is(write.On()) && !slices.ContainsFunc(spawn.Spawner.FunctionWrites(), func(other *resolve.Write) bool {
			return p.Runs.PeersAt(other.Func, other.Syntax)&role.Client != 0
		})
	}) && p.Runs.PeersAt(write.Func, write.Syntax) != 0
}
