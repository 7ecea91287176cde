package replication

import (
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
	"gdnetlint/internal/state"
	"gdnetlint/internal/taint"
	"gdnetlint/internal/tree"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func unreplicatedChange() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "unreplicated-change", Topic: rule.TopicState, Severity: finding.Warning,
		Summary: "One peer changes something that the others show, and nothing sends it",
		Harm: "Godot sends only what a synchronizer lists and what an RPC says. A sprite that only its owner animates slides about in one pose for " +
			"everyone else, a bar that only the server sets stays full on clients, and a bolt whose direction only the server knows stands still. " +
			"Godot prints nothing. Add the property to a MultiplayerSynchronizer, or let every peer work it out from a value that is replicated.",
		Quiet: "A synchronizer, spawn data, an RPC, a setter or an animation carries the change, or the other peers make it too; " +
			"the node is part of a camera or a HUD, or some peers hide it; the change is made as the node starts, or just before it is freed; " +
			"an addon's synchronizer lists the property; the server and the client are separate projects, or separate branches of the tree.",
		Example: rule.Example{
			Shared: playerGame,
			Bad: ownedPlayer + `
func _physics_process(_delta: float) -> void:
	if is_multiplayer_authority():
		velocity.x = Input.get_axis("ui_left", "ui_right") * 100.0
		move_and_slide()
		if velocity.x != 0.0:
			$Sprite.flip_h = velocity.x < 0.0
`,
			Good: ownedPlayer + `
func _physics_process(_delta: float) -> void:
	if is_multiplayer_authority():
		velocity.x = Input.get_axis("ui_left", "ui_right") * 100.0
		move_and_slide()
	if velocity.x != 0.0:
		$Sprite.flip_h = velocity.x < 0.0
`,
		},
	}, checkUnreplicatedChange, model.Ops, model.Tree, model.Pairing, model.Runs, model.Taint, model.State)
}

// unsent finds the changes that stay on one peer.
type unsent struct {
	*view
	sharedClasses lazy.Map[*resolve.Class, bool]
	shown         lazy.Value[map[parser.Node]*resolve.Var]
	stranded      lazy.Map[*resolve.Var, *state.Change]
}

// miss is a change of a look that other peers do not get.
type miss struct {
	*state.Change
	piece *state.Piece
	side  state.Side
	// shows is the replicated member that the change puts on show, or nil.
	shows *resolve.Var
}

func checkUnreplicatedChange(p *pass) {
	if !p.runsOnBothEnds() {
		return
	}
	u := &unsent{view: &view{pass: p}}
	var nodes []*project.Node
	var shared []*state.Change
	byNode := map[*project.Node][]miss{}
	for _, fn := range p.Funcs {
		inSharedCode := func(state.Place) bool { return u.isSharedCode(fn) }
		for _, change := range p.State.LooksChangedIn(fn, inSharedCode) {
			if p.State.SideOf(change.Place) == state.Shared {
				shared = append(shared, change)
			}
			if found, ok := u.missOf(change); ok {
				nodes = append(nodes, found.piece.Node)
				byNode[found.piece.Node] = append(byNode[found.piece.Node], found)
			}
		}
	}
	if len(nodes) > 0 {
		signalled := u.signalledChanges()
		for _, node := range nodes {
			u.reportLooks(lists.Filter(byNode[node], func(found miss) bool { return !signalled[found.Site] }))
			delete(byNode, node)
		}
	}
	u.reportMembers(shared)
}

func (u *unsent) isSharedCode(fn *resolve.Func) bool {
	return u.sharedClasses.Get(fn.Class, func() bool { return slices.ContainsFunc(fn.Class.Self().Nodes, u.isShared) }) && !flow.IsTestOrEditorCode(fn)
}

func (u *unsent) missOf(change *state.Change) (found miss, ok bool) {
	side := u.State.SideAfterStart(change.Place)
	if !isOneSided(side) {
		return found, false
	}
	found = miss{Change: change, side: side}
	if change.Look == api.Text || change.Look == api.Value {
		found.shows = u.shownMembers()[change.Site]
	}
	found.piece = u.everyPiece(change, func(piece *state.Piece) bool {
		return piece.Listing().Carrier != state.Synchronizer && u.isShared(piece.Node) && u.othersWouldSee(miss{change, piece, side, found.shows}) &&
			u.missed(change, piece, side) && !u.isPrivate(piece.Node) && (!u.isOnNewNode(change) || u.setsUpSpawned(change, piece))
	})
	return found, found.piece != nil && !u.freesAfter(change)
}

