package spawning

import (
	"cmp"
	"regexp"
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/runs"
	"gdnetlint/internal/tree"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func autoNodeName() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "auto-node-name", Topic: rule.TopicSpawners, Severity: finding.Warning,
		Summary: "A networked node can get a generated name such as `@Node@2`",
		Harm: "Peers find a node by its path. A node with no name, or with a name that a sibling has, is called `@Class@N`, where N counts every " +
			"such node in the process, so it differs between peers. RPCs and synchronizers at or below it then miss, and a spawner refuses it. " +
			"Give it a name that every peer agrees on, or pass `true` as the second argument of `add_child`. " +
			"The rule also reports such a name saved in a networked scene or written in a node path.",
		Quiet: "It is the scene's only instance; it is named first, by a helper or by its own script; a `spawn_function` returns it; nothing addresses it, as with a local effect.",
		GodotPrints: []string{
			"Unable to auto-spawn node with reserved name: NAME. Make sure to add your replicated scenes via 'add_child(node, true)' to produce valid names.",
			"Failed to get path from RPC: PATH.",
			"Invalid packet received. Requested node was not found.",
		},
		Fix: "Passes `true` to `add_child` or `add_sibling`. Safe for a spawner's child that only the server adds, which is not replicated without it. " +
			"Otherwise unsafe: the node's name changes, and peers agree on it only if they add their nodes in the same order. " +
			"Not offered when clients add the spawner's child too, since the server's copy would then clash with theirs.",
		Example: rule.Example{
			Shared: `-- chat.gd --
extends Node

func say(text: String) -> void:
	hear.rpc(text)

@rpc("any_peer", "call_local")
func hear(text: String) -> void:
	print(text)
`,
			Bad: `-- main.gd --
extends Node

func _ready() -> void:
	add_child(preload("res://chat.gd").new())
`,
			Good: `-- main.gd --
extends Node

func _ready() -> void:
	var chat: Node = preload("res://chat.gd").new()
	chat.name = "Chat"
	add_child(chat)
`,
		},
	}, checkAutoNodeName, model.Ops, model.Tree, model.Pairing, model.Runs, model.Wire)
}

var generatedName = regexp.MustCompile(`(?:^|/)(@\w+@\d+)(?:$|[/:])`)

func checkAutoNodeName(p *pass) {
	if !p.Ops.Multiplayer() {
		return
	}
	ancestors := p.findAncestors()
	for _, add := range p.pathAdds(ancestors) {
		if !add.Readable && p.Runs.Misnamed(add) == nil {
			checkAddedName(p, add, ancestors)
		}
	}
	for _, scene := range p.Scenes {
		checkSavedNames(p, scene)
	}
	for _, mention := range p.Mentions(resolve.AtSign) {
		if name := generatedName.FindStringSubmatch(nodePathIn(mention)); name != nil && !flow.IsTestOrEditorCode(mention.Func) {
			p.Report(mention.At(), "this path relies on the generated name `%s`, whose number differs between peers", name[1]).
				Help("name the node when you add it, and use that name here")
		}
	}
}

