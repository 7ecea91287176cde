package export

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"gdnetlint/internal/flow"
	"gdnetlint/internal/lists"
	"gdnetlint/internal/netops"
	"gdnetlint/internal/project"
	"gdnetlint/internal/resolve"
	"gdnetlint/parser"
)

// HeadlessFPS is the rate of a headless Godot with no cap: it sleeps 6.9 ms in each frame.
const HeadlessFPS = 145

// dedicatedPreset reports whether a preset builds a server with no display.
func dedicatedPreset(preset *project.Preset) bool {
	return preset.Section.Get("dedicated_server").IsTrue() || slices.Contains(preset.List("custom_features"), "dedicated_server")
}

// Headless returns what shows that the project runs a server with no display; nil if nothing does.
func (g *Game) Headless() *flow.Evidence {
	return g.headless.Get(func() *flow.Evidence {
		if !g.Ops.Serves() {
			return nil
		}
		for _, preset := range g.Presets {
			if dedicatedPreset(preset) {
				key := "dedicated_server"
				if !preset.Section.Get(key).IsTrue() {
					key = "custom_features"
				}
				return &flow.Evidence{At: preset.Locate(key), Says: "the preset `" + preset.Name() + "` exports a dedicated server"}
			}
		}
		for _, call := range g.Calls("has_feature", "get_name") {
			if !flow.IsTestOrEditorCode(call.Func) && !strings.Contains(call.Func.Class.Script.Res, "/addons/") && testsHeadless(call) && g.meansServer(call) {
				return &flow.Evidence{At: call.At(), Says: "the game tests for a headless server here"}
			}
		}
		if launches := g.HeadlessLaunches(); len(launches) > 0 {
			return &flow.Evidence{At: launches[0], Says: "the server is started headless here"}
		}
		return nil
	})
}

// meansServer reports whether a test for a headless run is about a server. Where players host through a lobby service,
// it is as likely to be for automated tests, unless it has a say in starting a session or asks for a server's feature tag.
func (g *Game) meansServer(test *resolve.Call) bool {
	servers := lists.Filter(g.Ops.Endpoints(), func(endpoint *netops.Endpoint) bool { return endpoint.Serves })
	own := lists.Filter(servers, func(endpoint *netops.Endpoint) bool { return endpoint.Service == nil })
	if len(own) == len(servers) || len(own) > 0 && netops.FeatureTest(test) {
		return true
	}
	asks := func(part resolve.Expr) bool {
		call := flow.CallAt(part.Func, part.Syntax)
		return call == test || call != nil && slices.Contains(g.Flow.Runs(call), test.Func)
	}
	decided := g.Flow.Guarded(func(fn *resolve.Func, guard *flow.Test) bool { return flow.Contains(fn, guard.Cond, asks) })
	return slices.ContainsFunc(servers, func(server *netops.Endpoint) bool {
		return decided(server.Func, server.Syntax) || g.CallGraph.Ascend(server.Func, func(edge *flow.Edge) flow.Verdict {
			if edge.FromCode() && decided(edge.From, edge.Site) {
				return flow.Stop
			}
			return flow.Follow
		}) != nil
	})
}

func testsHeadless(call *resolve.Call) bool {
	if call.Name == "has_feature" {
		return netops.FeatureTest(call)
	}
	comparison, ok := call.Func.Parent(call.Syntax).(*parser.Binary)
	return ok && (netops.DisplayTest(call, call.Func.Eval(comparison.Y)) || netops.DisplayTest(call, call.Func.Eval(comparison.X)))
}

// notAServer matches the commands that use --headless to export, import or run a tool, and text that only mentions it.
var notAServer = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^\s*(#|::|rem\b|echo\b)|--(export|import|editor|quit|version|script|check-only|doctool|build|dump)|\s-[se]\s|\b(p?kill|pgrep|grep)\b`)
})

// HeadlessLaunches returns the commands that start the game with --headless.
func (g *Game) HeadlessLaunches() []project.Location {
	var launches []project.Location
	for _, file := range g.Launchers() {
		if !strings.Contains(file.Text, "--headless") || inTestFolder(strings.TrimPrefix(file.Path, g.Root)) {
			continue
		}
		for number := 1; number <= file.LineCount(); number++ {
			command := file.Line(number)
			for number < file.LineCount() && strings.HasSuffix(command.Text(), "\\") {
				number++
				command.End = file.Line(number).End
			}
			if text := command.Text(); strings.Contains(text, "--headless") && !notAServer().MatchString(text) && !g.runsTests(text) {
				launches = append(launches, command)
			}
		}
	}
	if arguments := g.Settings.Section("editor").Property("run/main_run_args"); arguments != nil && strings.Contains(arguments.Value.Text, "--headless") {
		launches = append(launches, g.Settings.Locate(arguments.Span))
	}
	return launches
}

// runsTests reports whether a command names a scene that is no part of the game: a test, or an addon's test runner.
func (g *Game) runsTests(command string) bool {
	arguments := strings.FieldsFunc(command, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`"',=[]`, r) })
	return slices.ContainsFunc(arguments, func(argument string) bool {
		if ext := project.Ext(argument); ext != ".tscn" && ext != ".scn" {
			return false
		}
		res := "res://" + strings.TrimPrefix(strings.TrimPrefix(argument, "res://"), "./")
		if scene := g.Scene(res); scene != nil {
			if class := g.ClassAt(scene.Root()); class != nil && slices.ContainsFunc(class.Methods, flow.IsTestOrEditorCode) {
				return true
			}
		}
		return inTestFolder(res) || strings.Contains(res, "/addons/")
	})
}

func inTestFolder(file string) bool {
	file = "/" + strings.ToLower(filepath.ToSlash(file))
	return strings.Contains(file, "/test/") || strings.Contains(file, "/tests/")
}