// setsUpSpawned reports whether a change gives a new node, which other peers will have too, more than the zero that it has anyway.
func (u *unsent) setsUpSpawned(change *state.Change, piece *state.Piece) bool {
	zero := len(change.Values) == 1 && flow.LastName(change.Values[0]) == "ZERO"
	if made := change.On().Nodes; isNew(change.Object) {
		return !zero && u.Ops.SpawnedBy(made[0].Scene) != nil
	}
	return !zero && u.isSpawned(piece.Node)
}

func (v *view) isSpawned(node *project.Node) bool {
	return slices.ContainsFunc(netops.ScenesWith([]*project.Node{node}), func(scene *project.Scene) bool { return v.Ops.SpawnedBy(scene) != nil })
}

// shownMembers returns, for each assignment that a replicated member's value goes into, that member.
func (u *unsent) shownMembers() map[parser.Node]*resolve.Var {
	return u.shown.Get(func() map[parser.Node]*resolve.Var {
		var starts []taint.Start
		for _, piece := range u.State.Synchronized() {
			if piece.Member != nil {
				starts = append(starts, taint.FromVar(piece.Member))
			}
		}
		shown := map[parser.Node]*resolve.Var{}
		for _, use := range u.Taint.Trace(taint.Search{Avoid: taint.Sent}).Uses(starts...) {
			if use.Kind == taint.Stored && use.Write != nil {
				shown[use.Write.Syntax] = use.Hops()[0].Holder
			}
		}
		return shown
	})
}

func (v *view) othersWouldSee(found miss) bool {
	node := found.piece.Node
	switch {
	case found.side == state.OwnerOnly && !v.isPlayers(node):
		return false
	case v.isOnScreen(node):
		return found.side == state.ServerOnly && found.shows != nil
	case is(node, "Control"):
		return found.Look == api.Value || found.Look == api.Text
	case is(node, "AnimationMixer"):
		return v.animatesWorld(node)
	case found.side == state.OwnerOnly && found.Look == api.Visible && !is(node, "CanvasItem"):
		// Owners hide their own bodies and show their own hands, but a lamp shines for all.
		return is(node, "Light3D")
	case found.Look.Places() && node.Parent == nil && v.isSpawned(node):
		return true
	}
	return v.showsSomething(node)
}

// animatesWorld reports whether what a player animates is seen by others, and is not replicated track by track.
func (v *view) animatesWorld(mixer *project.Node) bool {
	tracks := v.State.TracksOf(mixer)
	if slices.ContainsFunc(tracks, func(track state.Track) bool {
		return track.Piece != nil && track.Piece.Listing().Carrier == state.Synchronizer
	}) {
		return false
	}
	return len(tracks) == 0 || slices.ContainsFunc(tracks, func(track state.Track) bool {
		return track.Node == nil || !v.isOnScreen(track.Node) && v.showsSomething(track.Node) && !v.isPrivate(track.Node)
	})
}

// freesAfter reports whether a node goes right after a change, so that nobody would see it.
func (u *unsent) freesAfter(change *state.Change) bool {
	fn := change.Func
	return len(fn.Awaits) == 0 && slices.ContainsFunc(fn.Calls, func(call *resolve.Call) bool {
		graph := u.Flow.Graph(fn)
		return u.API.Does(call, api.FreesNode) && call.On().Self && graph.Guard(call.Syntax) == graph.Guard(change.Site)
	})
}

// severityOf keeps warnings for the changes that are hardly ever meant for one peer.
func severityOf(found miss) finding.Severity {
	switch {
	case found.side == state.ServerOnly, found.shows != nil, found.Look == api.Playing, found.Look == api.Flipped, is(found.piece.Node, "Light3D"):
		return finding.Warning
	}
	return finding.Note
}

// reportLooks makes one finding of what other peers miss of a node.
func (u *unsent) reportLooks(misses []miss) {
	if len(misses) == 0 {
		return
	}
	first := slices.MaxFunc(misses, func(a, b miss) int { return int(severityOf(a)) - int(severityOf(b)) })
	var looks []string
	var more []miss
	for _, found := range append([]miss{first}, misses...) {
		if found.side == first.side && !slices.Contains(looks, string(found.Look)) {
			looks, more = append(looks, string(found.Look)), append(more, found)
		}
	}
	runner, others := who(first.side)
	report := u.Report(first.At(), "only %s changes %s of `%s`, and nothing sends that, so %s never see it", runner, rule.List(looks), first.piece.Node.Name, others).
		Severity(severityOf(first))
	for _, found := range more[1:] {
		report.Related(found.At(), "`%s` changes here", found.Look)
	}
	if write := u.writeBehind(first); write != nil {
		report.Related(write.At(), "%s changes `%s` here, and then shows it", runner, first.shows.Name)
	} else {
		report.Because(u.Runs.Trail(first.Func, first.Site, role.Anyone)...)
	}
	if first.shows == nil {
		u.pointToSynchronizer(report, first.piece.Node)
		report.Help("add it to a MultiplayerSynchronizer of %s's, or make the change on every peer from a value that is replicated", runner)
		return
	}
	report.Because(u.State.Member(first.shows).Listing().Evidence).Help("set it in a setter of `%s`, which runs on every peer when the value arrives", first.shows.Name)
}