func checkAddedName(p *pass, add *netops.Add, ancestors ancestry) {
	const advice = "set its `name` to something that every peer agrees on before adding it, or pass `true` as the second argument"
	const title = "Pass `true` for a readable name"
	subject := func() string { return rule.Code(add.Func.Text(add.Args[0])) }
	if len(add.Child.Nodes) == 0 && add.Child.Exact {
		if addressed := p.addressed(add, ancestors); addressed != nil && !p.Ops.Naming(add).Given {
			p.Report(add.At(), "%s is added with no name, so it is called `@%s@N` with a number that differs between peers", subject(), add.Child.Name).
				Because(addressed).Help(advice).UnsafeFix(title, readableName(add))
		}
		return
	}
	for _, scene := range add.Scenes {
		addressed, harm := p.Pairing.Networked(scene), "differs between peers"
		spawner := p.Ops.SpawnerFor(add, scene)
		if spawner != nil {
			addressed, harm = &flow.Evidence{At: spawner.At(), Says: "this spawner replicates it"}, "the spawner refuses to replicate"
		}
		if addressed == nil {
			continue
		}
		if naming := p.Ops.Naming(add); naming.Given && naming.Fixed == "" {
			return
		}
		if siblings := p.siblings(add, scene); siblings != nil {
			found := p.Report(add.At(), "every %s after the first gets a name like `@%s@2`, which %s", subject(), add.Child.Name, harm).Because(siblings, addressed)
			if spawner != nil && p.Tree.OwnerOfSpawner(spawner) == tree.ServerOwned && p.Runs.SurelyAt(add.Func, add.Syntax, role.Client) {
				found.Help("add it on the server only and pass `true` as the second argument, or take the scene off the spawner's list if every peer makes its own")
				return
			}
			found.Help(advice).FixSafeIf(spawner != nil && len(add.Args) == 1 && onlyServerAdds(p, spawner, scene), title, readableName(add))
			return
		}
	}
}

// onlyServerAdds reports whether no client can put its own copy of a scene under a spawner, where a replicated one would clash with it.
func onlyServerAdds(p *pass, spawner *netops.Spawner, scene *project.Scene) bool {
	return !slices.ContainsFunc(p.Ops.AddsOf(scene), func(add *netops.Add) bool {
		return p.Ops.SpawnerFor(add, scene) == spawner && p.Runs.PeersAt(add.Func, add.Syntax)&role.Client != 0
	})
}

func readableName(add *netops.Add) rule.Edit {
	script := add.Func.Class.Script
	if len(add.Args) > 1 {
		if literal, ok := add.Args[1].(*parser.Bool); ok {
			return rule.Replace(script, literal, "true")
		}
		return rule.Edit{}
	}
	// The node may be an argument of bind or call_deferred.
	if holder, ok := add.Func.Parent(add.Args[0]).(*parser.Call); ok {
		return rule.AppendArgument(script, holder, "true")
	}
	return rule.Edit{}
}

func checkSavedNames(p *pass, scene *project.Scene) {
	for _, decl := range scene.Decls {
		if decl.Name == "" || decl.Name[0] != '@' || !generatedName.MatchString(decl.Name) {
			continue
		}
		if networked := p.Pairing.Networked(scene); networked != nil {
			p.Report(scene.Locate(decl.Section.Span), "`%s` is a generated name, saved in a networked scene", decl.Name).
				On(decl.Node()).Because(networked).
				Help("rename the node: Godot reserves such names, and can give the same one to a node that is added at run time")
		}
	}
}

// nodePathIn returns the path that a $ expression or a string is used as, or "".
func nodePathIn(expr resolve.Expr) string {
	switch syntax := expr.Syntax.(type) {
	case *parser.GetNode:
		return syntax.Path
	case *parser.String:
		if syntax.Kind == parser.NodePath {
			return syntax.Value
		}
		if parent, ok := expr.Func.Parent(syntax).(*parser.Call); ok {
			if slices.Contains([]string{"get_node", "get_node_or_null", "has_node", "NodePath"}, expr.Func.CallAt(parent).Name) {
				return syntax.Value
			}
		}
	}
	return ""
}

// pathAdds returns the adds that can bear on a path which peers address: [Game.Adds], and those of the plain nodes above an addressed one.
func (p *pass) pathAdds(ancestors ancestry) []*netops.Add {
	adds := slices.Clone(p.Ops.Adds())
	for origin := range ancestors {
		adds = append(adds, p.Ops.PlainAddsFrom(origin.Func, origin)...)
	}
	return adds
}

