package spawning

import (
	"maps"
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lazy"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/runs"
	"gdnetlint/internal/taint"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func divergingRandom() *rule.Rule {
	const chest = `-- chest.gd --
extends Area2D

func hide_again() -> void:
	if multiplayer.is_server():
`
	return rule.Define(rule.Rule{
		Name: "diverging-random", Topic: rule.TopicSpawners, Severity: finding.Warning,
		Summary: "Each peer draws its own random value for something that all should agree on",
		Harm: "Every peer runs a `spawn_function`, a broadcast RPC and the `_ready` of a spawned node or a level for itself, with its own random numbers, " +
			"clock and controls. What it places, names or chooses by them differs from peer to peer, and Godot prints nothing. " +
			"Draw the value once, and send it as spawn data or as an argument. " +
			"It is a note for a choice that is read from a control, and for a script's variable outside a `spawn_function`.",
		Quiet: "The game seeds the generator; the value goes into sounds, particles or other effects; a synchronizer replicates the property, " +
			"or an RPC assigns it too; no client reads the variable; a test may keep some peers out. " +
			"The clock counts only as a node's name.",
		Example: rule.Example{
			Bad: chest + `		move.rpc()

@rpc("call_local", "reliable")
func move() -> void:
	position = Vector2(randf() * 1000, 0)
`,
			Good: chest + `		move.rpc(Vector2(randf() * 1000, 0))

@rpc("call_local", "reliable")
func move(to: Vector2) -> void:
	position = to
`,
		},
	}, checkDivergingRandom, model.Ops, model.Runs, model.Taint)
}

// sharedEvents is the code that every peer runs for one event.
type sharedEvents struct {
	*pass
	paths *flow.Paths
	// seededGlobally and seedsGenerators are set when peers may share a seed.
	seededGlobally, seedsGenerators bool
	// shuffled holds the lists that each peer puts in an order of its own, with the call that does it.
	shuffled map[*resolve.Var]*resolve.Call
	// shared holds whether the peers should agree on a member, and nothing makes them.
	shared lazy.Map[*resolve.Var, bool]
}

func checkDivergingRandom(p *pass) {
	starts := p.sharedStarts()
	if len(starts) == 0 {
		return
	}
	isStart := lists.SetOf(starts)
	s := &sharedEvents{
		pass: p, shuffled: map[*resolve.Var]*resolve.Call{},
		seedsGenerators: len(p.Writes("seed")) > 0, seededGlobally: slices.ContainsFunc(p.Calls("seed"), (*resolve.Call).Global),
	}
	s.paths = p.CallGraph.Paths(flow.Search{
		From: api.SpawnFunction | api.RPC | api.Start, Avoid: flow.Unsure | flow.Remote,
		Starts: func(edge *flow.Edge) bool { return isStart[edge.To.Func] },
		Through: func(fn *resolve.Func, site parser.Node) bool {
			return p.Runs.Passing(fn, site)&role.Anyone == role.Anyone && p.Runs.GuardAt(fn, site) == runs.Understood
		},
	})
	funcs, draws := p.Flow.Below(flow.Unsure|flow.Remote, starts...), false
	for _, fn := range funcs {
		for _, call := range fn.Calls {
			if !s.draws(call) {
				continue
			}
			if draws = true; call.Name == "shuffle" && fn.Variable(call.Receiver) != nil {
				s.shuffled[fn.Variable(call.Receiver)] = call
			}
		}
	}
	if draws {
		s.checkDraws(funcs)
	}
	s.checkChoices(lists.SetOf(funcs))
}

// sharedStarts returns the spawn functions, the RPCs that are only broadcast, and what a spawned node or a networked level runs as it appears.
func (p *pass) sharedStarts() (starts []*resolve.Func) {
	for _, rpc := range p.Ops.RPCs() {
		if !rpc.CallLocal {
			continue
		}
		if slices.ContainsFunc(p.Ops.SendsOf(rpc.Func.Class, rpc.Name), func(send *netops.Send) bool { return !send.Targeted }) {
			starts = append(starts, rpc.Func)
		}
	}
	var scenes []*project.Scene
	for _, spawner := range p.Ops.Spawners() {
		starts = append(starts, spawner.Functions()...)
		scenes = append(append(scenes, spawner.Listed().Scenes...), spawner.Custom()...)
	}
	for _, scene := range append(scenes, p.rollingLevels()...) {
		for class := range p.ClassAt(scene.Root()).Lineage() {
			starts = append(starts, class.Init, class.OnReady, class.Method("_ready"), class.Method("_enter_tree"))
		}
	}
	return slices.DeleteFunc(starts, func(fn *resolve.Func) bool { return fn == nil || flow.IsTestOrEditorCode(fn) })
}

// rollingLevels returns the networked scenes that clients change to, if the root's own script draws random numbers.
func (p *pass) rollingLevels() (levels []*project.Scene) {
	byClients := func(change *resolve.Call) bool { return p.Runs.PeersAt(change.Func, change.Syntax)&role.Client != 0 }
	seen := map[*resolve.Class]bool{}
	for _, call := range p.Calls(p.API.Names(api.Rolls)...) {
		if seen[call.Func.Class] {
			continue
		}
		seen[call.Func.Class] = true
		for _, node := range call.Func.Class.Nodes() {
			if node.Scene != nil && node.Parent == nil && netops.FindBelow(node, p.isNetworked) && slices.ContainsFunc(p.Ops.SceneChanges(node.Scene), byClients) {
				levels = append(levels, node.Scene)
			}
		}
	}
	return levels
}

// draws reports whether a call, which may be nil, gives each peer that runs a shared event its own random number or time.
func (s *sharedEvents) draws(call *resolve.Call) bool {
	switch s.API.Call(call).Does {
	case api.Rolls:
		seeded := s.seededGlobally
		if call.Receiver != nil && api.Values(call).Transfer != api.Picks && call.Name != "shuffle" {
			seeded = s.seedsGenerators || !call.Engine("RandomNumberGenerator")
		}
		if own, _ := call.Callees(); seeded || len(own) > 0 {
			return false
		}
	case api.ReadsClock:
	default:
		return false
	}
	return s.paths.Reach(call.Func, call.Syntax)
}

// drawAt returns the call that an expression is or, for a shuffled list, the one that shuffles it.
func (s *sharedEvents) drawAt(expr resolve.Expr) *resolve.Call {
	if call := flow.CallAt(expr.Func, expr.Syntax); call != nil || len(s.shuffled) == 0 {
		return call
	}
	return s.shuffled[expr.Func.Variable(expr.Syntax)]
}

func (s *sharedEvents) influenceOf(operation api.Operation) *taint.Influence {
	return s.Taint.Influence(taint.Cause{
		Is: func(expr resolve.Expr) bool {
			call := s.drawAt(expr)
			return s.API.Does(call, operation) && s.draws(call)
		},
		Through: func(expr resolve.Expr, _ *resolve.Var) bool { return s.paths.Reach(expr.Func, expr.Syntax) },
		Along: func(edge *flow.Edge) bool {
			return edge.Sure && (!edge.FromCode() || s.paths.Reach(edge.From, edge.Site))
		},
	})
}

// outcome is something that a shared event does, which peers should agree on.
type outcome struct {
	fn       *resolve.Func
	site     parser.Node
	values   []parser.Expr
	what     string
	severity finding.Severity
}

func (s *sharedEvents) checkDraws(funcs []*resolve.Func) {
	chance, clock := s.influenceOf(api.Rolls), s.influenceOf(api.ReadsClock)
	reported := map[*resolve.Call]rule.Report{}
	for _, fn := range funcs {
		for _, result := range s.outcomes(fn) {
			path := s.paths.To(fn, result.site)
			if path == nil {
				continue
			}
			draw, found := chance.On(fn, result.site, result.values...)
			if !found && result.what == nodeName {
				draw, found = clock.On(fn, result.site, result.values...)
				found = found && flow.Contains(fn, result.values[0], func(part resolve.Expr) bool { return part == draw })
			}
			if !found {
				continue
			}
			call := s.drawAt(draw)
			if earlier, ok := reported[call]; ok {
				if earlier.Finding.Severity < result.severity {
					earlier.Severity(result.severity).Related(fn.Locate(result.site), "it decides %s too", result.what)
				}
				continue
			}
			reported[call] = s.Report(call.At(), "each peer gets its own result from `%s`, so they disagree on %s", call.Name, result.what).
				Severity(result.severity).Related(fn.Locate(result.site), "it takes effect here").Because(sharedBy(path)).
				Help("draw the value on one peer, and send it as spawn data, as an RPC's argument or through a synchronizer")
		}
	}
}

func sharedBy(path flow.Path) *flow.Evidence {
	start := path.Start()
	return &flow.Evidence{At: start.At(), Says: "every peer runs " + start.Describe() + " for itself"}
}

const nodeName = "a node's name"

func (s *sharedEvents) outcomes(fn *resolve.Func) (found []outcome) {
	for _, write := range fn.Writes {
		if write.Name == "name" && write.Local == nil && write.Value != nil && netops.HasRPCs(write.On().Class) {
			found = append(found, outcome{fn, write.Syntax, []parser.Expr{write.Value}, nodeName, finding.Warning})
		}
	}
	for _, call := range fn.Calls {
		if s.API.Does(call, api.ChangesScene) {
			found = append(found, outcome{fn, call.Syntax, call.Args, "the next scene", finding.Warning})
		}
		if call.Name != "shuffle" {
			continue
		}
		if list := fn.Variable(call.Receiver); list != nil && list.Member && s.isShared(list) {
			found = append(found, outcome{fn, call.Syntax, []parser.Expr{call.Receiver}, "the order of `" + list.Name + "`", finding.Note})
		}
	}
	for _, change := range s.Taint.OwnChanges(fn) {
		result := outcome{fn: fn, site: change.Site, what: "`" + change.Name + "`", severity: finding.Warning}
		if change.Write != nil {
			result.values = []parser.Expr{change.Write.Value}
		} else {
			result.values = flow.CallAt(fn, change.Site).Args
		}
		switch {
		case change.Kind == taint.Spawns && len(result.values) > 0:
			result.what, result.severity = "what is added", severityFor(fn.Eval(result.values[0]))
		case change.Kind == taint.ChangesPosition && change.Write != nil && change.Member == nil:
			if s.keptInPlace(change.Write) {
				continue
			}
			result.severity = severityFor(placed(change.Write))
		case change.Member == nil || change.Write == nil || change.Write.Key != nil || !s.isShared(change.Member):
			continue
		case !s.Ops.InSpawnFunction(fn):
			result.severity = finding.Note
		}
		if result.severity != 0 && !slices.Contains(result.values, nil) {
			found = append(found, result)
		}
	}
	return found
}

// placed returns the node whose position, or a part of it, a write sets.
func placed(write *resolve.Write) *resolve.Value {
	if on := write.On(); on.IsObject() || write.Receiver == nil || flow.LastName(write.Receiver) == "" {
		return on
	}
	return flow.OwnerOfName(resolve.Expr{Func: write.Func, Syntax: write.Receiver})
}

// severityFor says how much it matters where a node is: it is 0 unless the node is known to take part in the game.
func severityFor(node *resolve.Value) finding.Severity {
	acts := func(part *project.Node) bool {
		return slices.ContainsFunc([]string{"CollisionObject2D", "CollisionObject3D", "MultiplayerSynchronizer"}, resolve.Type{Name: part.Class()}.Is)
	}
	if netops.HasRPCs(node.Class) || node.Is("CollisionObject2D") || node.Is("CollisionObject3D") ||
		slices.ContainsFunc(node.Nodes, func(root *project.Node) bool { return netops.FindBelow(root, acts) }) {
		return finding.Warning
	}
	return 0
}

// keptInPlace reports whether a synchronizer, a rollback addon or an RPC may correct where a write puts a node.
func (s *sharedEvents) keptInPlace(write *resolve.Write) bool {
	node := placed(write)
	synchronizes := func(part *project.Node) bool {
		_, rollsBack := part.Property("state_properties")
		return part.Class() == "MultiplayerSynchronizer" || rollsBack || part.Opaque()
	}
	if node.Partial && !node.Self || slices.ContainsFunc(node.Nodes, func(root *project.Node) bool { return netops.FindBelow(root, synchronizes) }) {
		return true
	}
	return slices.ContainsFunc(slices.Collect(maps.Values(s.Ops.Table(node.Class).ByName)), func(rpc *netops.RPC) bool {
		return rpc.Func != write.Func && slices.ContainsFunc(rpc.Func.Params, func(param *resolve.Var) bool {
			return param.Declared().Name == "" || runs.IsQuantity(param.Declared().Name)
		}) && slices.ContainsFunc(rpc.Func.Writes, func(other *resolve.Write) bool { return api.Places(other.Name) })
	})
}

// isShared reports whether clients read a member that keeps its value, unlike a countdown or a phase,
// and that neither a synchronizer nor an RPC's argument may set.
func (s *sharedEvents) isShared(member *resolve.Var) bool {
	return s.shared.Get(member, func() bool {
		writes, _ := member.Writes()
		return !s.Ops.Replicates(member.Name) && !slices.ContainsFunc(writes, func(write *resolve.Write) bool {
			received := s.Ops.RPCOf(write.Func) != nil && write.Value != nil && flow.Contains(write.Func, write.Value, isParameter)
			return received || write.Op != "=" && member.Value().Name == "float"
		}) && s.readByClients(member)
	})
}

func isParameter(expr resolve.Expr) bool {
	local := expr.Func.LocalIn(expr.Syntax)
	return local != nil && local.Param != nil
}

func (s *sharedEvents) readByClients(member *resolve.Var) bool {
	return slices.ContainsFunc(s.Taint.Mentioning(member), func(read resolve.Expr) bool {
		assign, isAssigned := read.Func.Parent(read.Syntax).(*parser.Assign)
		return (!isAssigned || assign.Target != read.Syntax) && !s.onlyPrepares(read.Func) && s.Runs.SurelyAt(read.Func, read.Syntax, role.Client&role.Others)
	})
}

// onlyPrepares reports whether a function is a spawn function's helper that changes nothing, so that what is done with its result counts instead.
func (s *sharedEvents) onlyPrepares(fn *resolve.Func) bool {
	return s.Ops.InSpawnFunction(fn) && len(fn.Returns) > 0 && len(s.Taint.OwnChanges(fn)) == 0
}

// checkChoices reports a broadcast RPC that builds the game from what each peer has chosen in a control of its own.
func (s *sharedEvents) checkChoices(shared map[*resolve.Func]bool) {
	var reads []resolve.Expr
	for _, call := range s.API.Calls(s.Program, api.ReadsChoice) {
		if shared[call.Func] && call.On().Is("Control") && !s.setsChoice(call.On()) {
			reads = append(reads, resolve.Expr{Func: call.Func, Syntax: call.Syntax})
		}
	}
	for _, name := range s.API.Names(api.ReadsChoice) {
		for _, read := range s.Mentions(name) {
			if _, selects := read.Syntax.(*parser.Selector); selects && shared[read.Func] && flow.OwnerOfName(read).Is("BaseButton") && !s.setsChoice(flow.OwnerOfName(read)) {
				reads = append(reads, read)
			}
		}
	}
	trace := s.Taint.Trace(taint.Search{Avoid: taint.Kept | taint.Sent})
	for _, read := range reads {
		path := s.paths.To(read.Func, read.Syntax)
		if path == nil || path.First().Trigger != api.RPC {
			continue
		}
		uses := trace.Uses(taint.FromExpr(read))
		if slices.ContainsFunc(uses, func(use *taint.Use) bool { return s.Ops.SendAt(use.Call) != nil }) {
			continue
		}
		if index := slices.IndexFunc(uses, s.buildsGame); index >= 0 {
			s.Report(read.At(), "each peer reads its own control here, so they may build different games").
				Severity(finding.Note).Related(uses[index].At(), "the choice takes effect here").Because(sharedBy(path)).
				Help("read the control on the sender, and pass the choice as an argument of the RPC")
		}
	}
}

// setsChoice reports whether code or a synchronizer may keep a control the same on all peers.
func (s *sharedEvents) setsChoice(control *resolve.Value) bool {
	setByRPC := func(fn *resolve.Func, on *resolve.Value) bool {
		return slices.ContainsFunc(control.Nodes, on.Holds) && s.Runs.TriggersOf(fn)&(api.RPC|api.Replicated) != 0
	}
	return slices.ContainsFunc(s.API.Names(api.ReadsChoice), func(name string) bool {
		return s.Ops.Replicates(name) || slices.ContainsFunc(s.Writes(name), func(write *resolve.Write) bool { return setByRPC(write.Func, write.On()) })
	}) || slices.ContainsFunc(s.Calls("select", "set_pressed_no_signal"), func(call *resolve.Call) bool { return setByRPC(call.Func, call.On()) })
}

// buildsGame reports whether a value is used in a function that adds a node, or changes the scene.
func (s *sharedEvents) buildsGame(use *taint.Use) bool {
	if use.Kind == taint.Argument && len(taint.LikelyCallees(use.Call)) > 0 {
		return false
	}
	return slices.ContainsFunc(use.Func.Calls, func(call *resolve.Call) bool { return s.API.Does(call, api.AddsNode, api.ChangesScene) })
}
