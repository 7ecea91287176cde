package netmodel

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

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
func (g *Game) Headless() *Evidence {
	return g.headless.get(func() *Evidence {
		if !g.Serves() {
			return nil
		}
		for _, preset := range g.Presets {
			if dedicatedPreset(preset) {
				key := "dedicated_server"
				if !preset.Section.Get(key).IsTrue() {
					key = "custom_features"
				}
				return &Evidence{preset.Locate(key), "the preset `" + preset.Name() + "` exports a dedicated server"}
			}
		}
		for _, call := range g.Calls("has_feature", "get_name") {
			if !Offstage(call.Func) && !strings.Contains(call.Func.Class.Script.Res, "/addons/") && testsHeadless(call) {
				return &Evidence{call.At(), "the game tests for a headless server here"}
			}
		}
		if launches := g.headlessLaunches(); len(launches) > 0 {
			return &Evidence{launches[0], "the server is started headless here"}
		}
		return nil
	})
}

func testsHeadless(call *resolve.Call) bool {
	if call.Name == "has_feature" {
		return featureTest(call)
	}
	comparison, ok := call.Func.Parent(call.Syntax).(*parser.Binary)
	return ok && (displayTest(call, call.Func.Eval(comparison.Y)) || displayTest(call, call.Func.Eval(comparison.X)))
}

// notAServer matches the commands that use --headless to export, import, test or run a tool, and text that only mentions it.
var notAServer = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^\s*(#|::|rem\b|echo\b)|--(export|import|editor|quit|version|script|check-only|doctool|build|dump)|\s-[se]\s|\b(p?kill|pgrep|grep)\b|test`)
})

// headlessLaunches returns the commands that start the game with --headless.
func (g *Game) headlessLaunches() []project.Location {
	var launches []project.Location
	for _, file := range g.Launchers() {
		if !strings.Contains(file.Text, "--headless") || strings.Contains(strings.ToLower(strings.TrimPrefix(file.Path, g.Root)), "/test") {
			continue
		}
		for number := 1; number <= file.LineCount(); number++ {
			command := file.Line(number)
			for number < file.LineCount() && strings.HasSuffix(command.Text(), "\\") {
				number++
				command.End = file.Line(number).End
			}
			if text := command.Text(); strings.Contains(text, "--headless") && !notAServer().MatchString(text) {
				launches = append(launches, command)
			}
		}
	}
	if arguments := g.Settings.Section("editor").Property("run/main_run_args"); arguments != nil && strings.Contains(arguments.Value.Text, "--headless") {
		launches = append(launches, g.Settings.Locate(arguments.Span))
	}
	return launches
}

var maxFPSFlag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`--(?:max|fixed)-fps[\s"',=]+(\d*)`) })

// ServerFPS returns the cap on a headless server's frame rate. It is 0 for one that is set but whose value is unknown.
func (g *Game) ServerFPS() (fps int, capped bool) {
	caps := func(value float64) bool { return value >= 1 && value < HeadlessFPS }
	for _, write := range g.Writes("max_fps") {
		if !write.On().Is("Engine") || Offstage(write.Func) || g.PeersAt(write.Func, write.Syntax)&Dedicated == 0 {
			continue
		}
		if value, known := write.Assigned().Number(); !known || caps(value) {
			return int(value), true
		}
	}
	for _, launch := range g.headlessLaunches() {
		if flag := maxFPSFlag().FindStringSubmatch(launch.Text()); flag != nil {
			if value, err := strconv.Atoi(flag[1]); err != nil || caps(float64(value)) {
				return value, true
			}
		}
	}
	for _, setting := range slices.Backward(g.Settings.Variants("application", "run/max_fps")) {
		_, feature, _ := strings.Cut(setting.Key, ".")
		if value, _ := setting.Value.Float(); caps(value) && !slices.Contains([]string{"mobile", "android", "ios", "web"}, feature) {
			return int(value), true
		}
	}
	if len(g.Writes("low_processor_usage_mode_sleep_usec"))+len(g.Settings.Variants("application", "run/low_processor_mode_sleep_usec")) > 0 {
		return 0, true
	}
	return HeadlessFPS, false
}

// SentEveryFrame returns something that the server sends on each frame. paced is
// set when there is constant traffic, but an interval or a client sets its rate.
func (g *Game) SentEveryFrame() (traffic *Evidence, paced bool) {
	for _, sync := range g.Synchronizers() {
		for _, property := range sync.Properties() {
			if property.Mode != Always {
				continue
			}
			if sync.Node != nil && !sync.Throttled("replication_interval") && g.OwnerOf(sync.Node) == ServerOwned {
				return &Evidence{At: property.At, Says: sync.Label() + " sends this on every frame"}, false
			}
			paced = true
		}
	}
	for _, send := range g.Sends() {
		if callback := g.EveryFrame(send.Func, send.Syntax); callback != nil && callback.Name == "_process" {
			peers := g.PeersAt(send.Func, send.Syntax) & Dedicated
			owned := slices.ContainsFunc(send.Func.Class.Self().Nodes, func(node *project.Node) bool { return g.OwnerOf(node) != ServerOwned })
			if id, _ := send.PeerID(); id != 1 && (peers&Others != 0 || peers != 0 && !owned) {
				return &Evidence{At: send.At(), Says: "this is sent on every frame"}, false
			}
		}
	}
	return nil, paced
}