// addressed returns what makes peers address the added node, or one below it, by its path; nil if nothing is known to.
func (p *pass) addressed(add *netops.Add, ancestors ancestry) *flow.Evidence {
	if evidence := p.addressedItself(add); evidence != nil {
		return evidence
	}
	for _, origin := range add.Child.Origins {
		if below := ancestors[origin]; below != nil {
			return &flow.Evidence{At: below.At(), Says: "a networked node is added below it here"}
		}
	}
	return nil
}

func (p *pass) addressedItself(add *netops.Add) *flow.Evidence {
	for _, scene := range add.Scenes {
		if evidence := p.Pairing.Networked(scene); evidence != nil {
			return evidence
		}
	}
	if len(add.Scenes) == 0 {
		for _, class := range add.Child.Classes {
			if evidence := p.Pairing.UsesRPCs(class); evidence != nil {
				return evidence
			}
		}
		if add.Child.Is("MultiplayerSpawner") {
			return &flow.Evidence{At: add.Child.Origins[0].At(), Says: "clients find a spawner by its path"}
		}
		// One in a spawned scene is found through the spawn instead.
		if add.Child.Is("MultiplayerSynchronizer") && len(p.Ops.Spawners()) == 0 {
			return &flow.Evidence{At: add.Child.Origins[0].At(), Says: "peers find a synchronizer by its path"}
		}
	}
	return nil
}

// ancestry maps what makes each node above an addressed one to the add just below it.
type ancestry = map[resolve.Expr]*netops.Add

func (p *pass) findAncestors() map[resolve.Expr]*netops.Add {
	below := map[resolve.Expr]*netops.Add{}
	queue := lists.Filter(p.Ops.Adds(), func(add *netops.Add) bool { return p.addressedItself(add) != nil })
	for ; len(queue) > 0; queue = queue[1:] {
		for _, origin := range queue[0].Parent().Origins {
			if below[origin] == nil {
				below[origin] = queue[0]
				queue = append(queue, p.Ops.AddsFrom(origin)...)
			}
		}
	}
	return below
}

// siblings returns why an add can give one parent a second instance of a scene while it has the first; nil if nothing shows that.
func (p *pass) siblings(add *netops.Add, scene *project.Scene) *flow.Evidence {
	if p.replaces(add.Func, add.Syntax) {
		return nil
	}
	if name := p.Ops.AuthorityFromName(scene); name != nil && !p.Ops.Naming(add).Given {
		return &flow.Evidence{At: name.At(), Says: "the scene takes its authority from its name, so there is one for each player"}
	}
	if variesByCall(add) {
		return nil
	}
	graph := p.Flow.Graph(add.Func)
	for _, other := range p.Ops.AddsOf(scene) {
		sameParent := other.Receiver == nil && add.Receiver == nil ||
			other.Receiver != nil && add.Receiver != nil && other.Func.Text(other.Receiver) == add.Func.Text(add.Receiver)
		if other != add && other.Func == add.Func && sameParent && !p.Ops.Naming(other).Given && graph.Reaches(other.Syntax, add.Syntax) {
			return &flow.Evidence{At: other.At(), Says: "the first one is added here"}
		}
	}
	// A parent that is self, or lies below it, is another node for each object.
	return p.repeated(add.Func, add.Syntax, !sharedParent(add))
}

// variesByCall reports whether the parent can be another node each time.
func variesByCall(add *netops.Add) bool {
	return flow.Contains(add.Func, add.Receiver, func(part resolve.Expr) bool {
		if name, ok := part.Syntax.(*parser.Ident); ok {
			local := part.Func.Local(name)
			return local != nil && (flow.Source(part.Func, name).Syntax == part.Syntax || len(part.Value().Origins) > 0)
		}
		return false
	})
}

func sharedParent(add *netops.Add) bool {
	return add.Name == "add_sibling" || flow.Contains(add.Func, add.Receiver, func(part resolve.Expr) bool {
		name := flow.LastName(part.Syntax)
		return name == "get_parent" || name == "get_tree" || slices.ContainsFunc(part.Value().Nodes, func(node *project.Node) bool { return node.Scene == nil })
	})
}

