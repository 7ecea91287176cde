package netmodel

import (
	"slices"
	"strings"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// Runs reports whether a call of the game's own is in the build, with no test of the platform that may keep the build from it.
// An addon's call does not count, since a game often uses only a part of an addon.
func (b *Build) Runs(call *resolve.Call) bool {
	script := call.Func.Class.Script
	return !Offstage(call.Func) && !inAddon(script) && b.Ships(script.Res) && b.reaches(call.Func, call.Syntax, map[*resolve.Func]bool{})
}

func (b *Build) reaches(fn *resolve.Func, site parser.Node, seen map[*resolve.Func]bool) bool {
	graph := b.game.Flow.Graph(fn)
	if seen[fn] || !graph.Live(site) || slices.ContainsFunc(graph.Tests(site), func(test *flow.Test) bool { return b.mayFail(fn, test) }) {
		return false
	}
	seen[fn] = true
	entries := b.game.Flow.Entries(fn)
	return len(entries) == 0 || slices.ContainsFunc(entries, func(entry *flow.Entry) bool {
		return entry.From == nil || !Offstage(entry.From) && b.reaches(entry.From, entry.Site, seen)
	})
}

// mayFail reports whether a test is of the platform, and is not known to come out that way in the build.
func (b *Build) mayFail(fn *resolve.Func, test *flow.Test) bool {
	if call := callIn(fn, test.Cond); call != nil && test.Case == nil && call.Name == "has_feature" && call.Engine("OS") {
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
	return contains(fn, expr, func(part resolve.Expr) bool {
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
	return (call.Name == "has_feature" || call.Name == "get_name") && call.Engine("OS") && !featureTest(call)
}

// HidesMultiplayer reports whether a test of the platform may keep the build's players from the controls that start a networked game.
func (b *Build) HidesMultiplayer() bool {
	online := func(fn *resolve.Func, control parser.Expr) bool {
		return control != nil && slices.ContainsFunc(wordsOf(fn.Text(control)), func(word string) bool {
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

// FitsBrowser reports whether the game may have a way to connect that works in a browser.
func (g *Game) FitsBrowser() bool {
	return len(g.Calls("create_mesh")) > 0 || slices.ContainsFunc(g.Endpoints(), func(endpoint *Endpoint) bool {
		return endpoint.Transport != "ENet" && (endpoint.Transport != "WebSocket" || !endpoint.Serves)
	}) || slices.ContainsFunc(g.Calls("connect_to_url"), func(call *resolve.Call) bool {
		return !Offstage(call.Func) && !inAddon(call.Func.Class.Script)
	}) || slices.ContainsFunc(g.peerAssignments(), func(write *resolve.Write) bool {
		peer := write.Assigned()
		foreign := !peer.IsNull() && !slices.ContainsFunc([]string{"ENetMultiplayerPeer", "WebSocketMultiplayerPeer", "OfflineMultiplayerPeer"}, peer.Is)
		return foreign && !Offstage(write.Func) && !inAddon(write.Func.Class.Script) && (peer.Partial || len(peer.Origins) == 0 || peer.Class != nil)
	})
}

// NetworkUse returns a call with which the build opens a multiplayer connection, or nil.
func (b *Build) NetworkUse() *resolve.Call {
	for _, endpoint := range b.game.Endpoints() {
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

// JoinsThrough reports whether the game can start a client with a transport, or with one that is unknown.
func (g *Game) JoinsThrough(transport string) bool {
	return slices.ContainsFunc(g.Endpoints(), func(endpoint *Endpoint) bool {
		return !endpoint.Serves && (endpoint.Transport == transport || endpoint.Transport == "") && !inAddon(endpoint.Func.Class.Script)
	})
}
