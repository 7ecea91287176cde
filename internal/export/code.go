package export

import (
	"slices"
	"strings"

	"gdnetlint/internal/api"
	"gdnetlint/internal/flow"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Runs reports whether a call of the game's own is in the build, with no test of the platform that may keep the build from it.
// An addon's call does not count, since a game often uses only a part of an addon.
func (b *Build) Runs(call *resolve.Call) bool {
	script := call.Func.Class.Script
	return !flow.IsTestOrEditorCode(call.Func) && !InAddon(script) && b.Ships(script.Res) && b.reaches(call.Func, call.Syntax)
}

// reaches reports whether a path leads to a place with no test of the platform that may fail in the build.
func (b *Build) reaches(fn *resolve.Func, site parser.Node) bool {
	return b.paths.Get(func() *flow.Paths {
		return b.game.CallGraph.Paths(flow.Search{
			From: api.AnyTrigger,
			// A handler runs only where it is connected.
			Starts:  func(edge *flow.Edge) bool { return edge.From == nil || b.passes(edge.From, edge.Site) },
			Through: b.passes,
		})
	}).Reach(fn, site)
}

func (b *Build) passes(fn *resolve.Func, site parser.Node) bool {
	return !slices.ContainsFunc(b.game.Flow.Graph(fn).Tests(site), func(test *flow.Test) bool { return b.mayFail(fn, test) })
}

// mayFail reports whether a test is of the platform, and is not known to come out that way in the build.
func (b *Build) mayFail(fn *resolve.Func, test *flow.Test) bool {
	if call := flow.CallIn(fn, test.Cond); call != nil && test.Case == nil && call.Name == "has_feature" && call.Engine("OS") {
		feature, known := call.Arg(0).Text()
		return !known || b.hasFeature(feature) != test.Holds
	}
	return asksPlatform(fn, test.Cond, 2)
}

// hasFeature reports whether a release build is known to have a feature tag.
func (b *Build) hasFeature(feature string) bool {
	switch feature {
	case b.OS, "template", "release", "template_release":
		return true
	case "pc":
		return b.Desktop()
	case "mobile":
		return b.OS == "android" || b.OS == "ios"
	case "dedicated_server":
		return dedicatedPreset(b.Preset)
	}
	return slices.Contains(b.List("custom_features"), feature)
}

// asksPlatform reports whether an expression depends on the platform, also through a member or a helper.
func asksPlatform(fn *resolve.Func, expr parser.Expr, depth int) bool {
	return flow.Contains(fn, expr, func(part resolve.Expr) bool {
		if syntax, ok := part.Syntax.(*parser.Call); ok {
			call := part.Func.CallAt(syntax)
			if call == nil {
				return false
			}
			helpers, sure := call.Callees()
			return platformQuery(call) || sure && slices.ContainsFunc(helpers, func(helper *resolve.Func) bool { return slices.ContainsFunc(helper.Calls, platformQuery) })
		}
		member := part.Func.Variable(part.Syntax)
		if depth == 0 || member == nil || !member.Member {
			return false
		}
		writes, _ := member.Writes()
		return member.Syntax != nil && asksPlatform(member.Func, member.Syntax.Value, depth-1) ||
			slices.ContainsFunc(writes, func(write *resolve.Write) bool { return asksPlatform(write.Func, write.Value, depth-1) })
	})
}

func platformQuery(call *resolve.Call) bool {
	return (call.Name == "has_feature" || call.Name == "get_name") && call.Engine("OS") && !netops.FeatureTest(call)
}

// HidesMultiplayer reports whether a test of the platform may keep the build's players from the controls that start a networked game.
func (b *Build) HidesMultiplayer() bool {
	online := func(fn *resolve.Func, control parser.Expr) bool {
		return control != nil && slices.ContainsFunc(netops.WordsOf(fn.Text(control)), func(word string) bool {
			return slices.Contains([]string{"multiplayer", "online", "join", "connect", "lobby", "network", "lan", "coop"}, word)
		})
	}
	tested := func(fn *resolve.Func, site parser.Node) bool {
		return slices.ContainsFunc(b.game.Flow.Graph(fn).Tests(site), func(test *flow.Test) bool {
			return asksPlatform(fn, test.Cond, 2)
		})
	}
	for _, call := range b.game.Calls("hide", "queue_free") {
		if online(call.Func, call.Receiver) && tested(call.Func, call.Syntax) {
			return true
		}
	}
	return slices.ContainsFunc(slices.Concat(b.game.Writes("visible"), b.game.Writes("disabled")), func(write *resolve.Write) bool {
		return online(write.Func, write.Receiver) && (tested(write.Func, write.Syntax) || asksPlatform(write.Func, write.Value, 2))
	})
}

// NetworkUse returns a call with which the build opens a multiplayer connection, or nil.
func (b *Build) NetworkUse() *resolve.Call {
	for _, endpoint := range b.game.Ops.Endpoints() {
		if endpoint.Transport != "" && b.Runs(endpoint.Call) {
			return endpoint.Call
		}
	}
	for _, call := range b.game.Calls("connect_to_url", "create_mesh") {
		if (call.Engine("WebSocketPeer") || call.Engine("WebRTCMultiplayerPeer")) && b.Runs(call) {
			return call
		}
	}
	return nil
}

// Permits reports whether an Android build asks for a permission, such as "INTERNET".
func (b *Build) Permits(permission string) bool {
	return b.Options.Get("permissions/"+strings.ToLower(permission)).IsTrue() ||
		slices.ContainsFunc(b.Options.Get("permissions/custom_permissions").Strings(), func(custom string) bool {
			return strings.TrimSpace(custom) == "android.permission."+permission
		})
}