// writeBehind returns where a caller changes the replicated value that a helper then shows, or nil. The setup that also calls the helper explains nothing.
func (u *unsent) writeBehind(found miss) *state.Change {
	if found.shows == nil {
		return nil
	}
	callers := u.CallGraph.CallSites(found.Func)
	for _, write := range u.State.Member(found.shows).Writers() {
		if !u.Runs.OnStart(write.Func) && slices.ContainsFunc(callers, func(edge *flow.Edge) bool { return edge.From == write.Func }) {
			return write
		}
	}
	return nil
}

func (u *unsent) pointToSynchronizer(report rule.Report, node *project.Node) {
	for _, scene := range netops.ScenesWith([]*project.Node{node}) {
		for _, decl := range scene.Decls {
			if decl.Class == "MultiplayerSynchronizer" && !u.Tree.IsPermanent(scene.Root()) {
				report.Related(scene.Locate(decl.Section.Span), "`%s` does not list it", decl.Name)
				return
			}
		}
	}
}

// reportMembers finds the members that one side changes, while the code of the other peers shows their own stale copies.
func (u *unsent) reportMembers(shared []*state.Change) {
	stale := u.Taint.Influence(taint.Cause{
		Is: u.readsStranded,
		Through: func(expr resolve.Expr, _ *resolve.Var) bool {
			piece := u.State.ReadBy(expr)
			return (piece == nil || piece.Listing().Carrier != state.Synchronizer) && u.State.SideOf(state.Place{Func: expr.Func, Site: expr.Syntax}) == state.Shared
		},
		Along: func(edge *flow.Edge) bool { return edge.Sure },
	})
	reported := map[*resolve.Var]bool{}
	for _, change := range shared {
		piece := u.everyPiece(change, func(piece *state.Piece) bool { return piece.Listing().Carrier != state.Synchronizer })
		if piece == nil {
			continue
		}
		read, found := stale.On(change.Func, change.Site, change.Values...)
		if !found {
			continue
		}
		member := read.Func.Variable(read.Syntax)
		write := u.strandingWrite(member)
		side := u.State.SideAfterStart(write.Place)
		if reported[member] || !u.othersWouldSee(miss{change, piece, side, member}) || u.isPrivate(piece.Node) || u.isCorrected(piece) {
			continue
		}
		reported[member] = true
		runner, others := who(side)
		u.Report(write.At(), "only %s changes `%s`, and nothing sends it, so %s work out `%s` of `%s` from its first value", runner, member.Name, others, change.Look, piece.Node.Name).
			Related(read.At(), "every peer reads it here").Related(change.At(), "and changes `%s` here", change.Look).
			Help("add `%s` to a MultiplayerSynchronizer of %s's, or send it with an RPC", member.Name, runner)
	}
}

// isCorrected reports whether something that comes over the network may overwrite what each peer works out for itself.
func (u *unsent) isCorrected(piece *state.Piece) bool {
	carrier := piece.Carriage().Carrier
	return carrier == state.RPC || carrier == state.Setter || len(piece.Suspects()) > 0 || piece.Doubt().Carrier != state.Nothing
}

func (u *unsent) readsStranded(read resolve.Expr) bool {
	member := read.Func.Variable(read.Syntax)
	if member == nil || !member.Member {
		return false
	}
	write := u.strandingWrite(member)
	if write == nil {
		return false
	}
	leftOut := role.Client
	if u.State.SideAfterStart(write.Place) == state.OwnerOnly && u.Tree.OwnerOfClass(read.Func.Class) == tree.PeerOwned {
		leftOut = role.Others
	}
	return u.Runs.SurelyAt(read.Func, read.Syntax, leftOut)
}

// strandingWrite returns a change of a member that only one side ever changes, and that nothing carries; nil for any other member.
func (u *unsent) strandingWrite(member *resolve.Var) *state.Change {
	return u.stranded.Get(member, func() *state.Change {
		piece := u.State.Member(member)
		if piece.Listing().Carrier != state.Nothing || !u.isSharedCode(member.Func) || len(piece.Untraced()) > 0 {
			return nil
		}
		for _, change := range piece.Writers() {
			side := u.State.SideAfterStart(change.Place)
			if isOneSided(side) && len(u.repeatsOf(piece, side).constants) == 0 && u.missed(change, piece, side) {
				return change
			}
		}
		return nil
	})
}