// replaces reports whether code first frees something, or goes on only if something is not there yet.
func (p *pass) replaces(fn *resolve.Func, site parser.Node) bool {
	graph := p.Flow.Graph(fn)
	for _, call := range fn.Calls {
		if call.Syntax.End <= site.Range().Start && p.removesNode(call, 1) && graph.Reaches(call.Syntax, site) {
			return true
		}
	}
	return slices.ContainsFunc(graph.Tests(site), func(test *flow.Test) bool { return testsPresence(fn, test) })
}

func (p *pass) removesNode(call *resolve.Call, depth int) bool {
	if call.Name == "queue_free" || call.Name == "free" || call.Name == "remove_child" {
		return call.Receiver != nil || call.Name == "remove_child"
	}
	return depth > 0 && slices.ContainsFunc(p.Flow.Runs(call), func(callee *resolve.Func) bool {
		return slices.ContainsFunc(callee.Calls, func(inner *resolve.Call) bool { return p.removesNode(inner, depth-1) })
	})
}

// testsPresence reports whether a test is of a member that the function itself sets, or of a node with a fixed name.
func testsPresence(fn *resolve.Func, test *flow.Test) bool {
	return flow.Contains(fn, test.Cond, func(part resolve.Expr) bool {
		if call := flow.CallIn(part.Func, part.Syntax); call != nil && (call.Name == "has_node" || call.Name == "get_node_or_null") {
			_, fixed := call.Arg(0).Text()
			return fixed
		}
		v := part.Func.Variable(part.Syntax)
		return v != nil && v.Member && slices.ContainsFunc(fn.Writes, func(write *resolve.Write) bool {
			return write.Name == v.Name && write.Key == nil && write.Op == "=" && write.Assigned().Name != "float" && write.Assigned().Name != "int"
		})
	})
}

// repeated returns why a place runs many times, on one object if sameObject is set; nil if nothing shows that.
func (p *pass) repeated(fn *resolve.Func, site parser.Node, sameObject bool) (evidence *flow.Evidence) {
	if evidence = p.inLoop(fn, site); evidence != nil {
		return evidence
	}
	p.CallGraph.Ascend(fn, func(edge *flow.Edge) flow.Verdict {
		// A call on another object may be on a new one each time.
		fresh := edge.FromCode() && !edge.Same && edge.To.Func != nil && !p.single(edge.To.Func.Class)
		if !edge.Sure || edge.Connection != nil && edge.Connection.OneShot || sameObject && fresh {
			return flow.Skip
		}
		var verdict flow.Verdict
		if evidence, verdict = p.repeatedBy(edge); evidence != nil {
			return flow.Stop
		}
		return verdict
	})
	return evidence
}

func (p *pass) inLoop(fn *resolve.Func, site parser.Node) *flow.Evidence {
	graph := p.Flow.Graph(fn)
	if loop := graph.At(site).Loop; loop != nil && graph.Reaches(site, site) && !picksOne(fn, graph, site, loop) {
		return &flow.Evidence{At: fn.Locate(loopHead(loop)), Says: "this loop adds several"}
	}
	return nil
}

// repeatedBy returns why an edge is taken many times or, if nothing shows that, whether what leads to it matters.
func (p *pass) repeatedBy(edge *flow.Edge) (*flow.Evidence, flow.Verdict) {
	from, site := edge.From, edge.Site
	switch {
	case edge.Kind == flow.Fired:
		return p.recurs(edge.Connection), flow.Skip
	case !edge.FromCode():
		return nil, flow.Follow
	case p.replaces(from, site) || p.awaitsCount(from, site):
		return nil, flow.Skip
	case edge.Kind == flow.Sent:
		// Each of the peers that a loop sends to gets the call once.
		if _, fixed := p.Ops.SendOn(edge).PeerID(); !fixed {
			return nil, flow.Skip
		}
	}
	if p.Flow.TriggerOf(from)&(api.Tick|api.Input) == 0 {
		return cmp.Or(p.inLoop(from, site), p.calledAgain(edge)), flow.Follow
	}
	// Most of what these do happens once, when a state changes. Firing a weapon does not.
	if slices.ContainsFunc(p.Flow.Graph(from).Tests(site), func(test *flow.Test) bool { return test.Holds && runs.ReadsInput(from, test.Cond) }) {
		return &flow.Evidence{At: from.Locate(site), Says: "the player's input leads here again and again"}, flow.Stop
	}
	return p.calledAgain(edge), flow.Skip
}

