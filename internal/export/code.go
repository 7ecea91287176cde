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

// Runs reports whether a call of the game's own is in the build, with no test of the platform that may keep the build, or its players, from it.
// An addon's call does not count, since a game often uses only a part of an addon.
func (b *Build) Runs(call *resolve.Call) bool {
	script := call.Func.Class.Script
	return !flow.IsTestOrEditorCode(call.Func) && !InAddon(script) && b.Ships(script.Res) && b.reaches(call.Func, call.Syntax) && !b.hidesWayTo(call.Func)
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
	if value, known := b.decides(fn, test.Cond); known && test.Case == nil {
		return value != test.Holds
	}
	return b.game.asksPlatform(resolve.Expr{Func: fn, Syntax: test.Cond})
}

// decides returns what `OS.has_feature("web")`, or its negation, gives in the build.
func (b *Build) decides(fn *resolve.Func, expr parser.Expr) (value, known bool) {
	if not, ok := expr.(*parser.Unary); ok && not.Op == "not" {
		value, known = b.decides(fn, not.X)
		return !value, known
	}
	call := flow.CallIn(fn, expr)
	if call == nil || b.game.API.Call(call).Guard != api.HasFeature {
		return false, false
	}
	feature, known := call.Arg(0).Text()
	return b.hasFeature(feature), known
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

// asksPlatform reports whether an expression depends on the platform, also through members and helpers.
func (g *Game) asksPlatform(expr resolve.Expr) bool { return g.platformTests.Get(expr) }

func solveAsksPlatform(expr resolve.Expr, asks func(resolve.Expr) bool) bool {
	return flow.Contains(expr.Func, expr.Syntax, func(part resolve.Expr) bool {
		call := flow.CallAt(part.Func, part.Syntax)
		return call != nil && platformQuery(call) || slices.ContainsFunc(sourcesOf(part), asks)
	})
}

// sourcesOf returns what decides the value of a member or the result of a call.
func sourcesOf(expr resolve.Expr) (sources []resolve.Expr) {
	if expr.Declared().IsObject() {
		return nil // What is asked of a platform's own service says nothing of the platform.
	}
	var funcs []*resolve.Func
	if call := flow.CallAt(expr.Func, expr.Syntax); call != nil {
		if callees, sure := call.Callees(); sure {
			funcs = callees
		}
	} else if member := expr.Func.Variable(expr.Syntax); member != nil && member.Member {
		sources = append(sources, resolve.Expr{Func: member.Func, Syntax: member.Syntax.Value})
		writes, _ := member.Writes()
		for _, write := range writes {
			sources = append(sources, resolve.Expr{Func: write.Func, Syntax: write.Value})
			sources = append(sources, conditionsAround(write.Func, write.Syntax)...)
		}
		if getter := flow.GetterOf(member); getter != nil {
			funcs = append(funcs, getter)
		}
	}
	for _, fn := range funcs {
		for _, exit := range fn.Returns {
			sources = append(sources, resolve.Expr{Func: fn, Syntax: exit.Value})
			sources = append(sources, conditionsAround(fn, exit)...)
		}
	}
	return sources
}

func conditionsAround(fn *resolve.Func, site parser.Node) (conditions []resolve.Expr) {
	for _, outer := range fn.Enclosing(site) {
		switch outer := outer.(type) {
		case *parser.If:
			conditions = append(conditions, resolve.Expr{Func: fn, Syntax: outer.Cond})
		case *parser.Match:
			conditions = append(conditions, resolve.Expr{Func: fn, Syntax: outer.Subject})
		}
	}
	return conditions
}

func platformQuery(call *resolve.Call) bool {
	return (call.Name == "has_feature" || call.Name == "get_name") && call.Engine("OS") && !netops.FeatureTest(call)
}

// NetworkUse returns a call with which the build opens a multiplayer connection, or nil.
func (b *Build) NetworkUse() *resolve.Call {
	for _, endpoint := range b.game.Ops.Endpoints() {
		if endpoint.Transport != "" && endpoint.Service == nil && b.Runs(endpoint.Call) {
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
