package connection

import (
	"net/netip"
	"slices"

	"gdnetlint/internal/finding"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/model"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
	"gdnetlint/rules/internal/rule"
)

func uncheckedCreate() *rule.Rule {
	return rule.Define(rule.Rule{
		Name: "unchecked-create", Topic: rule.TopicConnection, Severity: finding.Note,
		Summary: "The result of `create_server` or `create_client` is dropped",
		Harm: "When the port is taken or the address is wrong, the call fails and Godot refuses the peer. " +
			"The game goes on offline, where `is_server()` is true, so it looks like a server that nobody joins. Test the result, and tell the player. " +
			"The calls of one script are one finding, unless the script has a suppression or only some can be fixed.",
		Quiet: "`get_connection_status()` is tested afterwards; an ENet client is given a fixed IP address or `localhost`, which cannot fail yet; " +
			"the call is of the project's own function of that name.",
		CSharp: rule.CSharp{Differs: "After a failure the peer's `Host` is null, and using it throws. Where the code does, an exported address does not count as fixed."},
		GodotPrints: []string{
			"Couldn't create an ENet host.",
			"Supplied MultiplayerPeer must be connecting or connected.",
		},
		Fix: "Stores the result, and logs an error and returns if it is not `OK`. Unsafe, because the rest of the function is then skipped. " +
			"Not offered in a function that returns a value.",
		Example: rule.Example{
			Bad: `-- net.gd --
extends Node

func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	peer.create_server(7000)
	multiplayer.multiplayer_peer = peer
`,
			Good: `-- net.gd --
extends Node

func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_server(7000) == OK:
		multiplayer.multiplayer_peer = peer
`,
		},
	}, checkUncheckedCreate, model.Ops, model.Runs)
}

func checkUncheckedCreate(p *pass) {
	type habit struct {
		script  *project.Script
		fixable bool
	}
	first := map[habit]rule.Report{}
	for _, endpoint := range p.Ops.Endpoints() {
		fn := endpoint.Func
		stmt, dropped := fn.Parent(endpoint.Syntax).(*parser.ExprStmt)
		if !dropped || endpoint.Transport == "WebRTC" || cannotFail(endpoint) && (!p.throwsOnFailure(endpoint) || !takesSetting(endpoint)) || slices.ContainsFunc(p.Calls("get_connection_status"), func(status *resolve.Call) bool {
			return status.Func == fn && p.Flow.Graph(fn).Reaches(endpoint.Syntax, status.Syntax)
		}) {
			continue
		}
		if _, misassigned := p.misassigned(endpoint); misassigned {
			continue
		}
		edits := returnOnFailure(p, endpoint, stmt)
		key := habit{fn.Class.Script, len(edits) > 0 && !slices.Contains(edits, rule.Edit{})}
		// A suppression is meant for one call, and must neither hide nor leave the others.
		if found, repeats := first[key]; repeats && !key.script.NamesLinter {
			found.Related(endpoint.At(), "the result of this `%s` is dropped too", endpoint.Name)
			if key.fixable {
				found.UnsafeFix("Return if one fails", slices.Concat(found.Finding.Fix.Edits, edits)...)
			}
			continue
		}
		harm, help := "the game goes on offline, where `is_server()` is true", "before you assign the peer"
		if p.throwsOnFailure(endpoint) {
			harm, help = "the peer's `Host` is null, and using it throws", "before you use the peer"
		} else if p.polledByHand(endpoint) {
			harm, help = "nothing connects and nobody is told", "before you use the peer"
		}
		first[key] = p.Report(endpoint.At(), "the result of `%s` is dropped, so if it fails %s", endpoint.Name, harm).
			Help("compare the result with `OK` %s", help)
		first[key].UnsafeFix("Return if it fails", edits...)
	}
}

// throwsOnFailure reports whether C# goes on to use a member of the peer's `Host`.
func (p *pass) throwsOnFailure(endpoint *netops.Endpoint) bool {
	fn := endpoint.Func
	return fn.Class.IsCSharp() && slices.ContainsFunc(fn.Calls, func(use *resolve.Call) bool {
		host, ok := use.Receiver.(*parser.Selector)
		return ok && host.Name.Name == "host" && flow.SameVariable(fn, host.X, endpoint.Receiver) && p.Flow.Graph(fn).Unavoidable(use.Syntax, func(step *flow.Step) bool {
			return step == p.Flow.Graph(fn).At(endpoint.Syntax)
		})
	})
}

// takesSetting reports whether a client's address is exported, and so is meant to be changed.
func takesSetting(endpoint *netops.Endpoint) bool {
	address := endpoint.Func.Variable(endpoint.Args[0])
	return address != nil && address.Exported()
}

// polledByHand reports whether the game polls the peer itself, and so uses it without a MultiplayerAPI.
func (p *pass) polledByHand(endpoint *netops.Endpoint) bool {
	holder := endpoint.Func.Variable(endpoint.Receiver)
	return holder != nil && slices.ContainsFunc(p.Calls("poll"), func(poll *resolve.Call) bool { return poll.Func.Variable(poll.Receiver) == holder })
}

// cannotFail spots `create_client("127.0.0.1", 7000)`: a client only fails at once on an address that does not resolve.
func cannotFail(endpoint *netops.Endpoint) bool {
	address, known := endpoint.Arg(0).Text()
	if endpoint.Serves || endpoint.Transport != "ENet" || !known || endpoint.Port == 0 || len(endpoint.Args) > 5 {
		return false
	}
	_, err := netip.ParseAddr(address)
	return err == nil || address == "localhost"
}

func returnOnFailure(p *pass, endpoint *netops.Endpoint, stmt *parser.ExprStmt) []rule.Edit {
	fn, script := endpoint.Func, endpoint.Func.Class.Script
	if _, ok := rule.OwnLine(script, stmt); !ok || endpoint.Transport == "" || endpoint.Deferred || fn.Kind != resolve.Method ||
		slices.ContainsFunc(fn.Returns, func(exit *parser.Return) bool { return exit.Value != nil }) {
		return nil
	}
	return p.ReturnOnError(endpoint.Call, stmt, "create_error")
}
