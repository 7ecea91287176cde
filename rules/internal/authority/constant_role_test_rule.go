package authority

import (
	"slices"

	"gdnetlint/internal/api"
	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/model"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/internal/role"
	"gdnetlint/internal/taint"
	"gdnetlint/internal/tree"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func constantRoleTest() *rule.Rule {
	const referee = `-- referee.gd --
extends Node

func start_round() -> void:
	if multiplayer.is_server`
	const rest = ":\n\t\tprint(\"dealing the cards\")\n"
	return rule.Define(rule.Rule{
		Name: "constant-role-test", Topic: rule.TopicAuthority, Severity: finding.Error,
		Summary: "A test of the peer's role cannot tell the peers apart as it is meant to",
		Harm: "Without brackets, `is_server` and `is_multiplayer_authority` are Callables, which count as true on every peer. " +
			"So does a peer's id, since no peer has the id 0; that is a warning. " +
			"It is also a warning if a player's scene gives its camera or its input to the authority of a node that the server always owns, " +
			"because no client ever passes that test. Compare the player's id with `multiplayer.get_unique_id()`, " +
			"or ask the node that is handed to the player.",
		Quiet: "The Callable is passed on or called. The id is kept in a member, which may be 0 until it is known. " +
			"Other code may give a client the camera, or reads input in the scene.",
		CSharp:  rule.CSharp{Differs: "The compiler rejects a method or an id as a condition, so only the test of a node that the server always owns is reported."},
		Fix:     "Adds the brackets. It is unsafe, since some peers then stop running what the test guards.",
		Example: rule.Example{Bad: referee + rest, Good: referee + "()" + rest},
	}, checkConstantRoleTest, model.Ops, model.Tree, model.Runs, model.Taint)
}

func checkConstantRoleTest(p *pass) {
	p.checkMissingBrackets()
	p.checkIDsAsFlags()
	scenes := lists.Filter(p.playerScenes(), func(scene *project.Scene) bool { return p.Tree.OwnerOf(scene.Root()) == tree.ServerOwned })
	if len(scenes) == 0 {
		return
	}
	switches, polls := p.cameraSwitches(), p.API.Calls(p.Program, api.PollsInput)
	for _, scene := range scenes {
		p.checkCameraOfServer(scene, switches)
		p.checkInputOfServer(scene, polls)
	}
}

// roleQuestions returns the names of the methods that tell a peer's role: the engine's, and the game's that return one's answer.
func (p *pass) roleQuestions() []string {
	names := []string{"is_server", "is_multiplayer_authority", "get_multiplayer_authority", "get_unique_id"}
	for _, call := range p.Calls(names...) {
		if fn := call.Func; fn.Name != "" && slices.ContainsFunc(fn.Returns, func(stmt *parser.Return) bool { return stmt.Contains(call.Syntax.Span) }) {
			names = append(names, fn.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (p *pass) checkMissingBrackets() {
	trace := p.Taint.Trace(taint.Search{Avoid: ^taint.Kept})
	for _, name := range p.roleQuestions() {
		for _, mention := range p.References(name) {
			if flow.LastName(mention.Syntax) != name || !p.isRoleQuestion(mention.Value(), name) || flow.IsTestOrEditorCode(mention.Func) {
				continue
			}
			uses := trace.Uses(taint.FromExpr(mention))
			index := slices.IndexFunc(uses, func(use *taint.Use) bool { return isFlag(use) && !p.usedAsCallable(use.Holder) })
			if index < 0 {
				continue
			}
			found := p.Report(mention.At(), "`%s` is not called, and a Callable counts as true on every peer", name).
				Related(uses[index].At(), "it is tested here").
				Help("call it: `%s()`", name)
			found.UnsafeFix("Add the brackets", rule.InsertAt(mention.Func.Class.Script, mention.Syntax.Range().End, "()"))
		}
	}
}

func (p *pass) isRoleQuestion(value *resolve.Value, name string) bool {
	if value.Name != "Callable" || value.Member == nil || value.Member.Name != name {
		return false
	}
	funcs, _ := value.Funcs()
	return !slices.ContainsFunc(funcs, func(fn *resolve.Func) bool {
		least, _ := fn.Arity()
		return least > 0
	})
}

// usedAsCallable reports whether a variable, which may be nil, has a method called on it, so that a test only asks if it is set.
func (p *pass) usedAsCallable(holder *resolve.Var) bool {
	return holder != nil && (len(p.Calls(holder.Name)) > 0 && !holder.Member || holder.Declared().Name == "Callable" ||
		slices.ContainsFunc(flow.ReadsOf(holder), func(read resolve.Expr) bool {
			_, selected := read.Func.Parent(read.Syntax).(*parser.Selector)
			return selected
		}))
}

// isFlag reports whether a use asks if the value itself is true.
func isFlag(use *taint.Use) bool {
	operation, isOperand := use.Func.Parent(use.Syntax).(*parser.Binary)
	_, matched := use.Func.Parent(use.Syntax).(*parser.Match)
	return use.Kind == taint.Tested && !matched && (!isOperand || operation.Op == "and" || operation.Op == "or")
}

func (p *pass) checkIDsAsFlags() {
	for _, call := range p.Calls("get_multiplayer_authority", "get_unique_id") {
		switch parent := call.Func.Parent(call.Syntax).(type) {
		case *parser.If, *parser.While, *parser.Unary, *parser.Ternary, *parser.Var:
		case *parser.Binary:
			if parent.Op != "and" && parent.Op != "or" {
				continue
			}
		default:
			continue
		}
		guard := p.API.Call(call).Guard
		if guard != api.OwnID && guard != api.AuthorityID || flow.IsTestOrEditorCode(call.Func) {
			continue
		}
		uses := p.Taint.Trace(taint.Search{Avoid: ^taint.Way(0)}).Uses(taint.FromCall(call))
		index := slices.IndexFunc(uses, func(use *taint.Use) bool { return isFlag(use) && flow.CallIn(use.Func, use.Syntax) == call })
		// An id that is also used as one is tested for 0, which a peer has once its session has ended.
		if index < 0 || len(uses) > 1 && guard == api.OwnID {
			continue
		}
		meant := "`multiplayer.is_server()`, or compare the id with another"
		if guard == api.AuthorityID {
			meant = "`is_multiplayer_authority()`"
		}
		p.Report(uses[index].At(), "`%s()` gives an id, which counts as true on every peer", call.Name).
			Severity(finding.Warning).Help("ask %s", meant)
	}
}

const askOwnPlayer = "compare the player's id with `multiplayer.get_unique_id()`, or test the authority of a node that is handed to the player"

// forServerAsAuthority reports whether some peers are just the authority of a class's nodes, which is always the server.
func (p *pass) forServerAsAuthority(class *resolve.Class, peers role.Set) bool {
	return peers&role.Anyone == role.Authority && p.Tree.OwnerOfClass(class) == tree.ServerOwned
}

func (p *pass) checkCameraOfServer(scene *project.Scene, switches []cameraSwitch) {
	for _, camera := range p.camerasOf(scene) {
		own := lists.Filter(switches, func(change cameraSwitch) bool {
			return change.camera.Holds(camera) || change.camera.Partial && change.camera.MayBe(camera.Class())
		})
		forServer := func(change cameraSwitch) bool {
			return p.forServerAsAuthority(change.fn.Class, change.on&p.Runs.Passing(change.fn, change.site))
		}
		mayServeClient := func(change cameraSwitch) bool {
			write := change.fn.WriteAt(change.site)
			return !forServer(change) && (write == nil || write.Assigned().Const != false)
		}
		index := slices.IndexFunc(own, forServer)
		if index < 0 || slices.ContainsFunc(own, mayServeClient) {
			continue
		}
		if _, by, undone := p.madeCurrent(scene, camera, switches); by != 0 && !undone {
			continue // unguarded-camera reports it.
		}
		p.Report(own[index].fn.Locate(own[index].site), "`%s` goes to the authority of a node that the server always owns, so no client looks through its own player", camera.Label()).
			Severity(finding.Warning).Because(p.Runs.PerPlayer(scene)).Help("%s", askOwnPlayer)
	}
}

// checkInputOfServer is for a game with no playing host. In one that has it, unguarded-input reports that the host moves everyone.
func (p *pass) checkInputOfServer(scene *project.Scene, polls []*resolve.Call) {
	if p.Runs.SureKinds(p.ClassAt(scene.Root()))&role.Host != 0 {
		return
	}
	scripts := p.scriptsOf(sceneNodes(scene.Root()))
	polls = lists.Filter(polls, func(call *resolve.Call) bool { return scripts.present[call.Func.Class] })
	if slices.ContainsFunc(polls, func(call *resolve.Call) bool { return p.Runs.PeersAt(call.Func, call.Syntax)&role.Client != 0 }) {
		return
	}
	for _, call := range polls {
		if p.forServerAsAuthority(call.Func.Class, p.Runs.Passing(call.Func, call.Syntax)) {
			p.Report(call.At(), "input is read by the authority of a node that the server always owns, so no client controls its own player").
				Severity(finding.Warning).Because(p.Runs.PerPlayer(scene)).Help("%s", askOwnPlayer)
			return
		}
	}
}