// picksOne reports whether a loop only searches for the one element that equals something.
func picksOne(fn *resolve.Func, graph *flow.Graph, site parser.Node, loop parser.Stmt) bool {
	return slices.ContainsFunc(graph.Tests(site), func(test *flow.Test) bool {
		comparison, ok := test.Cond.(*parser.Binary)
		return loop.Range().Contains(test.Cond.Range()) && (test.Case != nil && test.Holds ||
			ok && (comparison.Op == "==") == test.Holds && (comparison.Op == "==" || comparison.Op == "!=") && !fn.Eval(comparison.Y).IsNull())
	})
}

func loopHead(loop parser.Stmt) parser.Span {
	span := loop.Range()
	switch loop := loop.(type) {
	case *parser.For:
		span.End = loop.In.Range().End
	case *parser.While:
		span.End = loop.Cond.Range().End
	}
	return span
}

// calledAgain returns a call if its function has just made the same one. With arguments, the two could add different scenes.
func (p *pass) calledAgain(second *flow.Edge) *flow.Evidence {
	fn := second.To.Func
	if fn == nil || len(fn.Params) > 0 || !second.Same || second.Kind == flow.Sent {
		return nil
	}
	graph := p.Flow.Graph(second.From)
	for _, first := range p.CallGraph.Into(fn) {
		if first != second && first.Kind == second.Kind && first.From == second.From && first.Same &&
			slices.Equal(graph.Tests(first.Site), graph.Tests(second.Site)) && graph.Reaches(first.Site, second.Site) {
			return &flow.Evidence{At: second.From.Locate(second.Site), Says: "it is called a second time here"}
		}
	}
	return nil
}

// awaitsCount reports whether a place runs only when some count has reached a number, as when the lobby is full.
func (p *pass) awaitsCount(fn *resolve.Func, site parser.Node) bool {
	return slices.ContainsFunc(p.Flow.Graph(fn).Tests(site), func(test *flow.Test) bool {
		comparison, ok := test.Cond.(*parser.Binary)
		return ok && test.Holds && (comparison.Op == "==" || comparison.Op == ">=") && flow.Contains(fn, comparison, func(part resolve.Expr) bool {
			return flow.LastName(part.Syntax) == "size" || flow.LastName(part.Syntax) == "len"
		})
	})
}

func (p *pass) recurs(connection *flow.Connection) *flow.Evidence {
	if connection.Trigger == api.Join && p.Pairing.MaxClients() != 1 {
		return &flow.Evidence{At: connection.At, Says: "this runs for each peer that connects"}
	}
	if connection.Name == "timeout" && len(connection.On.Nodes) == 1 && connection.Engine("Timer") && len(p.Writes("one_shot")) == 0 {
		if oneShot, set := connection.On.Nodes[0].Property("one_shot"); !set || !oneShot.Value.IsTrue() {
			return &flow.Evidence{At: connection.At, Says: "this runs each time the timer fires"}
		}
	}
	return nil
}

// single reports whether a class has one object in the whole game: it is an autoload.
func (p *pass) single(class *resolve.Class) bool {
	return slices.ContainsFunc(p.Autoloads, func(autoload *project.Autoload) bool { return p.ClassAt(autoload.Node).Derives(class) })
}
